import { forceFlag, LizaCommand, reasonFlag, requiredArg, type Outcome } from '../shared/base.js';
import { order, orderOutcome, reasonText } from '../client/task-commands.js';
import { Session } from '../client/session.js';
import { taskNamed } from '../shared/tasks.js';

export default class ReleaseClaim extends LizaCommand<typeof ReleaseClaim> {
  static override summary =
    "End a task's agent. A new one takes over its files, in a new conversation.";
  static override examples = ['liza release-claim sum --reason "Its agent is going in circles"'];
  static override args = { task: requiredArg('The task id.') };
  static override flags = { reason: reasonFlag, force: forceFlag, full: forceFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { id } = taskNamed(place.ledger, this.args.task);
    const reason = await reasonText(place, this.flags.reason);
    return orderOutcome(
      place,
      await order(await Session.open(place), id, { type: 'release', reason }),
    );
  }
}
