import { validationError } from '../../domain/engine/errors.js';
import { findCycle } from '../../domain/scheduling/dependencies.js';
import { Session } from '../client/session.js';
import { order, orderOutcome, reasonText } from '../client/task-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { optionalArg, reasonFlag, requiredArg } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class SupersedeTask extends LizaCommand<typeof SupersedeTask> {
  static override summary = 'Replace a task with others. What depended on it then waits for those.';
  static override examples = [
    'liza supersede-task sum sum-ints,sum-floats --reason "Too large for one task"',
  ];
  static override args = {
    task: requiredArg('The task id.'),
    by: optionalArg('The ids that replace it, with commas.'),
  };
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { ledger } = place;
    const { id } = taskNamed(ledger, this.args.task);
    const names = (this.args.by ?? '').split(',').map((name) => name.trim());
    const by = names.filter(Boolean).map((name) => taskNamed(ledger, name).id);
    const cycle = findCycle([id], (other) => {
      const task = ledger.task(other);
      if (other === id) return by;
      if (task?.phase.name === 'superseded') return task.phase.by;
      // A replacement may name the task that it replaces.
      return task?.dependsOn.filter((next) => next !== id || !by.includes(other)) ?? [];
    });
    if (cycle) {
      const message = `That would make a cycle: ${cycle.join(' → ')}. Choose other replacements.`;
      throw validationError(message);
    }
    const reason = await reasonText(place, this.flags.reason);
    const task = await order(await Session.open(place), id, { type: 'supersede', reason, by });
    return orderOutcome(place, task);
  }
}
