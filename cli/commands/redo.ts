import { fullText } from '../../adapters/store/texts.js';
import { usageError, validationError } from '../../domain/engine/errors.js';
import { isTerminal, statusOf } from '../../domain/engine/task/task.js';
import { shortHash, type Text } from '../../domain/engine/text.js';
import { parseTaskDraft } from '../../domain/input/task-list.js';
import { redoId } from '../../domain/tasks/landing-choice.js';
import { addTasks } from '../client/adding.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { requiredArg, requiredFlag } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class Redo extends LizaCommand<typeof Redo> {
  static override summary =
    'Add a follow-up to a finished task, with your note on what must differ.';
  static override examples = ['liza redo sum --note "Handle an empty list too"'];
  static override args = { task: requiredArg('The task id.') };
  static override flags = {
    note: requiredFlag('TEXT', 'What must be different.', { aliases: ['reason'] }),
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { ledger, project } = place;
    const task = taskNamed(ledger, this.args.task);
    const { phase } = task;
    const note = this.flags.note.trim();
    if (!note) throw usageError('--note is empty. Say what must be different.');
    if (!isTerminal(task)) {
      const fix = `Steer it with liza reject or liza unblock-task, or end it with liza cancel-task.`;
      throw validationError(`Task ${task.id} is ${statusOf(task)}, not finished. ${fix}`);
    }
    let number = 1;
    while (ledger.task(redoId(task.id, number))) number += 1;

    const read = (text: Text): string => fullText(project, text);
    const isIn = phase.name === 'merged' && !phase.revertCommit;
    const past = isIn ? `was merged as ${shortHash(phase.mergeCommit)}` : 'is not on the branch';
    const draft = parseTaskDraft({
      id: redoId(task.id, number),
      desc: `${note}\n\nThis follows up task ${task.id}, whose work ${past}. That task was:\n\n${read(task.description)}`,
      done: `${note.replace(/\s+/g, ' ')} (Where that does not overturn it, this still holds: ${read(task.doneWhen).replace(/\s+/g, ' ')})`,
      spec: task.specRef,
      scope: task.scope && read(task.scope),
      priority: task.priority,
      depends: isIn ? [task.id] : [],
      type: task.type,
      role_pair: task.pair.name,
    });
    return addTasks(place, [{ ...draft, isForPull: Boolean(task.delivery) }]);
  }
}
