import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Git } from '../git/git.js';
import { layoutOf } from '../git/layout.js';

export interface Version {
  commit: string;
  path: string;
  /** A submodule has none. */
  blob?: string;
}

const MEGABYTE = 1024 * 1024;
const BATCH_BYTES = 16 * MEGABYTE;
export const LARGEST_READ_MB = 64;
const GITLINK = '160000';
const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:([\da-f]{64})\nsize (\d+)\n\n?$/;

const asLines = (lines: string[]): { input: string } => ({
  input: lines.map((line) => `${line}\n`).join(''),
});

/** The files that each commit adds or changes. For a merge, those that differ from every parent. */
export async function versionsIn(git: Git, commits: string[]): Promise<Version[]> {
  const format = ['-z', '--raw', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];
  const fields = await git.list(
    ['diff-tree', '--stdin', '-r', '-c', '--root', ...format],
    asLines(commits),
  );
  const versions: Version[] = [];
  let commit = '';
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    if (!field.startsWith(':')) {
      commit = field.trim();
      continue;
    }
    // A mode for each parent and the commit, then an id for each, then the status.
    const words = field.split(' ');
    const [mode, id = ''] = [words[(words.length - 3) / 2], words.at(-2)];
    const path = fields[++at] ?? '';
    if (!/^0+$/.test(id)) versions.push({ commit, path, blob: mode === GITLINK ? undefined : id });
  }
  return versions;
}

/** What an LFS pointer stands for, which is sent with it. Any other text is itself. */
async function behindPointer(git: Git, text?: string): Promise<string | undefined> {
  const [, id, size] = LFS_POINTER.exec(text ?? '') ?? [];
  if (!id) return text;
  if (Number(size) > LARGEST_READ_MB * MEGABYTE) return undefined;
  const store = (await git.lookUp(['config', '--type=path', 'lfs.storage'])) ?? 'lfs';
  const folder = resolve((await layoutOf(git)).commonDir, store, 'objects');
  return readFile(join(folder, id.slice(0, 2), id.slice(2, 4), id), 'latin1').catch(() => text);
}

/** Each object with its text, a character to a byte. One too large has none. */
export async function* readObjects(
  git: Git,
  ids: string[],
): AsyncGenerator<{ id: string; text?: string }> {
  const sizes = (await git.run(['cat-file', '--batch-check=%(objectsize)'], asLines(ids)))
    .split('\n')
    .map(Number);
  const batches: { ids: string[]; bytes: number }[] = [];
  for (const [at, id] of ids.entries()) {
    const bytes = sizes[at] ?? 0;
    const last = batches.at(-1);
    if (!(bytes <= LARGEST_READ_MB * MEGABYTE)) {
      yield { id };
    } else if (last && last.bytes + bytes <= BATCH_BYTES) {
      last.ids.push(id);
      last.bytes += bytes;
    } else {
      batches.push({ ids: [id], bytes });
    }
  }
  for (const batch of batches) {
    const divider = randomUUID();
    const output = await git.run(['cat-file', `--batch=${divider}`], {
      ...asLines(batch.ids),
      encoding: 'latin1',
      keepNewline: true,
    });
    const texts = output.split(`${divider}\n`).slice(1);
    for (const [at, id] of batch.ids.entries())
      yield { id, text: await behindPointer(git, texts[at]) };
  }
}

/** Those of these one-line texts that some file of the commit holds. */
export async function heldBy(git: Git, commit: string, texts: string[]): Promise<Set<string>> {
  // On standard input, where no other process can see them.
  const search = ['grep', '--text', '--no-color', '-h', '-o', '-F', '-f', '-', commit, '--', ':/'];
  const { stdout } = await git.attempt(search, asLines(texts));
  return new Set(texts.filter((text) => stdout.includes(text)));
}
