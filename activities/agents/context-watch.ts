import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { operationsOf } from '../../domain/requests/operations.js';
import { contextLimit, handoffsLeft } from '../../domain/engine/task/handoff.js';
import { closingRequest, readJournal } from '../../adapters/mailbox/journal.js';
import { endJob, jobFiles } from '../../adapters/jobs/job.js';
import { stopFileOf } from '../../adapters/store/step-folder.js';
import type { Step } from '../../adapters/runs/step.js';
import { readEvents } from '../../adapters/providers/event-file.js';
import { agentJob, providerOf, type RunPlan } from '../../adapters/runs/run-plan.js';
import type { RunSummary } from '../../adapters/runs/transcript.js';
import { contextTokensOf } from '../../adapters/runs/usage-tally.js';

const LOOK_MS = 500;

/** Only a conversation that can be resumed can be asked for its notes. */
export function withHandoff({ task, settings }: Step, plan: RunPlan): RunPlan {
  const { handoff } = settings.config;
  const mayHandOff =
    plan.roleType === 'doer' &&
    !task.agenda &&
    providerOf(plan).resumes &&
    operationsOf(task.pair.doer, 'doer', task.pair).includes('handoff') &&
    handoffsLeft(task, handoff.max) > 0;
  if (!mayHandOff) return plan;
  const limit = contextLimit(handoff, plan.model);
  const isFull = (plan.resumed?.contextTokens ?? 0) >= limit;
  return isFull ? { ...plan, asksHandoff: true } : { ...plan, contextLimit: limit };
}

async function endWhenFull(job: string, plan: RunPlan, signal: AbortSignal): Promise<void> {
  const provider = providerOf(plan);
  let [from, tokens, isBetweenTools] = [0, 0, false];
  while (!signal.aborted) {
    const { events, next } = await readEvents(jobFiles(job).stdout, provider, from);
    for (const event of events) {
      tokens = contextTokensOf(event) ?? tokens;
      if (event.type === 'tool-result') isBetweenTools = true;
      if (['tool', 'finished', 'failure'].includes(event.type)) isBetweenTools = false;
    }
    if (next === from) {
      // A tool that is cut short could leave a file half written.
      if (isBetweenTools && tokens >= (plan.contextLimit ?? Infinity)) {
        return closingRequest(await readJournal(job)) ? undefined : endJob(job);
      }
      await sleep(LOOK_MS, undefined, { signal });
    }
    from = next;
  }
}

/**
 * Waits for the run, and ends it if its context fills. All that it goes by is on disk, so a worker
 * that adopts the run comes to the same decision.
 */
export async function watchingContext<Result>(
  { folder }: Step,
  plan: RunPlan,
  running: Promise<Result>,
): Promise<Result> {
  if (plan.contextLimit === undefined) return running;
  const over = new AbortController();
  // If the watch fails, the run merely goes on, and its size is looked at again when it has ended.
  const watching = endWhenFull(agentJob(folder), plan, over.signal).catch(() => undefined);
  try {
    return await running;
  } finally {
    over.abort();
    await watching;
  }
}

/** Of a run that was stopped. Any stop but the watch's leaves the step's stop file. */
export const wasCrowded = ({ folder }: Step, plan: RunPlan, summary: RunSummary): boolean =>
  (summary.contextTokens ?? 0) >= (plan.contextLimit ?? Infinity) &&
  !existsSync(stopFileOf(folder));
