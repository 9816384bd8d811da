import type { Detector, Friction, RunFacts } from './finding.js';
import { heavyRuns } from './heavy-runs.js';
import { promptGrowth } from './prompt-growth.js';
import { regressions } from './regressions.js';
import { repeats } from './repeats.js';
import { sandboxDenials, type SandboxDenial } from './sandbox-denials.js';

const DETECTORS: Detector[] = [regressions, repeats, heavyRuns, promptGrowth];

const isRegression = ({ kind }: Friction): number => Number(kind === 'regression');
const reachOf = ({ runs, tasks }: Friction): number => Math.max(runs.length, tasks.length);

/** Worst first. */
export function findFrictions(runs: RunFacts[], denials: SandboxDenial[] = []): Friction[] {
  const inOrder = runs.toSorted((a, b) => a.started.localeCompare(b.started));
  return [...DETECTORS.flatMap((detect) => detect(inOrder)), ...sandboxDenials(denials)].sort(
    (a, b) => isRegression(b) - isRegression(a) || reachOf(b) - reachOf(a) || b.count - a.count,
  );
}
