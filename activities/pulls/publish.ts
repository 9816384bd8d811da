import type { PullResult } from '../../domain/pulls/delivery.js';
import type { Pull } from '../../domain/pulls/pull.js';
import { standingReviews } from '../../domain/pulls/react.js';
import { ServiceError } from '../../adapters/http/service-error.js';
import { pullBodyOf, pullTitleOf, withOwnPart } from '../../adapters/pulls/body.js';
import { endOf, type Dealing } from '../../adapters/pulls/dealing.js';

function knownPull({ task, forge, watch, delivery }: Dealing): Promise<Pull | undefined> {
  if (task.pull) return forge.get(task.pull.number);
  return watch.triedToOpen
    ? forge.find(delivery.branch, delivery.base)
    : Promise.resolve(undefined);
}

/** Answers false if the branch has commits that the task must first take in. */
async function push({ remote, git, commit, delivery: { branch } }: Dealing): Promise<boolean> {
  const result = await remote.push(commit, branch);
  if (result === 'pushed') return true;
  if (result !== 'behind')
    throw new ServiceError(
      'refused',
      `The remote refuses the push to ${branch}: ${result.refused}`,
    );
  // An earlier try may have got through, and somebody built on it.
  const theirs = await remote.fetch(branch);
  return Boolean(theirs && (await git.isAncestor(commit, theirs)));
}

/** Pushes the approved commit, and opens the pull request or brings it up to date. */
export async function publish(dealing: Dealing): Promise<PullResult> {
  const { project, settings, task, forge, watch, delivery } = dealing;
  const { pr } = settings.config;
  let pull = await knownPull(dealing);
  if (pull && pull.state !== 'open') return endOf(dealing, pull);
  if (!(await push(dealing))) return { outcome: 'branch-moved' };

  const body = pullBodyOf(project, settings, task);
  if (pull) {
    const renewed = withOwnPart(pull.body, body);
    if (renewed !== pull.body) await forge.setBody(pull, renewed);
  } else {
    watch.triedToOpen = true;
    await dealing.saveWatch();
    const { branch, base } = delivery;
    pull = await forge.open({ branch, base, body, title: pullTitleOf(task), isDraft: pr.draft });
  }

  const answered = task.pull?.setbacks.changes_requested ? await forge.reviews(pull) : [];
  const again = standingReviews(answered, pr)
    .filter(({ verdict }) => verdict === 'changes')
    .flatMap(({ author }) => author[0] ?? []);
  const people = task.pull ? { reviewers: again, assignees: [] } : pr;
  const problems =
    people.reviewers.length + people.assignees.length ? await forge.involve(pull, people) : [];
  for (const problem of problems) await dealing.tell('pull_request_warning', problem, problem);
  return { outcome: 'pushed', number: pull.number, url: pull.url };
}
