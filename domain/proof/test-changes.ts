import type { Assertion, Outline, Routine } from './outline.js';
import { passesMore, respelled } from './respellings.js';

/** One file's tests on the base and in the submission. A side without the file is empty. */
interface TestVersions {
  path: string;
  before: Outline;
  after: Outline;
}

/** What only the rest of a change can tell. */
interface ChangeFacts {
  /** Whether a new test is of use with no assertion. */
  isCrashTest: (test: Routine) => boolean;
  renamed: Map<string, string>;
}

// Runners call these by themselves.
const HOOK = /set_?up|tear_?down|before|after|main|init|drop|^pytest_|^__/i;

/** Pairs each of `olds` with one of `news`, by the first of the keys on which they agree. */
function pair<T>(olds: T[], news: T[], keys: ((item: T) => string | undefined)[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const free = new Set(news);
  for (const keyOf of keys) {
    const byKey = new Map<string | undefined, T[]>();
    for (const item of free) {
      const key = keyOf(item);
      if (key !== undefined && !byKey.has(key)) byKey.set(key, []);
      byKey.get(key)?.push(item);
    }
    for (const old of olds) {
      const match = pairs.has(old) ? undefined : byKey.get(keyOf(old))?.shift();
      if (!match) continue;
      pairs.set(old, match);
      free.delete(match);
    }
  }
  return pairs;
}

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

/**
 * By file, each way in which its tests now claim less than they did. Files are compared together,
 * so what only moved from one to another is no change, if `family` says that the same runner
 * finds both.
 */
export function weakenings(
  files: TestVersions[],
  family: (path: string) => string,
  quote: (text: string) => string,
  { isCrashTest = (): boolean => false, renamed = new Map() }: Partial<ChangeFacts> = {},
): { notes: Map<string, string[]>; hasMoves: boolean } {
  const label = ({ isTest, name }: Routine): string =>
    `${isTest ? 'test' : 'helper'} ${quote(name)}`;
  const notes = new Map(files.map(({ path }): [string, string[]] => [path, []]));
  const homes = new Map<Routine | Assertion, string>();
  for (const { path, before, after } of files)
    for (const item of [before, after].flatMap((one) => [...one.routines, ...one.claims]))
      homes.set(item, path);
  const note = (item: Routine | Assertion, text: string): void =>
    void notes.get(homes.get(item) ?? '')?.push(text);
  const here = (item: Routine | Assertion): string => homes.get(item) ?? '';
  const near = (item: Routine | Assertion): string => family(here(item));

  const routines = (side: 'before' | 'after'): Routine[] => files.flatMap((f) => f[side].routines);
  const claimed = (one: Routine): string => one.claims.map(({ key }) => key).join('\n');
  const successors = pair(routines('before'), routines('after'), [
    (one) => `${here(one)} ${one.isTest} ${one.fullName} ${one.body}`,
    (one) => `${here(one)} ${one.isTest} ${one.fullName}`,
    (one) => `${near(one)} ${one.isTest} ${one.name}`,
    (one) => (one.body ? `${near(one)} ${one.isTest} ${one.body}` : undefined),
    (one) => (one.claims.length ? `${near(one)} ${one.isTest} ${claimed(one)}` : undefined),
  ]);
  const claims = (side: 'before' | 'after'): Assertion[] => files.flatMap((f) => f[side].claims);
  const owners = new Map(
    [...routines('before'), ...routines('after')].flatMap((one) =>
      one.claims.map((claim) => [claim, one.fullName] as const),
    ),
  );
  const kept = pair(claims('before'), claims('after'), [
    (one) => `${here(one)} ${owners.get(one)} ${one.guards} ${one.key}`,
    (one) => `${here(one)} ${one.guards} ${one.key}`,
    (one) => `${near(one)} ${one.guards} ${one.key}`,
    (one) => `${here(one)} ${respelled(`${one.guards} ${one.key}`, renamed)}`,
    (one) => `${here(one)} ${one.key}`,
  ]);
  const helpers = routines('after').filter(({ isTest }) => !isTest);
  const spare = new Set(claims('after'));
  for (const now of kept.values()) spare.delete(now);
  for (const old of claims('before').filter((one) => !kept.has(one))) {
    const now = [...spare].find((one) => here(one) === here(old) && passesMore(old, one, helpers));
    if (now && spare.delete(now)) kept.set(old, now);
  }
  const livesOn = (old: Assertion): boolean => {
    const now = kept.get(old);
    return now !== undefined && respelled(now.guards, renamed) === respelled(old.guards, renamed);
  };

  const keptClaims = new Set(kept.values());
  const predecessors = new Map([...successors].map(([old, now]) => [now, old]));
  const told = new Set<Assertion>();
  for (const old of routines('before')) {
    if (!old.isTest || successors.has(old) || !(old.body || old.canFail || old.claims.length))
      continue;
    // Renamed and added to, or split in two.
    if (old.claims.length && old.claims.every(livesOn)) continue;
    note(old, `The ${label(old)} is gone, or no longer one that the runner finds.`);
    for (const one of old.claims) told.add(one);
  }
  // A helper that has become a test is now run by the runner itself. One that nothing called never ran.
  const newTests = routines('after').filter((one) => one.isTest && !predecessors.has(one));
  for (const old of routines('before')) {
    if (old.isTest || successors.has(old)) continue;
    const wasUnused =
      !old.marks.length &&
      !HOOK.test(old.name) &&
      files.some(
        ({ before }) =>
          before.routines.includes(old) && before.routines.some(({ isTest }) => isTest),
      ) &&
      !routines('before').some((other) => other !== old && other.body.includes(old.name));
    if (wasUnused || newTests.some((now) => here(now) === here(old) && now.body === old.body))
      for (const one of old.claims) told.add(one);
  }
  for (const old of claims('before')) {
    const now = kept.get(old);
    if (told.has(old) || livesOn(old)) continue;
    const what = `The ${old.kind} ${quote(old.written)} (line ${old.line})`;
    const fate = now
      ? `is now under another condition, loop, handler or function, at line ${now.line}`
      : 'was removed or changed';
    note(old, `${what} ${fate}.`);
  }
  for (const { path, before, after } of files) {
    for (const now of after.routines) {
      const inherits = now.isTest && now.claims.some((one) => keptClaims.has(one));
      const old = predecessors.get(now) ?? (inherits ? { ...now, marks: [] } : undefined);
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
