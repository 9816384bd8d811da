import picomatch from 'picomatch';
import type { Site } from '../../adapters/runs/step.js';
import type { Check, Config } from '../../domain/settings.js';

export interface CheckSubject {
  commit: string;
  /** A `probe` is a mixed tree that a gate made. Only the checks that run tests apply to it. */
  purpose: 'base' | 'submission' | 'merge' | 'probe';
  /** The files that decide which checks with `paths` apply. Without them, all do. */
  changed?: string[];
  /** The name of the one check to run. */
  only?: string;
  /** From 1. A rerun does not trust an earlier green. */
  rerun?: number;
  task?: string;
  /** The commit that it changes. Failures that are known there stop nothing. */
  since?: string;
  /** Test files. Where the runners can, only these are run. */
  files?: string[];
  /** A person has said to go on from this base, whatever fails. */
  acceptsFailures?: boolean;
  /** Tells apart the times that one step asks the same. */
  round?: number;
}

const TESTS = /test|spec|mocha|jest|\bava\b|\btap\b|\btox\b|\bnox\b/i;

export function isTouched(paths?: string[], changed?: string[]): boolean {
  if (!paths || !changed) return true;
  const matches = picomatch(paths, { dot: true });
  return changed.some((file) => matches(file));
}

export const isConfigured = ({ name }: Check, { checks }: Config): boolean =>
  Boolean(checks?.some((check) => check.name === name));

/** A person's command can run tests under any name. A detected build or linter runs none. */
export const mayRunTests = (check: Check, config: Config): boolean =>
  !check.advisory && (isConfigured(check, config) || check.name.startsWith('test'));

export function checksFor(
  { settings }: Site,
  { purpose, changed, only, files }: CheckSubject,
): Check[] {
  const { config } = settings;
  const checks = settings.checks.filter(({ name, paths, advisory, slow }) => {
    if ((only !== undefined && name !== only) || (advisory && purpose !== 'submission'))
      return false;
    const waitsForQueue = slow && (purpose === 'submission' || (purpose === 'probe' && !files));
    return !waitsForQueue && isTouched(paths, changed);
  });
  if (purpose !== 'probe') return checks;
  const isNamedSo = ({ name, run }: Check): boolean => TESTS.test(`${name} ${run}`);
  const namesTell = checks.some((check) => isConfigured(check, config) && isNamedSo(check));
  return checks.filter((check) => mayRunTests(check, config) && (isNamedSo(check) || !namesTell));
}

/** `pending`, after the builds whose output they need. */
export function withBuilds({ settings: { checks } }: Site, pending: Check[]): Check[] {
  const last = checks.findLastIndex((check) => pending.includes(check));
  return checks.filter((check, at) => pending.includes(check) || (check.prepares && at < last));
}
