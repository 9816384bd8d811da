import { constants, copyFileSync, lstatSync, lutimesSync, readFileSync, rmSync } from 'node:fs';
import { writeFileSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { foldersAbove, foldersHolding } from '../../adapters/system/paths.js';
import { isManifest } from '../../adapters/toolchain/manifests.js';

// Which of a tree's files a set-up depended on. The file system tells: before it runs, each file's
// and folder's time of access is put back to 1970, and to read one moves that forward.

export interface Inputs {
  /** The file system keeps no such times, or set-up read the tree through git. */
  isAll: boolean;
  read: string[];
  listed: string[];
  /** The words in the commands and in what was read. Set-up may have looked for files of those names. */
  named: string[];
  /** The folders in the commands, and the words in the tree's own programs, which can make up a name as they run. */
  coded: string[];
  /** It asked for the slot's number, ports or Compose name. */
  usesSlot: boolean;
  /** The file system clones a file without noting it as read. */
  missesCopies: boolean;
}

export interface InputChange {
  path: string;
  kind: 'added' | 'removed' | 'modified';
  isFolder: boolean;
  isSubmodule: boolean;
}

const LARGEST_SCRIPT_BYTES = 256 * 1024;
/** No tool looks for a file of these kinds by a name of its own choosing, but for its settings. */
const ORDINARY = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|rb|php|cs|md|txt|s?css|html|snap)$/;
const SETTINGS = /(^|\/)(\.[^/]*|[^/]*[.-](config|conf)\.\w+|(build|setup|__init__|server)\.\w+)$/;
/** Nor does any look in these folders for one. */
const PLAIN_FOLDER =
  /(^|\/)(src|tests?|__tests__|spec|fixtures|testdata|docs?|examples|public|assets)\//;
const PROGRAM = /\.([cm]?[jt]s|py|rb|pl|php|(ba|z)?sh|mk|rs|go)$|(^|\/)[^./]+$/;
const THROUGH_GIT = /\bgit\W+(ls-files|ls-tree|show|cat-file|archive|grep|diff)\b/;
const NODE_INSTALL = /\b(npm|pnpm|yarn|bun)\b/;

const statOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });
const wordsIn = (texts: string[]): string[] => [...new Set(texts.join('\n').match(/[\w.@-]+/g))];
const stemOf = (path: string): string => path.replace(/\.[^./]*$/, '');

function forgetAccess(path: string): void {
  const stats = statOf(path);
  if (stats) lutimesSync(path, 0, stats.mtime);
}

/** Whether the file system of `folder` notes a read, and a copy. */
function abilitiesOf(folder: string): { notesReads: boolean; notesCopies: boolean } {
  const [file, copy] = [join(folder, '.liza-probe'), join(folder, '.liza-probe-copy')];
  const notes = (use: () => void): boolean => {
    forgetAccess(file);
    use();
    return statOf(file)?.atimeMs !== 0;
  };
  [file, copy].forEach((it) => rmSync(it, { force: true }));
  writeFileSync(file, 'probe', { flag: 'wx' });
  const notesReads = notes(() => readFileSync(file));
  const notesCopies = notes(() => copyFileSync(file, copy, constants.COPYFILE_FICLONE));
  [file, copy].forEach((it) => rmSync(it));
  return { notesReads, notesCopies };
}

export interface InputWatch {
  /** By the file system's clock. A file whose times were changed since then counts as read. */
  sinceMs: number;
  notesReads: boolean;
  notesCopies: boolean;
}

const foldersOf = (files: string[]): string[] => ['.', ...foldersHolding(files)];

export function watchReads(checkout: string, files: string[]): InputWatch {
  const abilities = abilitiesOf(checkout);
  for (const path of [...files, ...foldersOf(files)]) forgetAccess(join(checkout, path));
  return { sinceMs: statOf(checkout)?.ctimeMs ?? 0, ...abilities };
}

/** The parts of the files that can steer set-up. A manifest's other fields name files too. */
function scriptsAmong(checkout: string, read: string[], isWhole = false): string[] {
  return read.flatMap((path) => {
    const stats = statOf(join(checkout, path));
    if (!stats?.isFile() || stats.size > LARGEST_SCRIPT_BYTES || /lock|\.md$/.test(path)) return [];
    const text = readFileSync(join(checkout, path), 'utf8');
    const isPackage = posix.basename(path) === 'package.json' && !isWhole;
    return isPackage ? (/"scripts"\s*:\s*\{("(\\.|[^"\\])*"|[^"}])*/.exec(text)?.[0] ?? []) : text;
  });
}

/** Call it before anything else opens the checkout. */
export function inputsSince(
  checkout: string,
  files: string[],
  watch: InputWatch,
  commands: string[],
): Inputs {
  const read = files.filter((path) => {
    const stats = statOf(join(checkout, path));
    return stats?.atimeMs !== 0 || stats.ctimeMs > watch.sinceMs;
  });
  // A package manager lists a package's folder, only to look for a few names.
  const isPackageRoot = (folder: string): boolean =>
    commands.every((command) => NODE_INSTALL.test(command)) &&
    read.includes(posix.join(folder, 'package.json')) &&
    !read.some((path) => posix.dirname(path) === folder && /\.[cm]?[jt]sx?$|\.sh$/.test(path));
  const listed = foldersOf(files).filter(
    (folder) => statOf(join(checkout, folder))?.atimeMs !== 0 && !isPackageRoot(folder),
  );
  const programs = read.filter((path) => PROGRAM.test(path) && !/LICEN[CS]E|README/.test(path));
  const text = [...commands, ...scriptsAmong(checkout, read)].join('\n');
  const named = wordsIn(
    programs.length ? [...commands, ...scriptsAmong(checkout, read, true)] : [text],
  );
  const coded = wordsIn([
    ...(commands.join(' ').match(/\S+\//g) ?? []),
    ...scriptsAmong(checkout, programs),
  ]);
  const usesSlot = /LIZA_(SLOT|PORT_)|COMPOSE_PROJECT_NAME|docker.compose/.test(text);
  const isAll = !watch.notesReads || THROUGH_GIT.test(text);
  return { isAll, read, listed, named, coded, usesSlot, missesCopies: !watch.notesCopies };
}

/** Whether set-up could do otherwise on a tree with this change. In doubt, it could. */
export function bearsOn(
  inputs: Inputs,
  { path, kind, isFolder, isSubmodule }: InputChange,
): boolean {
  const { isAll, read, listed, named, coded, missesCopies } = inputs;
  if (isAll || isSubmodule || isManifest(path) || read.includes(path)) return true;
  if (posix.basename(path) === '.gitattributes') return true;
  const isSeen = listed.includes(posix.dirname(path)) || named.includes(posix.basename(path));
  if (isFolder) return kind !== 'modified' && isSeen;
  if (kind === 'modified') return missesCopies && isSeen;
  // The module a.js would be found before a/index.js, and a.ts may be found before a.js.
  const mayShadow = read.some((it) => [stemOf(it), posix.dirname(it)].includes(stemOf(path)));
  const mayBeSought = !PLAIN_FOLDER.test(path) && (!ORDINARY.test(path) || SETTINGS.test(path));
  // As in `test -f "src/$name.js"`, where the file's whole name stands nowhere.
  const [stem = ''] = posix.basename(path).split('.');
  const mayBeComputed =
    named.includes(stem) || foldersAbove(path).some((it) => coded.includes(posix.basename(it)));
  return isSeen || mayShadow || mayBeSought || mayBeComputed;
}
