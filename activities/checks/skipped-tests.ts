// How many tests a run left out, from what the usual runners print.

const TOTALS = [
  // pytest, Jest, Vitest, Mocha, RSpec
  /\b(\d+) (?:skipped|pending)\b/g,
  // node:test, unittest, Maven, .NET
  /(?:^(?:#|ℹ) skipped |\bskipped=|\bSkipped: +)(\d+)/gm,
];
/** Go and TAP give no total. */
const ONE_TEST = /^\s*(--- SKIP: |ok \d+.* # SKIP\b)/gim;
const GO_TEST = /\bgo test\b/;

/** Only for comparing runs of one command, since some runners give a figure twice. */
export const skippedIn = (output: string): number =>
  TOTALS.flatMap((total) => [...output.matchAll(total)]).reduce(
    (sum, [, count]) => sum + Number(count),
    output.match(ONE_TEST)?.length ?? 0,
  );

/** The command as it must be run to tell of its skipped tests. */
export const tellingOfSkips = (run: string): string =>
  / -v\b/.test(run) ? run : run.replace(GO_TEST, '$& -v');
