import { LizaCommand, optionalArg, reasonFlag, requiredArg, type Outcome } from '../shared/base.js';
import { order, orderOutcome, reasonText } from '../client/task-commands.js';
import { Session } from '../client/session.js';
import { taskNamed } from '../shared/tasks.js';

export default class CancelTask extends LizaCommand<typeof CancelTask> {
  static override summary =
    'Abandon a task. Its agent is ended, and its work is saved under a ref.';
  static override examples = ['liza cancel-task sum --reason "No longer wanted"'];
  static override args = {
    task: requiredArg('The task id.'),
    reason: optionalArg('The same as --reason.'),
  };
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { id } = taskNamed(place.ledger, this.args.task);
    const reason = await reasonText(place, this.args.reason ?? this.flags.reason);
    return orderOutcome(
      place,
      await order(await Session.open(place), id, { type: 'cancel', reason }),
    );
  }
}
