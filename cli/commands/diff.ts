import { taskDiff, unlandedDiff } from '../../adapters/project/task-diff.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { optionalArg, switchFlag } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class Diff extends LizaCommand<typeof Diff> {
  static override summary = "Show a task's change, or all that the integration branch adds.";
  static override examples = ['liza diff sum', 'liza diff --stat'];
  static override args = { task: optionalArg('The task id.') };
  static override flags = { stat: switchFlag('List only the files.') };

  protected async perform(): Promise<Outcome> {
    const { project, ledger } = await this.place();
    const form = this.flags.stat ? '--stat' : '--patch';
    const id = this.args.task;
    const diff = await (id === undefined
      ? unlandedDiff(project, form)
      : taskDiff(project, taskNamed(ledger, id), form));
    if (!diff) this.say('No changes.');
    return { result: { task: id, diff }, text: diff, isAnswer: true };
  }
}
