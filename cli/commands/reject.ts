import { Flags } from '@oclif/core';
import { LizaCommand, requiredArg, type Outcome } from '../shared/base.js';
import { orderOutcome, orderToGoOn, reasonText } from '../client/task-commands.js';
import { changedByFlag, personAt } from '../client/person.js';
import { taskNamed } from '../shared/tasks.js';

export default class Reject extends LizaCommand<typeof Reject> {
  static override summary = 'Send unmerged work back to its doer. Its approvals no longer count.';
  static override examples = ['liza reject sum --reason "Leave the workflow file alone"'];
  static override args = { task: requiredArg('The task id.') };
  static override flags = {
    reason: Flags.string({
      summary: 'What the doer must change.',
      required: true,
      helpValue: 'TEXT',
    }),
    'changed-by': changedByFlag,
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { id } = taskNamed(place.ledger, this.args.task);
    const by = this.flags['changed-by'] ?? (await personAt(place));
    const reason = await reasonText(place, this.flags.reason);
    return orderOutcome(
      place,
      await orderToGoOn(place, id, { type: 'reject', by, reason }),
      'liza run',
    );
  }
}
