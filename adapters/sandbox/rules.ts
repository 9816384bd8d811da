import { lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside } from '../system/places.js';

/** What a job writes in a `scratch` folder never reaches the real one. */
export type Access = 'write' | 'scratch' | 'read' | 'hidden';

/** All is hidden, until a rule says otherwise. The deepest rule counts. */
export interface Rule {
  path: string;
  access: Access;
  /** The file or folder that the job has in its place. A `scratch` rule without one is in memory. */
  standIn?: string;
  /** Read-only folders that show through the stand-in, the lowest first. */
  layers?: string[];
}

export interface SettledRule extends Rule {
  /** The path as it was given, before its links were followed. */
  given: string;
  kind: 'folder' | 'socket' | 'file' | 'missing';
}

/** A symbolic link on the way to a visible place, which lies in a hidden one. */
export interface Symlink {
  path: string;
  target: string;
}

export interface View {
  rules: SettledRule[];
  links: Symlink[];
}

const MOST_LINKS = 40;

export const rulesFor = (access: Access, paths: (string | undefined)[]): Rule[] =>
  paths.flatMap((path) => (path?.startsWith('/') ? { path: resolve(path), access } : []));

function kindOf(path: string): SettledRule['kind'] {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    return stats.isDirectory() ? 'folder' : stats.isSocket() ? 'socket' : 'file';
  } catch {
    return 'missing';
  }
}

/** With links followed as far as the path exists. */
export const realPlace = (path: string): string =>
  kindOf(path) === 'missing'
    ? join(realPlace(dirname(path)), basename(path))
    : realpathSync.native(path);

function locate(rule: Rule): SettledRule {
  const isMadeUp = rule.access === 'scratch' || (rule.access === 'write' && rule.standIn);
  const kind = isMadeUp ? 'folder' : kindOf(rule.path);
  const path = kind === 'missing' ? rule.path : realPlace(rule.path);
  return { ...rule, given: rule.path, path, kind };
}

export const ruleOver = (rules: SettledRule[], path: string): SettledRule | undefined =>
  rules.findLast((rule) => rule.kind !== 'missing' && isInside(path, rule.path));

/** Whether the job has the real thing at this path. */
export function isVisible(rules: SettledRule[], path: string): boolean {
  const over = ruleOver(rules, path);
  return over !== undefined && over.access !== 'hidden' && !isReplaced(over);
}

const isReplaced = ({ access, standIn, layers, kind }: SettledRule): boolean =>
  kind === 'folder' && !layers && (access === 'scratch' || standIn !== undefined);

function linksOn(path: string): Symlink[] {
  const links: Symlink[] = [];
  let [at, rest] = ['/', path.split('/')];
  for (let name = rest.shift(); name !== undefined; name = rest.shift()) {
    const next = join(at, name);
    if (links.length < MOST_LINKS && lstatSync(next, { throwIfNoEntry: false })?.isSymbolicLink()) {
      const target = readlinkSync(next);
      links.push({ path: next, target });
      [at, rest] = [target.startsWith('/') ? '/' : at, [...target.split('/'), ...rest]];
    } else at = next;
  }
  return links;
}

/** Outermost first, without the rules that change nothing. Of two for one path, the later wins. */
export function settle(given: Rule[]): View {
  // A job has its own of these, and a setting such as GIT_CONFIG_GLOBAL=/dev/null must not spoil them.
  const located = given
    .map(locate)
    .filter(({ path, access }) => access === 'write' || !/^\/(dev|proc)(\/|$)/.test(path));
  const byPath = new Map(located.map((rule) => [rule.path, rule]));
  const rules: SettledRule[] = [];
  for (const rule of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    const over = ruleOver(rules, rule.path);
    // No folder can be made to mount on in a place that is the real one.
    if (rule.kind === 'folder' && isVisible(rules, rule.path) && kindOf(rule.path) === 'missing')
      continue;
    const isMoot =
      rule.access === 'hidden'
        ? !isVisible(rules, rule.path) && (rule.kind !== 'folder' || over?.access !== 'scratch')
        : !rule.standIn && rule.access === over?.access && isVisible(rules, rule.path);
    if (!isMoot) rules.push(rule);
  }
  const links = located
    .filter(({ given, path }) => given !== path && ruleOver(rules, path)?.access !== 'hidden')
    .flatMap(({ given }) => linksOn(given))
    .filter(({ path }) => !isVisible(rules, dirname(path)));
  return { rules, links: [...new Map(links.map((link) => [link.path, link])).values()] };
}

/** Writable folders that lead to a protected place. Renamed, they would let a fake take its path. */
export function foldersToPin(rules: SettledRule[]): string[] {
  const pinned = new Set<string>();
  for (const { path } of rules.filter(({ kind }) => kind !== 'missing')) {
    const over = ruleOver(rules, dirname(path));
    if (over?.access !== 'write' || over.standIn) continue;
    for (let at = dirname(path); at !== over.path; at = dirname(at)) pinned.add(at);
  }
  return [...pinned];
}

/** Where a path of the job's really is, if it lies in a folder that stands in for another. */
export function standInFor(rules: SettledRule[], path: string): string | undefined {
  const over = ruleOver(rules, dirname(path));
  return over?.standIn && !over.layers ? over.standIn + path.slice(over.path.length) : undefined;
}
