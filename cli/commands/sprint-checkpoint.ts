import { commandPipelineAt } from '../client/pipeline-commands.js';
import { checkpointReport, pipelineResult } from '../output/pipeline.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { reasonFlag } from '../shared/flags.js';

export default class SprintCheckpoint extends LizaCommand<typeof SprintCheckpoint> {
  static override summary = 'Hold the sprint for you to look at, and show what it made and cost.';
  static override description = 'Agents finish their current turn. liza resume goes on.';
  static override examples = ['liza sprint-checkpoint --reason "I want to read the plans"'];
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    await commandPipelineAt(place, { type: 'checkpoint', reason: this.flags.reason });
    const text = `${checkpointReport(place.ledger)}\nNext: liza resume`;
    return { result: pipelineResult(place.ledger.pipelineState()), text, isAnswer: true };
  }
}
