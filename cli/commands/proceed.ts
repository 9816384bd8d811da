import { count, listSome } from '../../domain/engine/text.js';
import { commandPipelineAt, nextAfterPipelineCommand } from '../client/pipeline-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { optionalArg, requiredArg } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class Proceed extends LizaCommand<typeof Proceed> {
  static override summary = 'Fire one transition that waits for you, and so make its tasks.';
  static override examples = ['liza proceed goal-1-cp code-plan-to-coding'];
  static override args = {
    task: requiredArg('The merged task. For a join, any of the siblings.'),
    transition: optionalArg('Needed only if several lead on from the task.'),
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { id } = taskNamed(place.ledger, this.args.task);
    const key = await commandPipelineAt(place, {
      type: 'proceed',
      task: id,
      transition: this.args.transition,
    });
    const { instances, waiting } = place.ledger.pipelineState();
    const children = instances[key ?? '']?.children;
    const made = children
      ? `Made ${count(children.length, 'task')}: ${listSome(children, 10)}.`
      : 'Its tasks are made once the plan that it depends on has proceeded too.';
    const others = waiting.length
      ? `, or liza resume to fire the ${waiting.length} still waiting too`
      : '';
    return {
      result: { task: id, task_id: id, transition: key?.split('/')[1], children: children ?? [] },
      text: `${made}\nNext: ${nextAfterPipelineCommand(place)}${others}`,
    };
  }
}
