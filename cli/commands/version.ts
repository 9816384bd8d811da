import { LizaCommand, type Outcome } from '../shared/base.js';

export default class Version extends LizaCommand<typeof Version> {
  static override summary = "Print Liza's version.";
  static override examples = ['liza version', 'liza version --json'];

  protected perform(): Promise<Outcome> {
    const { version } = this.config;
    return Promise.resolve({ result: { version }, text: version, isAnswer: true });
  }
}
