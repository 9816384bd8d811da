import { Git } from '../../adapters/git/git.js';
import { validationError } from '../../domain/engine/errors.js';
import { statusOf } from '../../domain/engine/task/task.js';
import { changedByFlag, personAt } from '../client/person.js';
import { orderOutcome, orderToGoOn, reasonText } from '../client/task-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { reasonFlag, requiredArg, textFlag } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class Approve extends LizaCommand<typeof Approve> {
  static override summary =
    'Let a task merge that waits for you, or close one that was done already.';
  static override examples = ['liza approve sum --reason "The workflow change is wanted"'];
  static override args = { task: requiredArg('The task id.') };
  static override flags = {
    commit: textFlag('COMMIT', 'Approve only if this is still its commit.'),
    reason: reasonFlag,
    'changed-by': changedByFlag,
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const task = taskNamed(place.ledger, this.args.task);
    const { id, phase } = task;
    if (phase.name !== 'blocked' && task.cleared) return orderOutcome(place, task);
    if (phase.name !== 'blocked' || !(phase.awaitsApproval ?? phase.mayBeDone)) {
      const message = `Task ${id} is ${statusOf(task)} and does not wait for your approval. See liza status.`;
      throw validationError(message);
    }
    const named = this.flags.commit;
    const commit =
      named === undefined ? task.reviewCommit : await new Git(place.project.root).commitOf(named);
    const by = await personAt(place);
    const reason = this.flags.reason && (await reasonText(place, this.flags.reason));
    return orderToGoOn(place, id, { type: 'approve', by, commit: commit ?? '', reason });
  }
}
