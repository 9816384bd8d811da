import { usageError } from '../../domain/engine/errors.js';
import { compact } from '../../domain/input/fields.js';
import { freeTaskId } from '../../domain/input/task-id.js';
import { parseTaskDraft } from '../../domain/input/task-list.js';
import { addTasks, fixesBaseFlag } from '../client/adding.js';
import { attachFlag, readAttachments } from '../client/attachments.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { textFlag } from '../shared/flags.js';
import { fieldsGiven, taskFlags } from '../shared/task-flags.js';

export default class AddTask extends LizaCommand<typeof AddTask> {
  static override summary = 'Add one task to the board.';
  static override description =
    'Only --desc is needed. The id is then made from it, and the task is done when it is as described.';
  static override examples = ['liza add-task --id sum --desc "Add sum()" --done "sum(1,2) is 3"'];
  static override flags = {
    id: textFlag('ID', 'Letters, digits, dots, dashes and underscores.'),
    ...taskFlags,
    attach: attachFlag,
    'fixes-base': fixesBaseFlag,
  };

  protected async perform(): Promise<Outcome> {
    const { id, desc = '', file, attach = [] } = this.flags;
    if (file === undefined && !desc.trim())
      throw usageError('Say what is to be done, with --desc TEXT or --file FILE.');
    const place = await this.place();
    const given = await fieldsGiven(place, this.flags, (path) => this.pathOf(path));
    const draft = parseTaskDraft({
      ...(file === undefined && { id: freeTaskId(desc, place.ledger.ids()), done: desc }),
      ...given,
      ...compact({ id, fixes_base: this.flags['fixes-base'] || undefined }),
    });
    return addTasks(place, [
      { ...draft, files: await readAttachments(attach.map((path) => this.pathOf(path))) },
    ]);
  }
}
