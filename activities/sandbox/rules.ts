import { realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isInside } from '../system/places.js';

/** `scratch` is an empty folder to write in, which goes with the job. */
export type Access = 'write' | 'scratch' | 'read' | 'hidden';

/** All is readable and nothing writable, until a rule says otherwise. The deepest rule counts. */
export interface Rule {
  path: string;
  access: Access;
  /** The file that the job sees in its place. */
  standIn?: string;
}

export interface SettledRule extends Rule {
  /** The path as it was given, before its links were followed. */
  given: string;
  kind: 'folder' | 'socket' | 'file' | 'missing';
}

export const rulesFor = (access: Access, paths: (string | undefined)[]): Rule[] =>
  paths.flatMap((path) => (path?.startsWith('/') ? { path, access } : []));

function locate(rule: Rule): SettledRule {
  try {
    const path = realpathSync.native(rule.path);
    const stats = statSync(path);
    const kind = stats.isDirectory() ? 'folder' : stats.isSocket() ? 'socket' : 'file';
    return { ...rule, given: rule.path, path, kind };
  } catch {
    return { ...rule, given: rule.path, kind: 'missing' };
  }
}

export const ruleOver = (rules: SettledRule[], path: string): SettledRule | undefined =>
  rules.findLast((rule) => rule.kind !== 'missing' && isInside(path, rule.path));

/** Outermost first, without those that change nothing. Of two for one path, the later wins. */
export function settle(rules: Rule[]): SettledRule[] {
  const byPath = new Map(rules.map(locate).map((rule) => [rule.path, rule]));
  const settled: SettledRule[] = [];
  for (const rule of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    const over = ruleOver(settled, rule.path)?.access ?? 'read';
    if (rule.standIn || rule.access !== over) settled.push(rule);
  }
  return settled;
}

/** Writable folders that lead to a protected place. Renamed, they would let a fake take its path. */
export function foldersToPin(rules: SettledRule[]): string[] {
  const pinned = new Set<string>();
  for (const { path } of rules.filter(({ kind }) => kind !== 'missing')) {
    const over = ruleOver(rules, dirname(path));
    if (over?.access !== 'write') continue;
    for (let at = dirname(path); at !== over.path; at = dirname(at)) pinned.add(at);
  }
  return [...pinned];
}
