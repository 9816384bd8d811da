import { orderOutcome, orderWithReason } from '../client/task-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { reasonFlag, requiredArg } from '../shared/flags.js';

export default class SkipTask extends LizaCommand<typeof SkipTask> {
  static override summary =
    'Set a task aside until you unblock it. Its agent is ended, and its files stay.';
  static override examples = ['liza skip-task sum --reason "It must wait for the new API"'];
  static override args = { task: requiredArg('The task id.') };
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const reason = this.flags.reason ?? 'You skipped it.';
    const task = await orderWithReason(place, this.args.task, 'set-aside', reason);
    return orderOutcome(place, task, `liza unblock-task ${task.id}`);
  }
}
