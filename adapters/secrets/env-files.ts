import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '../git/git.js';
import { listFolder } from '../system/files.js';
import { readUserFile } from '../system/user-file.js';
import type { Variable } from './known-values.js';

interface EnvFile {
  name: string;
  /** Differs once the file has changed. */
  version: string;
}

const ENV_FILE = /^\.env(\..+|rc)$|\.env$/i;
const LARGEST_BYTES = 1024 * 1024;
const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(?:"((?:\\[^]|[^"\\])*)"|'([^']*)'|`([^`]*)`|(.*))/gm;

/** Plain files only: some password managers serve `.env` as a pipe, and reading that would wait. */
export async function envFilesIn(root: string): Promise<EnvFile[]> {
  const files: EnvFile[] = [];
  for (const name of (await listFolder(root)).filter((one) => ENV_FILE.test(one)).sort()) {
    const stats = await stat(join(root, name)).catch(() => undefined);
    if (stats?.isFile() && stats.size <= LARGEST_BYTES) {
      files.push({ name, version: `${stats.ino} ${stats.size} ${stats.ctimeMs}` });
    }
  }
  return files;
}

/** Programs disagree on escapes and comments, so a value is given in each reading. */
const variablesIn = (text: string): Variable[] =>
  [...text.matchAll(ASSIGNMENT)].flatMap(([, name = '', double, single, backtick, bare]) => {
    const readings = [
      double,
      double?.replace(/\\([n"\\$])/g, (_, sign: string) => (sign === 'n' ? '\n' : sign)),
      single ?? backtick,
      bare?.split(/\s#/)[0],
      bare?.split('#')[0],
    ];
    return readings.flatMap((value): Variable[] => (value ? [[name, value]] : []));
  });

/** A tracked file, such as `.env.example`, holds nothing that is still secret. */
export async function untrackedVariables(root: string, files: EnvFile[]): Promise<Variable[]> {
  if (!files.length) return [];
  const paths = files.map(({ name }) => `:(literal)${name}`);
  const tracked = (await new Git(root).lookUp(['ls-files', '-z', '--', ...paths]))?.split('\0');
  const texts = files
    .filter(({ name }) => !tracked?.includes(name))
    .map(({ name }) => join(root, name))
    // A file that is badly encoded or unreadable must not stop every text from being stored.
    .map((path) => readUserFile(path).catch(() => readFile(path, 'utf8').catch(() => '')));
  return (await Promise.all(texts)).flatMap((text) => variablesIn(text ?? ''));
}
