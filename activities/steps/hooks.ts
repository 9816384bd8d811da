import type { Step } from '../../adapters/runs/step.js';
import { noteEvent } from '../../adapters/store/events.js';
import { configError } from '../../domain/engine/errors.js';
import type { HookName } from '../../domain/settings.js';
import { runCommand } from '../checks/command.js';

/**
 * Runs the user's hook, if there is one, and answers false if it was stopped. A `before` hook that
 * fails blocks the task, since nothing has been paid yet. A later one's failure is only reported.
 */
export async function runHook(
  step: Step,
  name: HookName,
  checkout: string,
  variables: Record<string, string>,
): Promise<boolean> {
  const { hooks, timeouts } = step.settings.config;
  const { task } = step;
  const run = hooks[name];
  if (!run) return true;
  const result = await runCommand(step, {
    run,
    checkout,
    isTrusted: name === 'after_merge',
    job: `hook-${name}`,
    title: `The hook ${name}`,
    timeoutMs: timeouts.setupMs,
    variables: {
      LIZA_HOOK: name,
      LIZA_TASK: task.id,
      LIZA_ITERATION: String(task.iteration),
      ...variables,
    },
  });
  if (result.outcome !== 'failed') return result.outcome === 'passed';
  if (name.startsWith('before')) throw configError(result.report);
  const key = `${task.sequence}:step-${task.step}:${name}`;
  await noteEvent(step.project, {
    key,
    action: 'hook_failed',
    task: task.id,
    detail: result.report,
  });
  return true;
}
