import { existsSync, readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { realPlace, rulesFor, type Rule } from './rules.js';
import { expandPath, type Environment } from './user-places.js';

// Finds the files that a program needs, from where it lies.

type IsWide = (path: string) => boolean;

/** Their links lead to the system's own folders, and are too many to follow for each job. */
const SYSTEM_BIN = /^(\/usr)?\/s?bin$/;
const SIGNS_OF_A_PREFIX = ['lib', 'libexec', 'pyvenv.cfg', 'conda-meta'];
/** A person's own project, which may hold their secrets beside its `bin`. */
const SIGNS_OF_A_PROJECT = ['.git', '.env'];
const SCRIPT = /\.([cm]?[jt]s|sh|bash|py|rb|pl|php|jar)$/;
const PATH_WORD = /(?<=^|[\s=:"'`(])(?:~|\$\{?\w+\}?|(?=\/))(?:\/[^\s:;,&|<>"'`()\\]+)*/g;

const has = (folder: string, names: string[]): boolean =>
  names.some((name) => existsSync(join(folder, name)));

/** The installation that a folder of programs belongs to, if that can be told. */
function prefixOf(folder: string, isWide: IsWide): string | undefined {
  const modules = /^.*?\/node_modules(?=\/|$)/.exec(folder)?.[0];
  if (modules) return modules;
  const prefix = dirname(folder);
  const isPrefix = /^s?bin$/.test(basename(folder)) && has(prefix, SIGNS_OF_A_PREFIX);
  return isPrefix && !has(prefix, SIGNS_OF_A_PROJECT) && !isWide(prefix) ? prefix : undefined;
}

/** A program's own path, which keeps the links to it, and the installation that it lies in. */
export function placesOfProgram(program: string, isWide: IsWide): string[] {
  const folder = dirname(realPlace(program));
  const prefix = prefixOf(folder, isWide);
  if (prefix) return [program, prefix];
  // An unpacked release, or a script with its modules beside it.
  const isPackage = has(folder, ['package.json', 'node_modules', 'lib', '__init__.py']);
  const isOwnFolder = isPackage && !has(folder, SIGNS_OF_A_PROJECT) && !isWide(folder);
  return [program, ...(isOwnFolder ? [folder] : [])];
}

/** A user's own agent may keep its files beside its script. Repositories there stay hidden. */
export function besideScript(script: string, wide: string[]): Rule[] {
  const folder = dirname(realPlace(script));
  const isFit = dirname(folder) !== '/' && !wide.includes(folder);
  if (!isFit) return [];
  const inside = entriesOf(folder).map(({ name }) => join(folder, name));
  const projects = inside.filter((path) => has(path, SIGNS_OF_A_PROJECT));
  return [...rulesFor('read', [folder]), ...rulesFor('hidden', projects)];
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function statsOfFile(path: string): Stats | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

const isFile = (path: string): boolean => statsOfFile(path) !== undefined;

function isProgram(path: string): boolean {
  const stats = statsOfFile(path);
  return stats !== undefined && (SCRIPT.test(path) || (stats.mode & 0o111) !== 0);
}

/** The folders on PATH, and all that the programs in them need. */
export function placesOnPath(env: Environment, isWide: IsWide): string[] {
  const folders = [...new Set(env.PATH?.split(delimiter))].filter(
    (folder) => folder.startsWith('/') && !SYSTEM_BIN.test(folder) && existsSync(folder),
  );
  return folders.flatMap((folder) => [
    ...(isWide(folder) ? [] : [folder, prefixOf(realPlace(folder), isWide) ?? folder]),
    ...entriesOf(folder)
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => join(folder, name))
      .filter(isProgram)
      .flatMap((link) => placesOfProgram(link, isWide)),
  ]);
}

const pathsNamedIn = (text: string, env: Environment): string[] =>
  [...new Set(text.match(PATH_WORD))].flatMap((word) => (word && expandPath(word, env, '/')) || []);

/** The programs and scripts that the user's commands or settings name by their whole path. */
export const programsNamedIn = (text: string, env: Environment): string[] =>
  pathsNamedIn(text, env).filter(isProgram);

/** The programs and scripts of a provider's command. Its second word may be a script of any name. */
export const programsOfCommand = (command: string[], env: Environment): string[] => [
  ...command.filter(
    (word, at) => word.startsWith('/') && (at < 2 ? isFile(word) : isProgram(word)),
  ),
  ...programsNamedIn(command.join('\n'), env),
];

/** All that a provider's command names, such as its own settings. */
export const placesInCommand = (command: string[], env: Environment): string[] => [
  ...command.filter((word) => word.startsWith('/')),
  ...pathsNamedIn(command.join('\n'), env),
];
