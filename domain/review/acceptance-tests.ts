import { posix } from 'node:path';
import type { FailedTest } from '../runners/reports.js';
import { failedToBuild } from '../strength/mutants.js';

/** By path. */
export type TestFiles = Record<string, string>;

/** Gives the tester's files, and its Go tests, names that the doer's cannot have. */
export function apartFrom(files: TestFiles, taken: string[]): TestFiles {
  const entries = Object.entries(files).map(([path, text]): [string, string] => {
    const name = posix.basename(path).replace(/^(test[_-])?/, '$1acceptance_');
    const own = taken.includes(path) ? posix.join(posix.dirname(path), name) : path;
    return [
      own,
      path.endsWith('_test.go')
        ? text.replace(/^func Test(?!Acceptance|Main\()/gm, 'func TestAcceptance')
        : text,
    ];
  });
  return Object.fromEntries(entries);
}

const NOT_THERE =
  /Cannot find (module|package)|Failed to (load|resolve) (url|import)|does not provide an export|is not a (function|constructor)|\b(Import|ModuleNotFound)Error\b|has no attribute|unexpected keyword argument|positional argument|cannot find symbol/;

/** Whether a test failed for calling what the code does not have. A file that did not load fails under its own name. */
export const lacksInterface = ({ name, message }: FailedTest, files: TestFiles): boolean =>
  NOT_THERE.test(message) ||
  failedToBuild(message) ||
  Object.keys(files).some((path) => name.endsWith(path));

const MESSAGE_LINES = 25;

/** A failure without the test's source, which pytest quotes, and without stack frames. */
export function messageOf({ message }: FailedTest): string {
  const lines = message.split('\n');
  const marked = lines.filter((line) => /^E {2,}/.test(line));
  const [beforeStack = ''] = (marked.length ? marked : lines).join('\n').split(/^stack: /m);
  return beforeStack
    .split('\n')
    .filter(
      (line) =>
        line.trim() &&
        !/^\s*(at |duration_ms:|location:|failureType:|=== |note: run with)/.test(line),
    )
    .slice(0, MESSAGE_LINES)
    .map((line) => line.slice(0, 300))
    .join('\n');
}
