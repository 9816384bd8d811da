import { changedByFlag, personAt } from '../client/person.js';
import { orderToGoOn, reasonText } from '../client/task-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { requiredArg, requiredFlag } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class Reject extends LizaCommand<typeof Reject> {
  static override summary = 'Send unmerged work back to its doer. Its approvals no longer count.';
  static override examples = ['liza reject sum --reason "Leave the workflow file alone"'];
  static override args = { task: requiredArg('The task id.') };
  static override flags = {
    reason: requiredFlag('TEXT', 'What the doer must change.'),
    'changed-by': changedByFlag,
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { id } = taskNamed(place.ledger, this.args.task);
    const by = await personAt(place);
    const reason = await reasonText(place, this.flags.reason);
    return orderToGoOn(place, id, { type: 'reject', by, reason });
  }
}
