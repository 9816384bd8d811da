import type { Forge } from '../../../adapters/forges/forge.js';
import { validationError } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { listSome } from '../../../domain/engine/text.js';
import type { CiCheck, Pull } from '../../../domain/pulls/pull.js';
import { standingReviews } from '../../../domain/pulls/react.js';
import type { PullSettings } from '../../../domain/tickets/settings.js';

/** A task's pull request, for a person who thinks of merging it. */
export interface PullView extends Pick<Pull, 'number' | 'url' | 'state' | 'head'> {
  checks: Pick<CiCheck, 'name' | 'state'>[];
  reviews: { author: string; verdict: string }[];
  /** What speaks against merging it now. */
  objections: string[];
}

export async function viewOf(
  forge: Forge,
  pull: Pull,
  task: Task,
  settings: PullSettings,
): Promise<PullView> {
  const { number, url, state, head } = pull;
  const checks = (await forge.checks(pull)).map(({ name, state }) => ({ name, state }));
  const reviews = standingReviews(await forge.reviews(pull), settings).map(
    ({ author, verdict }) => ({ author: author[0] ?? '', verdict }),
  );
  const named = (wanted: CiCheck['state']): string =>
    listSome(checks.flatMap((check) => (check.state === wanted ? check.name : [])));
  const asking = listSome(
    reviews.flatMap(({ author, verdict }) => (verdict === 'changes' ? author : [])),
  );
  const objections = [
    named('failed') && `CI fails (${named('failed')}).`,
    named('pending') && `CI is still running (${named('pending')}).`,
    asking && `Changes are requested by ${asking}.`,
    task.pull?.commit.startsWith(head) ? '' : 'It has commits that Liza has not checked.',
    task.phase.name === 'approved' ? '' : 'Its task has a round under way that is not pushed.',
  ].filter((one) => one && state === 'open');
  return { number, url, state, head, checks, reviews, objections };
}

/** Only at the commit that the view was of. */
export async function mergeByHand(forge: Forge, pull: Pull, settings: PullSettings): Promise<void> {
  if (pull.state === 'merged') return;
  const { refused } = (await forge.merge(pull, settings.mergeStyle)) ?? {};
  if (refused) throw validationError(`The forge will not merge ${pull.url}: ${refused}`);
}
