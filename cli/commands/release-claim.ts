import { orderOutcome, orderWithReason } from '../client/task-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { forceFlag, reasonFlag, requiredArg } from '../shared/flags.js';

export default class ReleaseClaim extends LizaCommand<typeof ReleaseClaim> {
  static override summary =
    "End a task's agent. A new one takes over its files, in a new conversation.";
  static override examples = ['liza release-claim sum --reason "Its agent is going in circles"'];
  static override args = { task: requiredArg('The task id.') };
  static override flags = { reason: reasonFlag, force: forceFlag, full: forceFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const task = await orderWithReason(place, this.args.task, 'release', this.flags.reason);
    return orderOutcome(place, task);
  }
}
