import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listsPackages, mergeLockfile, type Sides } from '../../domain/lockfile-merge.js';
import { keepsAllTests } from '../../domain/proof/joined-tests.js';
import { languageOf } from '../../domain/proof/syntax.js';
import { isNamedAsTest } from '../../domain/test-names.js';
import { mergeWithStages, type TreeMerge } from './commits.js';
import type { Git } from './git.js';

const LOG_FILE =
  /(^|\/)(change_?log|changes|history|news|release[_-]?notes|authors|contributors)(\.(md|markdown|rst|txt|adoc))?$/i;
const BYTES = { keepNewline: true, encoding: 'latin1' } as const;

/** Whether every line of `before` is still there, in its order. */
function onlyGrew(before: string, after: string): boolean {
  const lines = after.split(/\r?\n/);
  let from = 0;
  return before
    .trimEnd()
    .split(/\r?\n/)
    .every((line) => !line || (from = lines.indexOf(line, from) + 1) > 0);
}

/** The new lines of both sides. Undefined if either did more than add. */
async function union(
  git: Git,
  [base, ours, theirs]: Sides<string>,
  scratch: string,
  flags: string[] = [],
): Promise<string | undefined> {
  if (!onlyGrew(base, ours) || !onlyGrew(base, theirs)) return undefined;
  const files = Object.entries({ ours, base, theirs }).map(([name, text]) => ({
    file: join(scratch, name),
    text,
  }));
  for (const { file, text } of files) await writeFile(file, text, 'latin1');
  return git.run(
    ['merge-file', '-p', '--union', ...flags, ...files.map(({ file }) => file)],
    BYTES,
  );
}

const holdsTests = (path: string): boolean => isNamedAsTest(path) && Boolean(languageOf(path));

async function mergeText(
  git: Git,
  path: string,
  sides: Sides<string>,
  scratch: string,
): Promise<string | undefined> {
  if (LOG_FILE.test(path)) return union(git, sides, scratch);
  const language = languageOf(path);
  if (!language) return mergeLockfile(path, sides);
  // In its other styles git writes only once the lines that both add, such as a closing brace.
  const joined = await union(git, sides, scratch, ['--diff3']);
  return joined && keepsAllTests(sides, joined, language) ? joined : undefined;
}

/** The index entry that resolves a conflict, if it is mechanical. */
async function resolutionOf(
  git: Git,
  path: string,
  stages: string[],
  scratch: string,
): Promise<string | undefined> {
  const entries = stages
    .filter((entry) => entry.endsWith(`\t${path}`))
    .map((entry) => entry.split(' '));
  if (entries.length !== 3 || entries.some(([mode]) => mode !== '100644')) return undefined;
  const texts = await Promise.all(
    entries.map(([, id = '']) => git.run(['cat-file', 'blob', id], BYTES)),
  );
  const [base = '', ours = '', theirs = ''] = texts;
  if (texts.join().includes('\0')) return undefined;
  const merged = await mergeText(git, path, [base, ours, theirs], scratch);
  if (merged === undefined) return undefined;
  const id = await git.run(['hash-object', '-w', '--stdin'], {
    input: Buffer.from(merged, 'latin1'),
  });
  return `100644 ${id}\t${path}\0`;
}

/** Merges a task's work as git would. Where the only conflicts are between separate entries of changelogs and lockfiles, or new tests, all are kept. */
export async function mergeWork(git: Git, onto: string, commit: string): Promise<TreeMerge> {
  const { tree, conflicts, stages } = await mergeWithStages(git, onto, commit);
  if (
    !conflicts.length ||
    !conflicts.every((path) => LOG_FILE.test(path) || listsPackages(path) || holdsTests(path))
  )
    return { tree, conflicts };
  const scratch = await mkdtemp(join(tmpdir(), 'liza-merge-'));
  try {
    const entries: (string | undefined)[] = [];
    for (const path of conflicts) entries.push(await resolutionOf(git, path, stages, scratch));
    if (!entries.every(Boolean)) return { tree, conflicts };
    const indexed = git.withIndex(join(scratch, 'index'));
    await indexed.run(['read-tree', '--no-sparse-checkout', tree]);
    await indexed.run(['update-index', '-z', '--index-info'], { input: entries.join('') });
    return { tree: await indexed.run(['write-tree']), conflicts: [] };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
