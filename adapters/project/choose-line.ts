import { configError, LizaError } from '../../domain/engine/errors.js';
import { isTerminal, isUnclaimed } from '../../domain/engine/task/task.js';
import { listSome, shellWord, shortHash } from '../../domain/engine/text.js';
import { branchesCollide } from '../../domain/input/branch-name.js';
import { DEFAULT_INTEGRATION_BRANCH, type Line, withBase } from '../../domain/lines.js';
import type { Config } from '../../domain/settings.js';
import {
  activeLine,
  holdsBaseOf,
  lastSyncRef,
  lineHere,
  linesInGit,
  madeLines,
  newLine,
} from '../branches/lines.js';
import type { Git } from '../git/git.js';
import { type Settings, storedSettings } from '../records/settings.js';
import { Ledger } from '../store/ledger.js';
import type { Project } from './project.js';
import { readConfig, writtenKeys } from './user-config.js';

/** The config's branch, else the one that tasks last started from, else the one checked out now. */
async function chooseBase(
  git: Git,
  config: Config,
  lines: Line[],
  pinned?: string,
): Promise<string> {
  if (config.baseBranch) {
    if (await git.tipOf(config.baseBranch)) return config.baseBranch;
    throw configError(
      `base_branch is ${config.baseBranch}, but there is no such branch. Mend .liza/config.yaml.`,
    );
  }
  if (pinned && (await git.tipOf(pinned))) return pinned;

  const current = await git.currentBranch();
  if (current && !(await git.tipOf(current))) {
    throw new LizaError(
      'project_root',
      'This repository has no commits yet. Make one first: git add -A && git commit -m "Start"',
    );
  }
  if (current && !lines.some(({ branch }) => branch === current)) return current;
  throw new LizaError(
    'project_root',
    current
      ? `You are on ${current}, where Liza collects its work. Switch to the branch that tasks ` +
          'should start from.'
      : 'HEAD is detached. Switch to the branch that tasks should start from, or set ' +
          'base_branch in .liza/config.yaml.',
  );
}

/** These tasks hold commits of the line that they began on, and would carry them into another. */
const begunTasks = (project: Project): string[] =>
  new Ledger(project)
    .openTasks()
    .filter((task) => !task.delivery && !task.agenda && !isUnclaimed(task) && !isTerminal(task))
    .map(({ id }) => id);

/** Without the settings, the ledger still knows which branch the tasks collect on. */
async function lastLine(project: Project, git: Git): Promise<Line | undefined> {
  const branch = new Ledger(project).record()?.limits.integrationBranch;
  return branch ? (await linesInGit(git)).find((line) => line.branch === branch) : undefined;
}

async function strandedError(git: Git, line: Line, tasks: string[]): Promise<LizaError> {
  const last = await git.commitOf(lastSyncRef(line));
  const mend = (await git.tipOf(line.base))
    ? `Set base_branch back to ${line.base} until they have ended`
    : `That branch is gone. Put it back with git branch ${shellWord(line.base)} ${shortHash(last ?? 'HEAD')}`;
  return configError(
    `Work has begun from ${line.base} on ${listSome(tasks)}. ${mend}, or liza cancel-task them.`,
  );
}

/** The line that tasks start from under this config, and all lines with it. It changes nothing. */
export async function chooseLine(
  { project, git }: { project: Project; git: Git },
  config: Config,
  stored?: Settings,
): Promise<{ line: Line; lines: Line[] }> {
  const lines = await madeLines(git, stored);
  const pinned = stored ? await activeLine(git, stored) : await lastLine(project, git);
  const base = await chooseBase(git, config, lines, pinned?.base);
  const name = config.integrationBranch;
  const own = lines.find((line) => line.base === base && [line.name, line.branch].includes(name));

  const left = lines.find((line) => line.branch === pinned?.branch && line.base !== base);
  const begun = left ? begunTasks(project) : [];
  if (left && begun.length) {
    // Their base was merged into this one and deleted, so they bring nothing that it lacks.
    const isHeir =
      !own && !(await git.tipOf(left.base)) && (await holdsBaseOf(git, left, `refs/heads/${base}`));
    if (!isHeir) throw await strandedError(git, left, begun);
    const line = withBase(left, base);
    return { line, lines: lines.map((other) => (other === left ? line : other)) };
  }
  if (own) return { line: own, lines };

  const isChosen =
    name !== DEFAULT_INTEGRATION_BRANCH ||
    (await writtenKeys(project.root)).includes('integration_branch');
  if (isChosen && branchesCollide(base, name)) {
    throw configError(
      `Git cannot hold both your branch ${base} and Liza's ${name}. ` +
        'Set another integration_branch in .liza/config.yaml.',
    );
  }
  const line = await newLine(git, { base, name, isChosen }, lines);
  return { line, lines: [...lines, line] };
}

/** For a command that only reads. In a clone, where Liza has made no branch, the config's name. */
export async function integrationBranchHere(project: Project, git: Git): Promise<string> {
  const line = await lineHere(git, await storedSettings(project));
  return line?.branch ?? (await readConfig(project.root)).integrationBranch;
}
