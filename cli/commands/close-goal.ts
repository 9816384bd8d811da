import { Flags } from '@oclif/core';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { courseResult } from '../output/pipeline.js';
import { steerAt } from '../client/pipeline-commands.js';

export default class CloseGoal extends LizaCommand<typeof CloseGoal> {
  static override summary = 'End the goal as it stands, so that another can follow.';
  static override examples = ['liza close-goal', 'liza close-goal --abort'];
  static override flags = {
    abort: Flags.boolean({ summary: 'Cancel its unfinished tasks too. Their work is saved.' }),
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    await steerAt(place, { type: 'close-goal', abort: this.flags.abort });
    const course = place.ledger.course();
    const text = `The goal is ${course.goal?.status}. Next: liza land, or liza init "…" --spec FILE`;
    return { result: courseResult(course), text };
  }
}
