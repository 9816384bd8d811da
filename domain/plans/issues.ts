import { LizaError, validationError } from '../engine/errors.js';
import { findCycle } from '../scheduling/dependencies.js';
import { inertLine } from '../tickets/rich-text.js';
import { routeOf } from '../tickets/routes.js';
import type { RepositoryRoute } from '../tickets/settings.js';
import { quoted } from '../wording.js';
import type { Issue } from './plan.js';

// Intake reads no more blockers than this from one ticket.
export const MOST_ISSUES = 20;

const invalid = (message: string): LizaError => validationError(message);

/** With the prefix by which intake finds its repository. */
export function titleOf({ title, repo }: Issue, repos: RepositoryRoute[]): string {
  const match = repos.find(({ name }) => name === repo)?.match;
  return !match || title.startsWith(match) ? title : `${match} ${title}`;
}

function repoFault(issue: Issue, repos: RepositoryRoute[]): string | undefined {
  const names = repos.map(({ name }) => name);
  if (!repos.length) return issue.repo && 'has a repo, and this plan has no repos. Leave it out.';
  if (!names.includes(issue.repo ?? '')) return `needs a repo, one of: ${names.join(', ')}.`;
  const routed = routeOf(inertLine(titleOf(issue, repos)), repos)?.name;
  if (routed === issue.repo) return undefined;
  return `has a title that would send it to the repository ${routed}. Start it otherwise.`;
}

/** The issues in their order, except that each follows its blockers. Throws if they are no plan. */
export function settled(issues: Issue[], repos: RepositoryRoute[]): Issue[] {
  if (!issues.length) throw invalid('A plan needs at least one issue.');
  if (issues.length > MOST_ISSUES)
    throw invalid(`There are ${issues.length} issues, and the limit is ${MOST_ISSUES}. Join some.`);
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  for (const issue of issues) {
    const unknown = issue.dependsOn.find((id) => !byId.has(id));
    const fault =
      (byId.get(issue.id) !== issue && 'has the same id as another. Rename one.') ||
      (unknown && `depends on ${quoted(unknown)}, which is no id in the plan. Mend depends_on.`) ||
      repoFault(issue, repos);
    if (fault) throw invalid(`The issue ${issue.id} ${fault}`);
  }
  const cycle = findCycle([...byId.keys()], (id) => byId.get(id)?.dependsOn ?? []);
  if (cycle) throw invalid(`The dependencies form a cycle: ${cycle.join(' → ')}. Remove one.`);

  const ordered = new Set<Issue>();
  const place = (issue?: Issue): void => {
    if (!issue || ordered.has(issue)) return;
    for (const id of issue.dependsOn) place(byId.get(id));
    ordered.add(issue);
  };
  issues.forEach(place);
  return [...ordered];
}

/** Positions count from 1, as they are shown. */
export function issueAt(issues: Issue[], position: number): Issue {
  const issue = issues[position - 1];
  if (issue) return issue;
  throw invalid(`There is no issue ${position}. Give a number from 1 to ${issues.length}.`);
}

export function moved(issues: Issue[], from: number, to: number): Issue[] {
  const issue = issueAt(issues, from);
  issueAt(issues, to);
  const order = issues.toSpliced(from - 1, 1).toSpliced(to - 1, 0, issue);
  for (const [at, early] of order.entries()) {
    const blocker = order.slice(at).find(({ id }) => early.dependsOn.includes(id));
    if (!blocker) continue;
    const [waits, needed] = [early, blocker].map((one) => issues.indexOf(one) + 1);
    throw invalid(`Issue ${waits} depends on ${needed}, so it stays after it. Edit that first.`);
  }
  return order;
}

/** What waited for the issue then waits for its blockers. */
export function without(issues: Issue[], position: number): Issue[] {
  const gone = issueAt(issues, position);
  const heirsOf = (id: string): string[] => (id === gone.id ? gone.dependsOn : [id]);
  return issues
    .filter((issue) => issue !== gone)
    .map((issue) => ({ ...issue, dependsOn: [...new Set(issue.dependsOn.flatMap(heirsOf))] }));
}
