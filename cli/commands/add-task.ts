import { Flags } from '@oclif/core';
import { parseTaskDraft } from '../../domain/input/task-list.js';
import { addTasks, fixesBaseFlag } from '../adding.js';
import { LizaCommand, type Outcome } from '../base.js';

export default class AddTask extends LizaCommand<typeof AddTask> {
  static override summary = 'Add one task to the board.';
  static override examples = ['liza add-task --id sum --desc "Add sum()" --done "sum(1,2) is 3"'];
  static override flags = {
    id: Flags.string({ summary: 'Letters, digits, dots, dashes and underscores.', required: true }),
    desc: Flags.string({ summary: 'What to do.', required: true }),
    done: Flags.string({ summary: 'How to tell that it is done.', required: true }),
    spec: Flags.string({ summary: 'A specification, as path or path#heading.' }),
    scope: Flags.string({ summary: 'The files that it should touch.' }),
    priority: Flags.integer({ summary: 'Lower runs first. The default is 1.' }),
    depends: Flags.string({ summary: 'Ids that must merge first, with commas.', multiple: true }),
    type: Flags.string({ summary: 'The kind of task. The default is coding.' }),
    'role-pair': Flags.string({ summary: "The pipeline's pair that works on it." }),
    'fixes-base': fixesBaseFlag,
  };

  protected async perform(): Promise<Outcome> {
    const { id, desc, done, spec, scope, priority, depends, type } = this.flags;
    const draft = parseTaskDraft({
      ...{ id, desc, done, spec, scope, priority, type },
      depends: depends?.join(','),
      fixes_base: this.flags['fixes-base'] || undefined,
      role_pair: this.flags['role-pair'],
    });
    return addTasks(await this.place(), [draft]);
  }
}
