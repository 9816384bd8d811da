/** A base branch, and the branch of Liza's on which the approved work for it collects. */
export interface Line {
  base: string;
  branch: string;
  /** The `integration_branch` under which it began. `branch` differs if that name was taken. */
  name: string;
  /** What the base was called when the line began, if it has been renamed since. */
  firstBase?: string;
  /** The branch was there before, and came with an imported board. */
  isImported?: boolean;
}

export const DEFAULT_INTEGRATION_BRANCH = 'integration';

const LONGEST_SUFFIX = 80;

/** The names that a new line may have, the best first. */
export function* branchNames(name: string, base: string): Generator<string, never> {
  yield name;
  const suffix = base.replace(/[^\p{L}\p{N}_]+/gu, '-').slice(0, LONGEST_SUFFIX);
  // With a slash, every one of them could lie under a branch that is in the way.
  const stem = `${name.replaceAll('/', '-')}-${suffix}`;
  yield stem;
  for (let number = 2; ; number += 1) yield `${stem}-${number}`;
}

export const withBase = (line: Line, base: string): Line =>
  base === line.base ? line : { ...line, base, firstBase: line.firstBase ?? line.base };
