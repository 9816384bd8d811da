import { orderOutcome, orderWithReason } from '../client/task-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { optionalArg, reasonFlag, requiredArg } from '../shared/flags.js';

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
    const reason = this.args.reason ?? this.flags.reason;
    return orderOutcome(place, await orderWithReason(place, this.args.task, 'cancel', reason));
  }
}
