import type { Assertion, Outline, Routine } from './outline.js';
import { respelled } from './respellings.js';

/** One file's tests on the base and in the submission. A side without the file is empty. */
export interface TestVersions {
  path: string;
  before: Outline;
  after: Outline;
}

export interface Counterparts {
  /** The file that holds it. */
  here: (item: Routine | Assertion) => string;
  /** Each old test or helper, and each old claim, with what it has become. */
  successors: Map<Routine, Routine>;
  kept: Map<Assertion, Assertion>;
}

export const routinesOf = (files: TestVersions[], side: 'before' | 'after'): Routine[] =>
  files.flatMap((file) => file[side].routines);

export const claimsOf = (files: TestVersions[], side: 'before' | 'after'): Assertion[] =>
  files.flatMap((file) => file[side].claims);

/** Pairs each of `olds` with one of `news`, by the first of the keys on which they agree. */
export function pair<T>(
  olds: T[],
  news: T[],
  keys: ((item: T) => string | undefined)[],
): Map<T, T> {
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

/** Calls of a helper that has gained parameters. What the helper asserts is compared apart. */
function pairLongerCalls(files: TestVersions[], kept: Map<Assertion, Assertion>): void {
  const taken = new Set(kept.values());
  for (const { before, after } of files) {
    const helpers = new Set(after.routines.flatMap(({ isTest, name }) => (isTest ? [] : name)));
    for (const old of before.claims) {
      const [, name = '', given] = /^(\w+)\((.+)\)$/s.exec(old.key) ?? [];
      if (kept.has(old) || !helpers.has(name)) continue;
      const isLonger = ({ key }: Assertion): boolean =>
        key.startsWith(`${name}(${given},`) ||
        (key.startsWith(`${name}(`) && key.endsWith(`,${given})`));
      const now = after.claims.find((one) => !taken.has(one) && isLonger(one));
      if (!now) continue;
      kept.set(old, now);
      taken.add(now);
    }
  }
}

/** What only moved to another file is found there, if `family` says that the same runner finds both. */
export function counterpartsIn(
  files: TestVersions[],
  family: (path: string) => string,
  renamed: Map<string, string>,
): Counterparts {
  const homes = new Map<Routine | Assertion, string>();
  const owners = new Map<Assertion, string>();
  for (const { path, before, after } of files) {
    for (const item of [before, after].flatMap((one) => [...one.routines, ...one.claims]))
      homes.set(item, path);
    for (const { claims, fullName } of [...before.routines, ...after.routines])
      for (const claim of claims) owners.set(claim, fullName);
  }
  const here = (item: Routine | Assertion): string => homes.get(item) ?? '';
  const near = (item: Routine | Assertion): string => family(here(item));

  const claimed = (one: Routine): string => one.claims.map(({ key }) => key).join('\n');
  const successors = pair(routinesOf(files, 'before'), routinesOf(files, 'after'), [
    (one) => `${here(one)} ${one.isTest} ${one.fullName} ${one.body}`,
    (one) => `${here(one)} ${one.isTest} ${one.fullName}`,
    (one) => `${near(one)} ${one.isTest} ${one.name}`,
    (one) => (one.body ? `${near(one)} ${one.isTest} ${one.body}` : undefined),
    (one) => (one.claims.length ? `${near(one)} ${one.isTest} ${claimed(one)}` : undefined),
  ]);
  const kept = pair(claimsOf(files, 'before'), claimsOf(files, 'after'), [
    (one) => `${here(one)} ${owners.get(one)} ${one.guards} ${one.key}`,
    (one) => `${here(one)} ${one.guards} ${one.key}`,
    (one) => `${near(one)} ${one.guards} ${one.key}`,
    (one) => `${here(one)} ${respelled(`${one.guards} ${one.key}`, renamed)}`,
    (one) => `${here(one)} ${one.key}`,
  ]);
  pairLongerCalls(files, kept);
  return { here, successors, kept };
}
