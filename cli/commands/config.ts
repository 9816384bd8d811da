import { Flags } from '@oclif/core';
import { resolveSettings } from '../../adapters/project/resolve-settings.js';
import { CONFIG_FILE } from '../../adapters/project/user-config.js';
import { usageError } from '../../domain/engine/errors.js';
import { settingIn } from '../../domain/input/config/edit.js';
import { describeWork } from '../client/starting.js';
import { changeConfig, configText } from '../features/setup/config-file.js';
import { isWorkspace } from '../features/setup/workspace.js';
import { formatted } from '../output/formats.js';
import { schemaOutcome } from '../output/schemas.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { optionalArg, repeatedFlag, switchFlag, textFlag } from '../shared/flags.js';

const USAGE = 'Write liza config show, liza config get [KEY], or liza config set KEY VALUE.';

function assignment(typed: string): [key: string, value: string] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(typed) ?? [];
  if (key && value !== undefined) return [key.trim(), value];
  throw usageError('--set takes KEY=VALUE, as in --set pr.draft=true');
}

export default class Config extends LizaCommand<typeof Config> {
  static override summary = 'Read or change .liza/config.yaml, or print its JSON Schema.';
  static override description =
    'show prints the file, then the set-up, checks and branches in effect. set keeps the comments, and refuses a change that would make the file invalid.';
  static override examples = [
    'liza config show',
    'liza config get max_agents',
    'liza config set budget.task_usd 3',
    'liza config --set tracker.kind=linear --set tracker.scope=Engineering',
    'liza config schema',
  ];
  static override flags = {
    show: switchFlag('The same as show.'),
    get: textFlag('KEY', 'The same as get.'),
    set: repeatedFlag('KEY=VALUE', 'The same as set. Repeat it to set several keys, all or none.', {
      multipleNonGreedy: true,
    }),
    replace: Flags.boolean({ hidden: true }),
    reason: Flags.string({ hidden: true }),
  };
  static override args = {
    action: optionalArg('What to do.', ['show', 'get', 'set', 'schema']),
    key: optionalArg('A key, such as tracker.scope or checks.0.run.'),
    value: optionalArg('Text, a number, a [list] or a {mapping}.'),
  };

  protected async perform(): Promise<Outcome> {
    const { action, key, value } = this.args;
    const { show, get, set } = this.flags;
    if ([action, show, get, set].filter(Boolean).length !== 1) throw usageError(USAGE);
    if (action === 'schema') return schemaOutcome('config');
    if (show || (action === 'show' && key === undefined)) return this.show();
    if (get || (action === 'get' && value === undefined)) return this.get(get ?? key);
    if (set) return this.set(set.map(assignment));
    if (action === 'set' && key !== undefined && value !== undefined)
      return this.set([[key, value]]);
    throw usageError(USAGE);
  }

  private async holder(): Promise<{ root: string }> {
    const root = this.pathOf('.');
    return (await isWorkspace(root)) ? { root } : (await this.place()).project;
  }

  private async show(): Promise<Outcome> {
    const written = await configText(await this.holder());
    // The file is worth showing even where nothing can be detected.
    const detected = await this.place()
      .then(({ project, repository }) => resolveSettings(project, repository.top))
      .then(
        (settings) => ['With what Liza detects:', ...describeWork(settings)],
        () => [],
      );
    const remarks = detected.join('\n').replace(/^(?=.)/gm, '# ');
    const file = written.trimEnd() || `# ${CONFIG_FILE} sets nothing, so the defaults apply.`;
    const result = { path: CONFIG_FILE, file: CONFIG_FILE, value: settingIn(written) };
    return { result, text: `${file}\n\n${remarks}`.trimEnd(), isAnswer: true };
  }

  private async get(key?: string): Promise<Outcome> {
    const found = settingIn(await configText(await this.holder()), key);
    if (found === null) this.say(`${key} is not set, so its default applies.`);
    const words = found === null ? '' : await formatted(found);
    return { result: { key, value: found }, text: words, isAnswer: true };
  }

  private async set(changes: [key: string, value: string][]): Promise<Outcome> {
    const changed = await changeConfig(await this.holder(), changes);
    const all = changes.map(([key]) => ({ key, value: settingIn(changed, key) }));
    const keys = all.map(({ key }) => key).join(', ');
    return {
      result: all.length > 1 ? { ...all.at(-1), all } : all[0],
      text: `Set ${keys}. It holds from the next liza run or liza resume.`,
    };
  }
}
