import { LizaCommand, reasonFlag, requiredArg, type Outcome } from '../shared/base.js';
import { order, orderOutcome, reasonText } from '../client/task-commands.js';
import { Session } from '../client/session.js';
import { taskNamed } from '../shared/tasks.js';

export default class SkipTask extends LizaCommand<typeof SkipTask> {
  static override summary =
    'Set a task aside until you unblock it. Its agent is ended, and its files stay.';
  static override examples = ['liza skip-task sum --reason "It must wait for the new API"'];
  static override args = { task: requiredArg('The task id.') };
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { id } = taskNamed(place.ledger, this.args.task);
    const reason = await reasonText(place, this.flags.reason ?? 'You skipped it.');
    const task = await order(await Session.open(place), id, { type: 'set-aside', reason });
    return orderOutcome(place, task, `liza unblock-task ${id}`);
  }
}
