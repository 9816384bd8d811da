import type { Handoff } from '../requests/agent-request.js';
import type { HistoryEntry } from '../engine/task/task.js';
import { jsonIn, type ReadText } from './read-text.js';

const TRIGGERS = new Map([
  ['handoff_initiated', 'context_exhaustion'],
  ['submitted_for_review', 'submission'],
  ['merged', 'completion'],
  ['concluded', 'completion'],
]);

/** Upstream's `handoff_events`: each time that a task's work left its doer's hands. */
export function handoffEvents(history: HistoryEntry[], read: ReadText): Record<string, unknown>[] {
  let doer: string | undefined;
  return history.flatMap(({ time, event, agent, reason, handoff }) => {
    const trigger = TRIGGERS.get(event);
    if (trigger || event.startsWith('claimed')) doer = agent ?? doer;
    if (!trigger) return [];
    const notes = jsonIn<Handoff>(handoff, read);
    return {
      timestamp: time,
      agent: doer,
      trigger,
      summary: notes?.summary ?? (reason && read(reason)),
      succeeded: notes?.succeeded,
      failed: notes?.failed,
      hypothesis: notes?.hypothesis,
      next_step: notes?.nextStep,
      key_files: notes?.keyFiles,
      dead_ends: notes?.deadEnds,
    };
  });
}
