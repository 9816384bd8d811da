import type { FailedTest } from './reports.js';

// What a failed check's output shows with no report.

const COMPLAINT = /\b(errors?|warn(ing)?s?|would reformat)\b|\S:\d+:\d+|^Diff in /i;
const MANAGERS_OWN = /^(npm (error|warn|notice|ERR!)|.?ELIFECYCLE|.?WARN\b)/;
const SUMMARY = /\b\d+ (problems?|errors?|warnings?)\b/;
const NAMES_A_FAILURE = /^\s*(FAIL(ED)?|ERROR|\[ERROR\])\s/;
const NAMES_A_PLACE = /\.\w+["']?(:|, line )\d+|^not ok /;

/** What a linter or compiler complains of. A name leaves out the numbers that any edit moves. */
export const complaintsIn = (output: string): FailedTest[] =>
  output
    .split('\n')
    .filter((line) => COMPLAINT.test(line) && !MANAGERS_OWN.test(line) && !SUMMARY.test(line))
    .map((message) => ({
      name: message.replace(/\d+/g, '0').replace(/\s+/g, ' ').trim(),
      message,
    }));

/** Those of `found` that `known` does not account for. A name that stands twice counts twice. */
export function beyond<T extends { name: string }>(found: T[], known: string[]): T[] {
  const left = new Map<string, number>();
  for (const name of known) left.set(name, (left.get(name) ?? 0) + 1);
  return found.filter(({ name }) => {
    const amount = left.get(name) ?? 0;
    left.set(name, amount - 1);
    return amount <= 0;
  });
}

/** The test files that the failures point to. It is a hint, and no proof. */
export function failingFiles(output: string, testFiles: string[]): string[] {
  const lines = output.split('\n');
  for (const pattern of [NAMES_A_FAILURE, NAMES_A_PLACE]) {
    const paths = [
      ...new Set(
        lines
          .filter((line) => pattern.test(line))
          .join(' ')
          .match(/[\w@./-]+\.\w+/g),
      ),
    ];
    const isNamed = (file: string): boolean =>
      paths.some((path) => `/${path}`.endsWith(`/${file}`) || file.endsWith(`/${path}`));
    const files = testFiles.filter(isNamed);
    if (files.length) return files;
  }
  return [];
}
