import { activeLine, holdsBaseOf, lineOf, madeLines } from '../../adapters/branches/lines.js';
import { applyChange } from '../../adapters/git/commits.js';
import { Git } from '../../adapters/git/git.js';
import { readMembership } from '../../adapters/project/membership.js';
import { saveSettings, type Settings, storedSettings } from '../../adapters/records/settings.js';
import { limitsOf } from '../../domain/engine/budget/limits.js';
import { validationError } from '../../domain/engine/errors.js';
import { taskBranch } from '../../domain/engine/names.js';
import { activeGoal } from '../../domain/engine/pipeline/control.js';
import { isTerminal } from '../../domain/engine/task/task.js';
import { listSome, shellWord } from '../../domain/engine/text.js';
import type { Line } from '../../domain/lines.js';
import type { TaskDraft } from '../../domain/tasks/draft.js';
import { limitsUpdate } from '../../workflows/shared/messages.js';
import type { Place } from '../shared/base.js';
import { Session } from './session.js';
import { settingsForRun, start } from './starting.js';

/** What a command makes of a branch that has no line of work yet. */
type Newcomer = 'begins-a-line' | 'keeps-the-base' | 'uses-the-first-base';

/** Undefined on a detached HEAD, and on a branch of Liza's own. */
async function usersBranch(git: Git, lines: Line[]): Promise<string | undefined> {
  const current = await git.currentBranch();
  if (!current || current.startsWith(taskBranch('')) || !(await git.tipOf(current))) return;
  return lines.some(({ branch }) => branch === current) ? undefined : current;
}

/** What keeps the project on its present line. A pull request has a base of its own. */
function unfinishedWork({ ledger }: Place): string[] {
  const tasks = ledger.openTasks().filter((task) => !task.delivery && !isTerminal(task));
  return [
    ...(activeGoal(ledger.pipelineState()) ? ['the goal'] : []),
    ...tasks.map(({ id }) => id),
  ];
}

async function switchBase(place: Place, settings: Settings): Promise<void> {
  const session = await Session.open(place);
  const { mode, run } = session.ledger.record() ?? {};
  if (mode === 'running' && run) return start(session, settings, { ...run, accept: false });
  await saveSettings(session.project, settings);
  await session.update(limitsUpdate, { limits: limitsOf(settings.config) });
}

/** Makes the branch that the person is on the base. The project works on one line at a time. */
export async function followBranch(place: Place, newcomer: Newcomer): Promise<void> {
  const stored = await storedSettings(place.project);
  if (!stored) return;
  const git = new Git(place.repository.top);
  const { config, repo, inheritsFrom } = await readMembership(place.project);
  const [lines, active] = await Promise.all([madeLines(git, stored), activeLine(git, stored)]);
  // Tickets come whatever is checked out.
  const current = config.tracker ? undefined : await usersBranch(git, lines);
  const hasLine = lines.some(({ base }) => base === current);
  const choices: Record<Newcomer, string | undefined> = {
    'begins-a-line': current,
    'keeps-the-base': undefined,
    'uses-the-first-base': current && lines[0]?.base,
  };
  const base = config.baseBranch ?? (hasLine ? current : choices[newcomer]);
  if (!base || base === active.base || !(await git.tipOf(base))) return;

  const isFree = Boolean(config.baseBranch) || !(await git.tipOf(active.base));
  const unfinished = isFree ? [] : unfinishedWork(place);
  if (unfinished.length) {
    if (!hasLine && (await holdsBaseOf(git, active, 'HEAD'))) {
      const why = `which has unfinished work: ${listSome(unfinished, 3)}`;
      place.say(`The base stays ${active.base}, ${why}.`);
      return;
    }
    throw validationError(
      `You are on ${current}, and Liza has unfinished work for ${active.base}: ${listSome(unfinished)}. ` +
        'It works for one base branch at a time.\n' +
        `Next: finish that (liza run) or cancel it. If this is for ${active.base} too, git switch ${shellWord(active.base)}, ` +
        'or make that the base_branch in .liza/config.yaml.',
    );
  }
  const settings = await settingsForRun(place, false, { ...config, baseBranch: base });
  const own = { ...settings.config, baseBranch: config.baseBranch };
  await switchBase(place, { ...settings, config: own, repo, inheritsFrom });
  place.say(`Tasks now start from ${base}, and their work collects on ${own.integrationBranch}.`);
}

/** A task that builds on the work of another line would be paid for, and done without that work. */
export async function assertDependenciesAreHere(
  { ledger, repository }: Place,
  drafts: TaskDraft[],
  settings: Settings,
): Promise<void> {
  if ((settings.lines?.length ?? 0) < 2) return;
  const git = new Git(repository.top);
  const { branch, base } = lineOf(settings);
  for (const id of new Set(drafts.flatMap(({ dependsOn }) => dependsOn))) {
    const { phase, delivery } = ledger.task(id) ?? {};
    if (phase?.name !== 'merged' || delivery || !(await git.commitOf(phase.mergeCommit))) continue;
    const [head, change] = [`refs/heads/${base}`, { from: phase.onto, to: phase.mergeCommit }];
    if (await git.isAncestor(change.to, `refs/heads/${branch}`)) continue;
    if (await git.isAncestor(change.to, head)) continue;
    // After a squash, the change is there and the commit is not.
    const { tree, conflicts } = await applyChange(git, change, head);
    if (conflicts.length || tree === (await git.treeOf(head))) continue;
    throw validationError(
      `Task ${id} was merged for another branch, and ${base} lacks its work.\n` +
        `Next: switch to that branch, or bring it here with liza land --only ${id}`,
    );
  }
}
