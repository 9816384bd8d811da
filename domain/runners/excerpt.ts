const PASSING =
  /^\s*(ok \d+\b|[✔✓√]\s|--- (PASS|SKIP):|=== (RUN|PAUSE|CONT|NAME)\s|# Subtest:|PASS\s|1\.\.\d+$)|^test .* \.\.\. (ok|ignored)$|\sPASSED(\s+\[ *\d+%\])?$|^ok\s+\S+\s+([\d.]+s|\(cached\))/;
const FAILING =
  /^\s*(not ok\b|[✖✗✘×●]\s|--- FAIL|FAIL(ED)?\b|E {3}|_{3,} .* _{3,}$|---- .* ----$|\d+\) |\[ERROR\]|error(\[\w+\])?:|panic:|Traceback|\w*Error\b)/;
const RUNTIME_FRAME = /^\s+at (.* \()?node:/;
const LINES_OF_A_FAILURE = 30;
const LONGEST_LINE = 500;

/** Without the tests that passed, and without what TAP says under each of them. */
function withoutPasses(lines: string[]): string[] {
  let state: 'other' | 'passed' | 'its-details' = 'other';
  return lines.filter((line) => {
    if (state === 'its-details' && !FAILING.test(line)) {
      if (line.trim() === '...') state = 'other';
      return false;
    }
    state = PASSING.test(line)
      ? 'passed'
      : state === 'passed' && line.trim() === '---'
        ? 'its-details'
        : 'other';
    return state === 'other';
  });
}

function firstOf(lines: string[], length: number): string[] {
  let room = length;
  const count = lines.findIndex((line) => (room -= line.length + 1) < 0);
  return count < 0 ? lines : lines.slice(0, count);
}

/** About `length` characters of a failed command's output: its failures, then its summary. */
export function failureExcerpt(output: string, length: number): string {
  const lines = withoutPasses(output.trimEnd().split('\n')).filter(
    (line) => !RUNTIME_FRAME.test(line),
  );
  if (firstOf(lines, length).length === lines.length) return lines.join('\n');
  const short = lines.map((line) =>
    line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line,
  );
  let since = Infinity;
  const end = firstOf(short.toReversed(), length / 3).reverse();
  const before = short.slice(0, short.length - end.length);
  const failures = before.filter(
    (line) => (since = FAILING.test(line) ? 0 : since + 1) < LINES_OF_A_FAILURE,
  );
  // A compiler puts its first error at the start.
  return [...firstOf(failures.length ? failures : before, (2 * length) / 3), '…', ...end].join(
    '\n',
  );
}
