import { readNamedFile } from '../../adapters/system/user-file.js';
import { usageError } from '../../domain/engine/errors.js';
import { compact } from '../../domain/input/fields.js';
import { parseTaskDraft, parseTaskFields } from '../../domain/input/task-list.js';
import { addTasks, fixesBaseFlag } from '../client/adding.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { numberFlag, repeatedFlag, textFlag } from '../shared/flags.js';
import { pathsTypedIn } from '../shared/typed-paths.js';

export default class AddTask extends LizaCommand<typeof AddTask> {
  static override summary = 'Add one task to the board.';
  static override examples = ['liza add-task --id sum --desc "Add sum()" --done "sum(1,2) is 3"'];
  static override flags = {
    id: textFlag('ID', 'Letters, digits, dots, dashes and underscores.'),
    desc: textFlag('TEXT', 'What to do.', { aliases: ['description'] }),
    done: textFlag('TEXT', 'How to tell that it is done.', { aliases: ['done-when'] }),
    spec: textFlag('FILE', 'A specification, as path or path#heading.'),
    scope: textFlag('TEXT', 'The files that it should touch.'),
    priority: numberFlag('Lower runs first. The default is 1.'),
    depends: repeatedFlag('IDS', 'Ids that must merge first, with commas.', {
      aliases: ['depends-on'],
      delimiter: ',',
    }),
    type: textFlag('TYPE', 'The kind of task. The default is coding.'),
    size: textFlag('SIZE', 'small, medium or large, for routing rules.'),
    'role-pair': textFlag('PAIR', "The pipeline's pair that works on it."),
    file: textFlag('FILE', 'A YAML or JSON file with the task. Flags override it.'),
    'fixes-base': fixesBaseFlag,
  };

  protected async perform(): Promise<Outcome> {
    const { id, desc, done, spec, scope, priority, depends, type, size } = this.flags;
    const { file } = this.flags;
    const missing = Object.entries({ id, desc, done }).filter(([, value]) => value === undefined);
    if (file === undefined && missing.length) {
      const flags = missing.map(([name]) => `--${name}`).join(', ');
      throw usageError(`Missing required flag ${flags}. See liza add-task --help.`);
    }
    const place = await this.place();
    const typed = await pathsTypedIn(place, this.pathOf('.'));
    const fields = {
      ...{ id, desc, done, priority, type, size },
      spec: typed.spec(spec),
      scope: typed.scope(scope),
      depends: depends?.join(','),
      fixes_base: this.flags['fixes-base'] || undefined,
      role_pair: this.flags['role-pair'],
    };
    const filed =
      file === undefined
        ? {}
        : parseTaskFields(await readNamedFile(this.pathOf(file), '--file'), file);
    return addTasks(place, [parseTaskDraft({ ...filed, ...compact(fields) })]);
  }
}
