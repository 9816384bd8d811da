import { LizaCommand, type Outcome } from '../shared/base.js';
import { followBranch } from '../client/base-branch.js';
import { notDone, sendOperation } from '../client/branch-operation.js';
import { baseFlags, settingsForRun } from '../client/starting.js';
import { withSnakeCase } from '../shared/snake-case.js';

export default class Sync extends LizaCommand<typeof Sync> {
  static override summary = 'Bring your newer commits into the integration branch, checked first.';
  static override description = 'liza run does this too.';
  static override examples = ['liza sync'];
  static override flags = baseFlags;

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    await followBranch(place, 'keeps-the-base');
    const settings = await settingsForRun(place, false);
    const { accept, 'allow-red-base': allowRedBase } = this.flags;
    const result = withSnakeCase(
      await sendOperation(place, settings, { accept, allowRedBase }, this.flags),
    );
    if (result.outcome !== 'synced') return notDone(result);
    const current = `${settings.config.integrationBranch} already holds all of ${settings.baseBranch}.`;
    return { result, text: result.summary || current };
  }
}
