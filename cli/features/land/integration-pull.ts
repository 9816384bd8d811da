import { execa } from 'execa';
import { connectForge } from '../../../adapters/forges/index.js';
import { Remote } from '../../../adapters/forges/remote.js';
import { mergeTrees, scratchCommit } from '../../../adapters/git/commits.js';
import type { Git } from '../../../adapters/git/git.js';
import { readCommits } from '../../../adapters/git/history.js';
import { usersHook } from '../../../adapters/git/users-hooks.js';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import { integrationBodyOf, withOwnPart } from '../../../adapters/pulls/body.js';
import { forgeIn } from '../../../adapters/pulls/dealing.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { neutralEnvironment } from '../../../adapters/system/environment.js';
import { gitError, LizaError } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { count, headline, shellWord } from '../../../domain/engine/text.js';
import type { Line } from '../../../domain/lines.js';
import type { Pull } from '../../../domain/pulls/pull.js';
import { inertLine } from '../../../domain/tickets/rich-text.js';
import { type Brought, compareLine, copiedWork, wholeLine } from './brought-work.js';
import { copiedFrom } from './copy-landings.js';
import { lacking } from './landings.js';

/** What a pull request of the integration branch would hold. */
interface PullPlan extends Brought {
  branch: string;
  base: string;
  /** The line's own branch. */
  source: string;
  files: string[];
  /** Has the tree that the base will hold, or with a conflict that of the pull request. */
  toCheck: string;
}

interface OpenedPull {
  pull: Pull;
  isNew: boolean;
  warnings: string[];
}

const remoteOf = ({ project, git, settings }: RepoContext): Remote =>
  new Remote(project, git, forgeIn(settings));

const refusal = (message: string): LizaError => gitError(`Nothing was pushed. ${message}`);

/** Whether all that was pushed beyond `known` is copies that Liza made. */
async function holdsOnlyCopies(git: Git, pushed: string, known: string[]): Promise<boolean> {
  const commits = await readCommits(git, pushed, '--not', ...known);
  for (const original of commits.map(copiedFrom))
    if (!original || !(await git.commitOf(original))) return false;
  return commits.length > 0;
}

export async function planPull(place: RepoContext, line: Line): Promise<PullPlan> {
  const { git, project, settings } = place;
  const { base, branch: source } = line;
  const { remote } = forgeIn(settings);
  const tip = await git.tipOf(source);
  if (!tip) throw refusal(`There is no branch ${source}. liza run makes it.`);
  const head = await remoteOf(place).fetch(base);
  const pushBase = `git push ${remote} ${shellWord(base)}`;
  if (!head) throw refusal(`${remote} has no branch ${base}. Next: ${pushBase}`);
  const board = (): Task[] => new Ledger(project).allTasks();
  const compared = await compareLine(git, { head, tip }, board);
  if (!compared) throw refusal(`${remote}/${base} shares no history with your ${base}.`);

  const branch = `${settings.config.pr.branchPrefix}${source}`;
  const pushed = await remoteOf(place).fetch(branch);
  const hasCopies = pushed && (await holdsOnlyCopies(git, pushed, [head, tip]));
  let brought = wholeLine(compared);
  if (compared.strays.length || hasCopies) {
    // Nothing is ever pushed by force, so an open pull request gets the new work on top.
    const isOpen = pushed && !(await git.isAncestor(pushed, head));
    const start = isOpen && (hasCopies || (await git.isAncestor(pushed, tip))) ? pushed : head;
    const landings = await lacking(git, { head: start }, compared.landings);
    const next = `${pushBase}, if the tasks build on commits of yours, then liza land --pr.`;
    const { to, leftOut } = await copiedWork(git, { ...compared, head: start, landings }, next);
    brought = { ...brought, to, leftOut };
  }
  // The forge merges by history alone, and knows nothing of squashes.
  const { to } = brought;
  const { tree, conflicts } = await mergeTrees(git, head, to);
  const toCheck = conflicts.length ? to : await scratchCommit(git, tree, [head, to]);
  const files = await git.changedFiles(head, tree);
  return { ...brought, tree, conflicts, branch, base, source, files, toCheck };
}

/** As `git push` would run it: a person asked for this push, from their own checkout. */
async function passHook(
  place: RepoContext,
  { branch, source, to: commit }: PullPlan,
): Promise<void> {
  const hook = await usersHook(place, 'pre-push');
  if (!hook) return;
  const { remote } = forgeIn(place.settings);
  const before = (await remoteOf(place).fetch(branch)) ?? '0'.repeat(commit.length);
  const { failed, all } = await execa(hook, [remote, remote], {
    ...{ cwd: place.git.cwd, all: true, reject: false, timeout: place.git.timeoutMs },
    ...{ extendEnv: false, env: { ...neutralEnvironment(), GIT_LFS_SKIP_PUSH: '1' } },
    input: `refs/heads/${source} ${commit} refs/heads/${branch} ${before}\n`,
  });
  if (failed) throw refusal(`Your pre-push hook failed.\n${all?.slice(-3000) ?? ''}`.trim());
}

async function push(place: RepoContext, plan: PullPlan): Promise<void> {
  const { branch, to: commit } = plan;
  const remote = remoteOf(place);
  await passHook(place, plan);
  const result = await remote.push(commit, branch);
  if (result === 'pushed') return;
  if (result !== 'behind') throw refusal(`The remote refuses ${branch}: ${result.refused}`);
  const theirs = await remote.fetch(branch);
  if (theirs && (await place.git.isAncestor(commit, theirs))) return;
  throw refusal(
    `${branch} on the remote has commits that Liza lacks, and Liza never overwrites those.\n` +
      `Next: merge its pull request and pull ${plan.base}, or set another pr.branch_prefix.`,
  );
}

/** A repeat brings the open pull request up to date, and opens no second one. */
export async function openPull(place: RepoContext, plan: PullPlan): Promise<OpenedPull> {
  const { project, settings } = place;
  const { branch, base } = plan;
  const { pr } = settings.config;
  const forge = await connectForge(forgeIn(settings));
  const earlier = await forge.find(branch, base);
  await push(place, plan);

  const ledger = new Ledger(project);
  const tasks = plan.tasks.flatMap(({ id }) => ledger.task(id) ?? []);
  const body = integrationBodyOf(project, tasks);
  if (earlier?.state === 'open') {
    const renewed = withOwnPart(earlier.body, body);
    if (renewed !== earlier.body) await forge.setBody(earlier, renewed);
    return { pull: earlier, isNew: false, warnings: [] };
  }
  const subject =
    tasks.length === 1 ? tasks[0]?.description : ledger.pipelineState().goal?.description;
  const title = inertLine(
    subject ? headline(subject, 200) : `${count(plan.tasks.length, 'task')} from Liza`,
  );
  const pull = await forge.open({ branch, base, title, body, isDraft: pr.draft });
  return { pull, isNew: true, warnings: await forge.involve(pull, pr) };
}
