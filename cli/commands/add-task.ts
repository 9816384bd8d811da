import { Flags } from '@oclif/core';
import { readUserFile } from '../../adapters/system/user-file.js';
import { LizaError } from '../../domain/engine/errors.js';
import { compact } from '../../domain/input/fields.js';
import { parseTaskDraft, parseTaskFields } from '../../domain/input/task-list.js';
import { addTasks, fixesBaseFlag } from '../client/adding.js';
import { LizaCommand, type Outcome } from '../shared/base.js';

export default class AddTask extends LizaCommand<typeof AddTask> {
  static override summary = 'Add one task to the board.';
  static override examples = ['liza add-task --id sum --desc "Add sum()" --done "sum(1,2) is 3"'];
  static override flags = {
    id: Flags.string({
      summary: 'Letters, digits, dots, dashes and underscores.',
      helpValue: 'ID',
    }),
    desc: Flags.string({ summary: 'What to do.', helpValue: 'TEXT', aliases: ['description'] }),
    done: Flags.string({
      summary: 'How to tell that it is done.',
      helpValue: 'TEXT',
      aliases: ['done-when'],
    }),
    spec: Flags.string({ summary: 'A specification, as path or path#heading.', helpValue: 'FILE' }),
    scope: Flags.string({ summary: 'The files that it should touch.', helpValue: 'TEXT' }),
    priority: Flags.integer({ summary: 'Lower runs first. The default is 1.', helpValue: 'N' }),
    depends: Flags.string({
      summary: 'Ids that must merge first, with commas.',
      multiple: true,
      helpValue: 'IDS',
      aliases: ['depends-on'],
      delimiter: ',',
    }),
    type: Flags.string({ summary: 'The kind of task. The default is coding.', helpValue: 'TYPE' }),
    size: Flags.string({
      summary: 'small, medium or large, for routing rules.',
      helpValue: 'SIZE',
    }),
    'role-pair': Flags.string({
      summary: "The pipeline's pair that works on it.",
      helpValue: 'PAIR',
    }),
    file: Flags.string({
      summary: 'A YAML or JSON file with the task. Flags override it.',
      helpValue: 'FILE',
    }),
    'fixes-base': fixesBaseFlag,
  };

  protected async perform(): Promise<Outcome> {
    const { id, desc, done, spec, scope, priority, depends, type, size } = this.flags;
    const { file } = this.flags;
    const missing = Object.entries({ id, desc, done }).filter(([, value]) => value === undefined);
    if (file === undefined && missing.length) {
      const flags = missing.map(([name]) => `--${name}`).join(', ');
      throw new LizaError('usage', `Missing required flag ${flags}. See liza add-task --help.`);
    }
    const fields = {
      ...{ id, desc, done, spec, scope, priority, type, size },
      depends: depends?.join(','),
      fixes_base: this.flags['fixes-base'] || undefined,
      role_pair: this.flags['role-pair'],
    };
    const filed = file === undefined ? {} : await this.fieldsIn(file);
    return addTasks(await this.place(), [parseTaskDraft({ ...filed, ...compact(fields) })]);
  }

  private async fieldsIn(file: string): Promise<Record<string, unknown>> {
    const text = await readUserFile(this.pathOf(file));
    if (text === undefined) {
      throw new LizaError('not_found', `There is no file ${this.pathOf(file)}. Check --file.`);
    }
    return parseTaskFields(text, file);
  }
}
