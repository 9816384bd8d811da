import type { LizaError } from '../../domain/engine/errors.js';
import { ServiceError } from './service-error.js';

const PATIENCE = 5;

/** When to try again after `error`, and whether to call a person meanwhile. `before` counts failures in a row. */
export function setbackOf(
  error: LizaError,
  before = 0,
  pollMs: number,
): { failures: number; waitMs: number; needsPerson: boolean } {
  const { fault, details } =
    error instanceof ServiceError ? error : { fault: 'refused', details: {} };
  if (details.retryAt)
    return {
      failures: before,
      waitMs: Math.max(1, details.retryAt - Date.now()),
      needsPerson: false,
    };
  const failures = before + 1;
  const needsPerson = fault !== 'passing' || failures >= PATIENCE;
  return {
    failures,
    needsPerson,
    waitMs: needsPerson ? pollMs : Math.min(1000 * 2 ** failures, pollMs),
  };
}
