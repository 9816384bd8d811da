import { Args, Flags } from '@oclif/core';
import { LizaError } from '../../domain/errors.js';
import { settingIn } from '../../domain/input/config-edit.js';
import { LizaCommand, optionalArg, type Outcome } from '../base.js';
import { changeConfig, configText } from '../config-file.js';
import { formatted } from '../formats.js';
import { schemaOutcome } from '../schemas.js';

export default class Config extends LizaCommand<typeof Config> {
  static override summary = 'Read or change .liza/config.yaml, or print its JSON Schema.';
  static override examples = [
    'liza config get max_agents',
    'liza config set budget.task_usd 3',
    'liza config schema',
  ];
  static override flags = {
    replace: Flags.boolean({ hidden: true }),
    reason: Flags.string({ hidden: true }),
  };
  static override args = {
    action: Args.string({ options: ['get', 'set', 'schema'], required: true, ignoreStdin: true }),
    key: optionalArg('A key, with dots between its levels.'),
    value: optionalArg('Text, a number, or a list such as [claude, codex].'),
  };

  protected async perform(): Promise<Outcome> {
    const { action, key, value } = this.args;
    if (action === 'schema') return schemaOutcome('config');
    if ((action === 'set') === (value === undefined)) {
      throw new LizaError('usage', 'Write liza config get [KEY], or liza config set KEY VALUE.');
    }
    const { project } = await this.place();
    if (key === undefined || value === undefined) {
      const found = settingIn(await configText(project), key);
      if (found === null) this.say(`${key} is not set, so its default applies.`);
      const words = found === null ? '' : await formatted(found);
      return { result: { key, value: found }, text: words, isAnswer: true };
    }

    const changed = await changeConfig(project, [[key, value]]);
    return {
      result: { key, value: settingIn(changed, key) },
      text: `Set ${key}. It holds from the next liza run or liza resume.`,
    };
  }
}
