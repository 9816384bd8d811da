import { branchesCollide } from '../../domain/input/branch-name.js';
import { branchNames, withBase, type Line } from '../../domain/lines.js';
import { sha256 } from '../store/texts.js';
import type { Git } from '../git/git.js';
import type { Settings } from '../records/settings.js';
import type { RepoContext } from '../project/repo-context.js';
import { branchState } from './integration.js';

/** The base branch's commit at the last sync. Either name may hold slashes, hence the digest. */
export const lastSyncRef = ({ branch, base, firstBase = base }: Line): string =>
  `refs/liza/synced/${sha256(`${branch} ${firstBase}`).slice(0, 16)}`;

/** The line that collects on `branch`. By default, the one that tasks now start from. */
export const lineOf = (settings: Settings, branch = settings.config.integrationBranch): Line =>
  settings.lines?.find((line) => line.branch === branch) ?? {
    branch,
    name: branch,
    base: settings.baseBranch,
  };

const isLizas = async (git: Git, branch: string): Promise<boolean> =>
  Boolean((await branchState({ git }, branch)).recorded);

/** A branch takes its reflog along, so this also follows several renames in a row. */
async function presentName(git: Git, branch: string): Promise<string> {
  if (await git.tipOf(branch)) return branch;
  const search = ['-F', `--grep-reflog=Branch: renamed refs/heads/${branch} to `];
  const entry = await git.lookUp(['log', '-g', '-1', '--branches', '--format=%gD', ...search]);
  return entry?.replace(/^refs\/heads\/|@\{.*$/g, '') || branch;
}

/** The line that tasks start from, whether or not its branch has been made yet. */
export async function activeLine(git: Git, settings: Settings): Promise<Line> {
  const line = lineOf(settings);
  return withBase(line, await presentName(git, line.base));
}

/** The lines whose branches Liza has made, oldest first, with their bases as they are called now. */
export async function madeLines(git: Git, settings?: Settings): Promise<Line[]> {
  const lines = [];
  for (const line of settings ? (settings.lines ?? [lineOf(settings)]) : []) {
    if (line.isImported || (await isLizas(git, line.branch)))
      lines.push(withBase(line, await presentName(git, line.base)));
  }
  return lines;
}

/** Whether work from the line can go onto `commit` with nothing of the line's base in tow. */
export async function holdsBaseOf(git: Git, line: Line, commit: string): Promise<boolean> {
  for (const base of [lastSyncRef(line), `refs/heads/${line.base}`])
    if (await git.isAncestor(base, commit)) return true;
  return false;
}

/** The line that a person in this checkout means: their branch's own, or else the last in use. */
export async function lineHere(git: Git, settings?: Settings): Promise<Line | undefined> {
  const lines = settings ? await madeLines(git, settings) : await linesInGit(git);
  const current = await git.currentBranch();
  const own = lines.filter(({ base, branch }) => current === base || current === branch);
  const isActive = ({ branch }: Line): boolean => branch === settings?.config.integrationBranch;
  return own.find(isActive) ?? own.at(-1) ?? lines.find(isActive) ?? lines.at(-1);
}

async function branchesIn(git: Git, folder: string, depth: number): Promise<string[]> {
  const format = `--format=%(refname:strip=${depth})`;
  return (await git.run(['for-each-ref', format, folder])).split('\n').filter(Boolean);
}

/** For settings that were lost: the ref of each last sync is named after its line. */
export async function linesInGit(git: Git): Promise<Line[]> {
  const synced = new Set(await branchesIn(git, 'refs/liza/synced', 0));
  const bases = synced.size ? await branchesIn(git, 'refs/heads', 2) : [];
  return (await branchesIn(git, 'refs/liza/integration', 3))
    .flatMap((branch) => bases.map((base) => ({ base, branch, name: branch })))
    .filter((line) => synced.has(lastSyncRef(line)));
}

/**
 * A line for a base that has none, under a name that nobody uses here or on a remote. A name that
 * the person chose is kept if they have such a branch, and the first sync then asks for it.
 */
export async function newLine(
  git: Git,
  wanted: Pick<Line, 'base' | 'name'> & { isChosen: boolean },
  others: Line[],
): Promise<Line> {
  const { base, name, isChosen } = wanted;
  const local = await branchesIn(git, 'refs/heads', 2);
  const taken = [...local, ...(await branchesIn(git, 'refs/remotes', 3))];
  const names = branchNames(name, base);
  for (;;) {
    const line = { base, name, branch: names.next().value };
    const { branch } = line;
    if (others.some((other) => branchesCollide(other.branch, branch))) continue;
    // Git alone still knows a line that the settings have lost.
    if (await git.commitOf(lastSyncRef(line))) return line;
    if (await isLizas(git, branch)) continue;
    if (isChosen && branch === name && local.includes(name)) return line;
    if (!taken.some((other) => branchesCollide(other, branch))) return line;
  }
}

/** Settings that go on with an imported board's own branch, if that holds any of its `merges`. */
export async function withImportedLine(
  git: Git,
  settings: Settings,
  { branch, merges }: { branch: string; merges: string[] },
): Promise<Settings | undefined> {
  const unmade = lineOf(settings);
  if (branch === unmade.base || (await isLizas(git, unmade.branch)) || (await isLizas(git, branch)))
    return undefined;
  for (const merge of merges) {
    const commit = await git.commitOf(merge);
    if (!commit || !(await git.isAncestor(commit, `refs/heads/${branch}`))) continue;
    const others = settings.lines?.filter((line) => line !== unmade) ?? [];
    const lines = [...others, { ...unmade, branch, isImported: true }];
    return { ...settings, lines, config: { ...settings.config, integrationBranch: branch } };
  }
  return undefined;
}

export const syncedRef = ({ settings }: RepoContext, branch: string): string =>
  lastSyncRef(lineOf(settings, branch));
