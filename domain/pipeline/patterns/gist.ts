import type { Text } from '../../engine/text.js';

const MOST_READ = 20_000;

/** Where mocha, node, jest, pytest and cargo begin to say what failed. */
const FAILURES =
  /^(\d+ failing|✖ failing tests:|Summary of all failing tests|=+ (FAILURES|ERRORS) =+|failures:)$/;

/** Each task adds tests of its own, so those that pass say nothing. Nor does npm's echo. */
const NOISE =
  /^([✔✓√▶>]|ok\b|PASS\b|--- PASS|=== RUN|# Subtest|… \(all of it)|\.\.\. ok$|^[^\p{L}]*$/u;

const BARE_EXIT = /^Check ".*\) exited with status #\.$/;

const normalised = (line: string): string =>
  line
    .replace(/(\.worktrees|-worktrees\/tasks|\btask)\/[\w.-]+/g, '$1/*')
    .replace(/(?<![\w.*])(?:\/[^\s/:'"()]+)+\//g, '')
    .replace(/\b\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-][\d:]+)?/g, '#')
    .replace(/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b(0x[\da-f]+|[\da-f]{7,64})\b/gi, '#')
    .replace(/\b\d+(\.\d+)?( ?(ms|s|m|h)\b)?/g, '#')
    .replace(/\s+/g, ' ');

/** A report's first line, and those that say what failed. */
export function tellingLines(report: string): string[] {
  const [first = '', ...rest] = report
    .slice(0, MOST_READ)
    .split('\n')
    .map((line) => line.trim());
  const start = rest.findIndex((line) => FAILURES.test(line));
  return [first, ...rest.slice(Math.max(start, 0)).filter((line) => !NOISE.test(line))];
}

/** A report, less all that differs between two sightings of one failure. */
export function gistOf(report: string): string {
  const [first = '', ...telling] = tellingLines(report);
  return [normalised(first), ...[...new Set(telling.map(normalised))].sort()].join('\n');
}

/** Equal for reasons that say the same. Undefined for one that says only that a check failed. */
export function signatureOf(reason: Text | undefined, task: string): string | undefined {
  if (!reason) return undefined;
  if (typeof reason !== 'string') return reason.signature ?? reason.ref;
  const id = new RegExp(`(?<![\\w-])${task.replace(/[^\w-]/g, '\\$&')}(?![\\w-])`, 'g');
  // A task called "a" must not take that word out of its reasons.
  const gist = gistOf(task.length > 1 ? reason.replace(id, '*') : reason);
  return BARE_EXIT.test(gist) ? undefined : gist;
}
