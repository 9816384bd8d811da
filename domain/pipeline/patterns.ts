import type { Pattern } from '../engine/pipeline/control.js';
import type { BreakerEvidence } from './patterns/evidence.js';
import { loops } from './patterns/loops.js';
import { reportedPatterns } from './patterns/reported.js';
import { planningChurn, sameFailures, spendWithoutMerge } from './patterns/setbacks.js';

export type { BreakerEvidence };

const FINDERS = [reportedPatterns, planningChurn, sameFailures, loops, spendWithoutMerge];

/** What suggests that more runs will not help. It runs after all news, so it reads no store. */
export function findPatterns(evidence: BreakerEvidence): Pattern[] {
  const patterns = FINDERS.flatMap((find) => find(evidence));
  return evidence.settings.mode === 'warn'
    ? patterns.map((pattern) => ({ ...pattern, response: 'WARNING' }))
    : patterns;
}
