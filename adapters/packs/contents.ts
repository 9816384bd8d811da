import { createHash } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, readlink, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { LizaError, validationError } from '../../domain/engine/errors.js';
import { staysInside } from '../../domain/input/pack-source.js';
import { quoted } from '../../domain/wording.js';
import { foldersAbove } from '../system/paths.js';

interface PackFile {
  bytes: Buffer;
  isExecutable: boolean;
}

/** By path within the pack. */
export type PackFiles = Map<string, PackFile>;

export const MOST_BYTES = 10 * 1024 * 1024;
const MOST_FILES = 1000;
const LEFT_OUT = ['.git', 'node_modules', '__pycache__', '.ds_store'];

export const packFault = (message: string): LizaError => validationError(message);

export const tooLarge = (): LizaError =>
  packFault(`It holds over 10 MB or ${MOST_FILES} files. Give the pack a folder of its own.`);

export const notAFile = (path: string): LizaError =>
  packFault(`${quoted(path)} is not a plain file. Take it out of the pack.`);

export const isLeftOut = (path: string): boolean =>
  path.split('/').some((part) => LEFT_OUT.includes(part.toLowerCase()));

/** Gathers a pack in memory. Every source goes through it, and so meets the same limits. */
export class Contents {
  private readonly files: PackFiles = new Map();
  private readonly links = new Map<string, string>();
  private readonly taken = new Set<string>();
  private bytes = 0;

  /** Comes before a file is read, so that a huge one never is. */
  admit(path: string, size: number): void {
    if (!staysInside(path)) throw packFault(`${quoted(path)} is no path inside it. Rename that.`);
    if (this.taken.has(folded(path))) throw twice(path);
    this.taken.add(folded(path));
    this.count(size);
  }

  addFile(path: string, bytes: Buffer, mode: number): void {
    this.files.set(path, { bytes, isExecutable: (mode & 0o100) !== 0 });
  }

  addLink(path: string, target: string): void {
    this.links.set(path, target);
  }

  /** A link becomes a copy of its file, so the stored pack holds none. */
  finish(): PackFiles {
    const all = new Map(this.files);
    for (const [path, target] of this.links) {
      const file = !target.startsWith('/') && this.files.get(posix.join(path, '..', target));
      if (!file) {
        throw packFault(
          `${quoted(path)} is a link to ${quoted(target)}, which is no file of the pack. Put a copy in its place.`,
        );
      }
      this.count(file.bytes.length);
      all.set(path, file);
    }
    const both = [...all.keys()].flatMap(foldersAbove).find((it) => this.taken.has(folded(it)));
    if (both) throw twice(both);
    return all;
  }

  private count(size: number): void {
    this.bytes += size;
    if (this.bytes > MOST_BYTES || this.taken.size > MOST_FILES) throw tooLarge();
  }
}

// As the disks of macOS compare names.
const folded = (path: string): string => path.normalize().toLowerCase();

const twice = (path: string): LizaError =>
  packFault(`It holds ${quoted(path)} twice, or in two letter cases. Rename one.`);

export async function filesInFolder(root: string): Promise<PackFiles> {
  const contents = new Contents();
  async function gather(folder: string): Promise<void> {
    for (const name of await readdir(join(root, folder))) {
      if (isLeftOut(name)) continue;
      const [path, full] = [posix.join(folder, name), join(root, folder, name)];
      const stats = await lstat(full);
      if (stats.isDirectory()) {
        await gather(path);
        continue;
      }
      contents.admit(path, stats.size);
      if (stats.isSymbolicLink()) contents.addLink(path, await readlink(full));
      else if (stats.isFile()) contents.addFile(path, await readFile(full), stats.mode);
      else throw notAFile(path);
    }
  }
  await gather('');
  return contents.finish();
}

export async function writeFiles(folder: string, files: PackFiles): Promise<void> {
  for (const [path, { bytes, isExecutable }] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes, { flag: 'wx', mode: isExecutable ? 0o555 : 0o444 });
  }
}

/** Configs hold this digest, so what goes into it can never change. */
export function digestOf(files: PackFiles): string {
  const hash = createHash('sha256');
  for (const [path, { bytes, isExecutable }] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
    hash.update(`${path}\0${isExecutable ? 'x' : '-'}${bytes.length}\0`).update(bytes);
  }
  return `sha256:${hash.digest('hex')}`;
}
