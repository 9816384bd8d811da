import { connectForge } from '../../adapters/forges/index.js';
import { forgeIn } from '../../adapters/pulls/dealing.js';
import { storedSettings } from '../../adapters/records/settings.js';
import { notFoundError, validationError } from '../../domain/engine/errors.js';
import { mergeByHand, viewOf } from '../features/tickets/by-hand.js';
import { indent, table } from '../output/terminal.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { listFlag, requiredArg, switchFlag } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';

export default class Pr extends LizaCommand<typeof Pr> {
  static override summary = "Show a task's pull request, ask for a review of it, or merge it.";
  static override examples = [
    'liza pr sum',
    'liza pr sum --reviewer octocat',
    'liza pr sum --merge',
  ];
  static override args = { task: requiredArg('The task id.') };
  static override flags = {
    reviewer: listFlag('NAMES', 'Ask them for a review.'),
    merge: switchFlag('Merge it, unless CI or a review speaks against that.', {
      exclusive: ['reviewer'],
    }),
    force: switchFlag(
      'With --merge: despite red or pending CI, a request for changes or unchecked commits.',
    ),
  };

  protected async perform(): Promise<Outcome> {
    const { reviewer: reviewers, merge, force } = this.flags;
    const { project, ledger } = await this.place();
    const task = taskNamed(ledger, this.args.task);
    const settings = await storedSettings(project);
    if (!settings || !task.pull)
      throw notFoundError(`Task ${task.id} has no pull request. See liza status.`);
    const forge = await connectForge(forgeIn(settings));
    const pull = await forge.get(task.pull.number);
    const view = await viewOf(forge, pull, task, settings.config.pr);
    const { url, state, checks, reviews, objections } = view;
    if (reviewers) {
      const problems = await forge.involve(pull, { reviewers, assignees: [] });
      if (problems.length) throw validationError(problems.join('\n'));
      return { result: view, text: `Asked ${reviewers.join(', ')} to review ${url}` };
    }
    if (merge) {
      if (objections.length && !force)
        throw validationError(`${objections.join(' ')} Add --force to merge it all the same.`);
      await mergeByHand(forge, pull, settings.config.pr);
      return {
        result: { ...view, state: (await forge.get(pull.number)).state },
        text: `The forge has taken the merge of ${url}`,
      };
    }
    const rows = [...checks.map(Object.values), ...reviews.map(Object.values)] as string[][];
    const lines = [`${url} is ${state}.`, indent(table(rows)), ...objections];
    return { result: view, text: lines.filter(Boolean).join('\n'), isAnswer: true };
  }
}
