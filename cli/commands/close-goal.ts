import { commandPipelineAt } from '../client/pipeline-commands.js';
import { pipelineResult } from '../output/pipeline.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { switchFlag } from '../shared/flags.js';

export default class CloseGoal extends LizaCommand<typeof CloseGoal> {
  static override summary = 'End the goal as it stands, so that another can follow.';
  static override examples = ['liza close-goal', 'liza close-goal --abort'];
  static override flags = {
    abort: switchFlag('Cancel its unfinished tasks too. Their work is saved.'),
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    await commandPipelineAt(place, { type: 'close-goal', abort: this.flags.abort });
    const pipelineState = place.ledger.pipelineState();
    const text = `The goal is ${pipelineState.goal?.status}. Next: liza land, or liza init "…" --spec FILE`;
    return { result: pipelineResult(pipelineState), text };
  }
}
