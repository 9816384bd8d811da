import { commandPipelineAt, nextAfterPipelineCommand } from '../client/pipeline-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { optionalArg, textFlag } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class Replan extends LizaCommand<typeof Replan> {
  static override summary = 'Have a merged plan made anew, before tasks are made from it.';
  static override examples = ['liza replan --reason "Split the migration from the API"'];
  static override args = { task: optionalArg('The plan. Needed only if several wait.') };
  static override flags = {
    reason: textFlag('TEXT', 'What the planner should change.'),
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { task } = this.args;
    const id = await commandPipelineAt(place, {
      type: 'replan',
      task: task === undefined ? undefined : taskNamed(place.ledger, task).id,
      reason: this.flags.reason,
    });
    return {
      result: { added: [id] },
      text: `Added ${id}. Next: ${nextAfterPipelineCommand(place)}`,
    };
  }
}
