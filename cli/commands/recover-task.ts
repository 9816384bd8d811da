import { unparkAll } from '../../adapters/runs/parking.js';
import { orderToGoOn, reasonText } from '../client/task-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { forceFlag, reasonFlag, requiredArg, switchFlag } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class RecoverTask extends LizaCommand<typeof RecoverTask> {
  static override summary = "End a task's current run or wait, and go on from its files.";
  static override examples = [
    'liza recover-task sum',
    'liza recover-task sum --fresh --reason "It went down the wrong road"',
  ];
  static override args = { task: requiredArg('The task id.') };
  static override flags = {
    fresh: switchFlag('Save its work under a ref, and start a new attempt.'),
    reason: reasonFlag,
    force: forceFlag,
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { id, retry } = taskNamed(place.ledger, this.args.task);
    const reason = await reasonText(place, this.flags.reason);
    if (retry) await unparkAll(place.project);
    return orderToGoOn(place, id, { type: 'recover', reason, fresh: this.flags.fresh });
  }
}
