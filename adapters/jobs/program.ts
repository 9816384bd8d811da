import { accessSync, closeSync, constants, existsSync, openSync } from 'node:fs';
import { readSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** A fault that trying again will not mend. The message names the cause, then the fix. */
export class CannotStart extends Error {}

const DEFAULT_PATH = '/usr/bin:/bin';

function isUsable(path: string, kind: 'isFile' | 'isDirectory'): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path)[kind]();
  } catch {
    return false;
  }
}

function locate(name: string, cwd: string, path: string, role = ''): string {
  const isBare = !name.includes('/');
  const folders = isBare ? path.split(delimiter) : [''];
  const candidates = folders.map((folder) => resolve(cwd, folder, name));
  const program = candidates.find((candidate) => isUsable(candidate, 'isFile'));
  if (program) return program;
  const unusable = candidates.find((candidate) => existsSync(candidate));
  throw new CannotStart(
    unusable
      ? `${unusable}${role} is not an executable file. Run chmod +x on it, or name another program.`
      : `The program ${JSON.stringify(name)}${role} was not found${isBare ? ' on PATH' : ''}. ` +
          'Install it, or correct its path.',
  );
}

function firstLine(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const bytes = Buffer.alloc(256);
    return bytes.toString('utf8', 0, readSync(file, bytes)).split('\n')[0] ?? '';
  } catch {
    // A binary may be executable without being readable.
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The program's full path. Left to the shell, these faults would look like exit 126 or 127. */
export function findProgram(name: string | undefined, cwd: string, path = DEFAULT_PATH): string {
  if (!name) throw new CannotStart('The command is empty. Name a program to run.');
  if (!isUsable(cwd, 'isDirectory')) {
    throw new CannotStart(
      `The working folder ${cwd} is missing or cannot be entered. Create it, or correct its path.`,
    );
  }
  const program = locate(name, cwd, path);
  const line = firstLine(program);
  const [, interpreter, argument] = /^#![ \t]*([^ \t]+)[ \t]*([^ \t]*)/.exec(line) ?? [];
  if (!interpreter) return program;
  const viaEnv = interpreter.endsWith('/env') && /^\w[^=]*$/.test(argument ?? '') && argument;
  if ((viaEnv || interpreter).endsWith('\r')) {
    throw new CannotStart(`${program} has Windows line endings. Save it with LF line endings.`);
  }
  for (const needed of viaEnv ? [interpreter, viaEnv] : [interpreter]) {
    locate(needed, cwd, path, `, which ${program} needs,`);
  }
  return program;
}
