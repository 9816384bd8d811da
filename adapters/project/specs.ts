import { isAbsolute, join } from 'node:path';
import { splitRef } from '../../domain/spec-ref.js';
import { partOf, wordingOf } from '../../domain/spec-section.js';
import type { Git } from '../git/git.js';
import { sha256 } from '../store/texts.js';
import { readUserFile } from '../system/user-file.js';
import type { RepoContext } from './repo-context.js';

/** Agents see only what is merged, so `text` is there if the integration branch lacks this version. */
export interface CurrentSpec {
  hash: string;
  text?: string;
  /** The file that the section is from. */
  whole?: string;
}

const SPEC_LIMIT_BYTES = 1024 * 1024;
const MOST_CACHED = 500;
const GONE = 'gone';

// What a commit holds never changes, and every evaluation of the pipeline asks again.
const texts = new Map<string, string | undefined>();

const hashOf = (text: string, ref: string): string =>
  sha256(wordingOf(partOf(text, ref))).slice(0, 16);

const isInRepository = (file: string): boolean =>
  !isAbsolute(file) && !/(^|\/)\.\.(\/|$)|\n/.test(file);

/** The files' texts at a commit, by one listing and one read of each version not seen before. */
async function filesAt(git: Git, commit: string, all: string[]): Promise<Map<string, string>> {
  const files = all.filter(isInRepository);
  const found = new Map<string, string>();
  if (!files.length) return found;
  if (texts.size > MOST_CACHED) texts.clear();
  const remembered = async (
    key: string,
    read: () => Promise<string | undefined>,
  ): Promise<string | undefined> => {
    if (!texts.has(key)) texts.set(key, await read());
    return texts.get(key);
  };
  const list = [
    '--literal-pathspecs',
    'ls-tree',
    '-l',
    '-z',
    '--full-tree',
    commit,
    '--',
    ...files,
  ];
  for (const entry of (await remembered(list.join('\0'), () => git.lookUp(list)))?.split('\0') ??
    []) {
    const [, blob, size, file] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(entry) ?? [];
    if (!blob || !file || Number(size) > SPEC_LIMIT_BYTES) continue;
    found.set(file, (await remembered(blob, () => git.documentOf(blob))) ?? '');
  }
  return found;
}

export async function specFileAt(
  git: Git,
  commit: string,
  ref: string,
): Promise<string | undefined> {
  const { file } = splitRef(ref);
  return file ? (await filesAt(git, commit, [file])).get(file) : undefined;
}

export async function specHashAt(
  git: Git,
  commit: string,
  ref: string,
): Promise<string | undefined> {
  const text = await specFileAt(git, commit, ref);
  return text === undefined ? undefined : hashOf(text, ref);
}

export const isThere = (spec?: CurrentSpec): spec is CurrentSpec =>
  Boolean(spec) && spec?.hash !== GONE;

/**
 * Each spec as it now reads: the person's version where they have changed that section, committed
 * or not, and else the integration branch's.
 */
export async function currentSpecs(
  { project, git, settings }: RepoContext,
  refs: Iterable<string>,
): Promise<Map<string, CurrentSpec>> {
  const wanted = [...new Set(refs)]
    .flatMap((ref) => ({ ref, file: splitRef(ref).file ?? '' }))
    .filter(({ file }) => file);
  const specs = new Map<string, CurrentSpec>();
  if (!wanted.length) return specs;
  const files = [...new Set(wanted.map(({ file }) => file))].sort();
  const [base = 'HEAD', integration, current] = await Promise.all([
    git.tipOf(settings.baseBranch),
    git.tipOf(settings.config.integrationBranch),
    git.currentBranch(),
  ]);
  const common = (integration && (await git.lookUp(['merge-base', base, integration]))) || base;
  const [merged, shared] = [
    await filesAt(git, integration ?? base, files),
    await filesAt(git, common, files),
  ];
  const own = await filesAt(git, base, files);
  for (const file of files) {
    if (current !== settings.baseBranch && own.has(file)) continue;
    const path = isAbsolute(file) ? file : join(project.root, file);
    const text = await readUserFile(path, SPEC_LIMIT_BYTES).catch(() => undefined);
    if (text !== undefined) own.set(file, text);
  }

  for (const { ref, file } of wanted) {
    const [mine, before, theirs] = [own, shared, merged].map((version) => {
      const text = version.get(file);
      return text === undefined ? GONE : hashOf(text, ref);
    }) as [string, string, string];
    const text = mine !== before && mine !== theirs ? own.get(file) : undefined;
    specs.set(ref, {
      hash: mine === before ? theirs : mine,
      text: text && partOf(text, ref),
      whole: (mine === before ? merged : own).get(file),
    });
  }
  return specs;
}
