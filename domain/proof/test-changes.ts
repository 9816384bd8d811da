import type { Assertion, Outline, Routine } from './outline.js';
import { claimsOf, counterpartsIn, pair, routinesOf, type TestVersions } from './counterparts.js';
import { respelled } from './respellings.js';

/** What only the rest of a change can tell. */
interface ChangeFacts {
  /** Whether a new test is of use with no assertion. */
  isCrashTest: (test: Routine) => boolean;
  renamed: Map<string, string>;
}

// Runners call these by themselves.
const HOOK = /set_?up|tear_?down|before|after|main|init|drop|^pytest_|^__/i;

function newMarks(now: Routine, old?: Routine): string[] {
  const marks = now.marks.filter(({ isOrdinary }) => old ?? !isOrdinary);
  const kept = new Set(pair(old?.marks ?? [], marks, [({ text }) => text]).values());
  return [...new Set(marks.filter((mark) => !kept.has(mark)).map(({ text }) => text))];
}

/** Those that a later one of the same name follows. */
function shadowedIn({ routines }: Outline): Routine[] {
  const last = new Map(routines.map((one) => [one.fullName, one]));
  return routines.filter((one) => one.claims.length && last.get(one.fullName) !== one);
}

/** A helper in a file of tests that nothing called, so that it never ran. */
const wasUnused = (helper: Routine, files: TestVersions[]): boolean =>
  !helper.marks.length &&
  !HOOK.test(helper.name) &&
  files.some(
    ({ before: { routines } }) =>
      routines.includes(helper) && routines.some(({ isTest }) => isTest),
  ) &&
  !routinesOf(files, 'before').some((one) => one !== helper && one.body.includes(helper.name));

/** By file, each way in which its tests now claim less than they did. */
export function weakenings(
  files: TestVersions[],
  family: (path: string) => string,
  quote: (text: string) => string,
  { isCrashTest = (): boolean => false, renamed = new Map() }: Partial<ChangeFacts> = {},
): { notes: Map<string, string[]>; hasMoves: boolean } {
  const label = ({ isTest, name }: Routine): string =>
    `${isTest ? 'test' : 'helper'} ${quote(name)}`;
  const notes = new Map(files.map(({ path }): [string, string[]] => [path, []]));
  const { here, successors, kept } = counterpartsIn(files, family, renamed);
  const note = (item: Routine | Assertion, text: string): void =>
    void notes.get(here(item))?.push(text);
  const livesOn = (old: Assertion): boolean => {
    const now = kept.get(old);
    return now !== undefined && respelled(now.guards, renamed) === respelled(old.guards, renamed);
  };

  const keptClaims = new Set(kept.values());
  const predecessors = new Map([...successors].map(([old, now]) => [now, old]));
  const told = new Set<Assertion>();
  for (const old of routinesOf(files, 'before')) {
    if (!old.isTest || successors.has(old) || !(old.body || old.canFail || old.claims.length))
      continue;
    // Renamed and added to, or split in two.
    if (old.claims.length && old.claims.every(livesOn)) continue;
    note(old, `The ${label(old)} is gone, or no longer one that the runner finds.`);
    for (const one of old.claims) told.add(one);
  }
  // A helper that has become a test is now run by the runner itself.
  const newTests = routinesOf(files, 'after').filter((one) => one.isTest && !predecessors.has(one));
  for (const old of routinesOf(files, 'before')) {
    if (old.isTest || successors.has(old)) continue;
    if (
      wasUnused(old, files) ||
      newTests.some((now) => here(now) === here(old) && now.body === old.body)
    )
      for (const one of old.claims) told.add(one);
  }
  for (const old of claimsOf(files, 'before')) {
    const now = kept.get(old);
    if (told.has(old) || livesOn(old)) continue;
    const what = `The ${old.kind} ${quote(old.written)} (line ${old.line})`;
    const fate = now
      ? `is now under another condition, loop, handler or function, at line ${now.line}`
      : 'was removed or changed';
    note(old, `${what} ${fate}.`);
  }
  /** Those that every routine had whose claims it has taken over, such as their file's build tag. */
  const inheritedMarks = ({ claims, marks }: Routine): Routine['marks'] => {
    const earlier = routinesOf(files, 'before').filter((old) =>
      old.claims.some((one) => claims.some((own) => own === kept.get(one))),
    );
    return marks.filter(({ text }) =>
      earlier.every((old) => old.marks.some((it) => it.text === text)),
    );
  };
  for (const { path, before, after } of files) {
    for (const now of after.routines) {
      const inherits = now.isTest && now.claims.some((one) => keptClaims.has(one));
      const old =
        predecessors.get(now) ?? (inherits ? { ...now, marks: inheritedMarks(now) } : undefined);
      const which = (): string => `The ${old ? '' : 'new '}${label(now)} (line ${now.line})`;
      const marks = newMarks(now, old);
      if (marks.length && (old ?? now.isTest))
        note(now, `${which()} gains ${marks.map(quote).join(', ')}.`);
      else if (now.isTest && !old && !now.canFail && !now.marks.length && !isCrashTest(now))
        note(now, `${which()} asserts nothing.`);
    }
    // Only in Python does a second definition silently replace the first.
    const known = new Set(shadowedIn(before).map(({ fullName }) => fullName));
    for (const now of path.endsWith('.py') ? shadowedIn(after) : []) {
      if (!known.has(now.fullName))
        note(now, `The ${label(now)} (line ${now.line}) is replaced by a later one of its name.`);
    }
  }
  return { notes, hasMoves: [...successors].some(([old, now]) => here(old) !== here(now)) };
}
