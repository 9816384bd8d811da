import type { Site } from '../../adapters/runs/step.js';
import { runChecks } from './run-checks.js';

const EXTRA_BASE_RUNS = 2;

/**
 * Whether each of these checks also comes and goes on `base`. If it does not, the change may have
 * added a race. Undefined if the step was stopped.
 */
export async function flakesOnBase(
  site: Site,
  base: string,
  names: string[],
): Promise<boolean | undefined> {
  const reruns = site.settings.config.merge.reruns + EXTRA_BASE_RUNS;
  for (const only of names) {
    for (let rerun = 0; ; rerun += 1) {
      if (rerun > reruns) return false;
      const result = await runChecks(site, { commit: base, purpose: 'base', only, rerun });
      if (result.outcome === 'stopped') return undefined;
      if (result.outcome === 'red' ? result.check : result.flaky.length) break;
    }
  }
  return true;
}
