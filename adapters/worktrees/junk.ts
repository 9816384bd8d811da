import { basename } from 'node:path';
import type { Git } from '../git/git.js';
import { declaredSubmodules } from '../git/submodules/gitmodules.js';
import { foldersAbove, namePaths } from '../system/paths.js';

interface Work {
  base: string;
  commit: string;
  junkFolders: readonly string[];
  /** The paths that copyUsersFiles gave. No commit may add one, even if a later one deletes it. */
  envFiles?: readonly string[];
}

interface Change {
  path: string;
  oldMode: string;
  mode: string;
  oldBlob: string;
  blob: string;
}

const SYMLINK = '120000';
const GITLINK = '160000';
const LIZAS_OWN = /^\.(worktrees|liza)(\/|$)/i;
const SHARED_SETTINGS = ['.liza/config.yaml', '.liza/pipeline.yaml'];
const MARKER = /^(<{7}|>{7})( |$)/;
// How a merge by Liza ends a conflict, at any conflict-marker-size.
const MARKER_WITH_COMMIT = /^>{7,} [0-9a-f]{40}/;

/** The files that `commit` adds, changes or renames. */
async function changes(git: Git, base: string, commit: string, ...flags: string[]) {
  const diff = ['diff-tree', '-r', '-z', '--diff-filter=d', ...flags];
  const fields = await git.list([...diff, base, commit]);
  const found: Change[] = [];
  for (let at = 0; at < fields.length; at++) {
    const header = fields[at]?.slice(1).split(' ') ?? [];
    const [oldMode = '', mode = '', oldBlob = '', blob = '', status = ''] = header;
    at += status.startsWith('R') ? 2 : 1;
    found.push({ path: fields[at] ?? '', oldMode, mode, oldBlob, blob });
  }
  return found;
}

async function addsMarkers(git: Git, { oldMode, oldBlob, blob }: Change): Promise<boolean> {
  const read = (id: string): Promise<string> => git.run(['cat-file', 'blob', id]);
  const text = await read(blob);
  if (text.includes('\0')) return false;
  const before = new Set(oldMode.startsWith('100') ? (await read(oldBlob)).split(/\r?\n/) : []);
  const showsMarkers = [...before].some((line) => MARKER.test(line));
  return text
    .split(/\r?\n/)
    .filter((line) => !before.has(line))
    .some((line) => MARKER_WITH_COMMIT.test(line) || (!showsMarkers && MARKER.test(line)));
}

async function withConflictMarkers(git: Git, base: string, commit: string): Promise<string[]> {
  // --text, because lockfiles, where conflicts are commonest, are often marked `-diff`.
  const suspects = await changes(git, base, commit, '-M', '--text', '-G^(<<<<<<<|>>>>>>>)');
  const paths = [];
  for (const change of suspects) if (await addsMarkers(git, change)) paths.push(change.path);
  return paths;
}

async function committedEnvFiles(git: Git, { base, commit, envFiles = [] }: Work) {
  const found = [];
  for (const path of envFiles) {
    const history = ['rev-list', '-1', '--full-history', '--no-merges', `${base}..${commit}`];
    const isTracked = await git.lookUp(['rev-parse', '-q', '--verify', `${base}:${path}`]);
    if (!isTracked && (await git.run([...history, '--', `:(literal)${path}`]))) found.push(path);
  }
  return found;
}

/** Why the work from `base` to `commit` must not land, in words for the doer. */
export async function refuseJunk(git: Git, work: Work): Promise<string | undefined> {
  const { commit, junkFolders } = work;
  const base = (await git.lookUp(['merge-base', work.base, commit])) ?? work.base;
  const changed = await changes(git, base, commit);
  const known = new Set(await git.list(['ls-tree', '-r', '-d', '-z', '--name-only', base]));
  const newJunk = ({ path, mode, oldMode }: Change): string[] =>
    [...foldersAbove(path), ...(mode === SYMLINK && oldMode !== SYMLINK ? [path] : [])]
      .filter((folder) => junkFolders.includes(basename(folder)) && !known.has(folder))
      .slice(0, 1);
  const gitlinks = changed.filter(({ mode, oldMode }) => mode === GITLINK && oldMode !== GITLINK);
  const declared = gitlinks.length ? await declaredSubmodules(git, commit) : undefined;

  const faults: [what: string, paths: string[], fix: string][] = [
    [
      'Conflict markers are left in',
      await withConflictMarkers(git, base, commit),
      'Resolve each conflict and remove its markers. Indent any that are meant as an example.',
    ],
    [
      "The user's env files, which may hold secrets, are in your commits:",
      await committedEnvFiles(git, work),
      `Run \`git reset --soft ${base}\` and submit without committing: Liza leaves them out.`,
    ],
    [
      'Dependency folders are committed:',
      [...new Set(changed.flatMap(newJunk))],
      'Take them out with `git rm -r --cached`.',
    ],
    [
      "Liza's own files are committed:",
      changed
        .map(({ path }) => path)
        .filter((path) => LIZAS_OWN.test(path) && !SHARED_SETTINGS.includes(path)),
      'Take them out with `git rm -r`.',
    ],
    [
      'Nested repositories are committed as links that .gitmodules does not list:',
      gitlinks.map(({ path }) => path).filter((path) => !declared?.has(path)),
      'Take them out with `git rm --cached`, and commit their files or a real submodule.',
    ],
  ];
  const found = faults.filter(([, paths]) => paths.length);
  return (
    found.map(([what, paths, fix]) => `${what} ${namePaths(paths)}. ${fix}`).join('\n') || undefined
  );
}
