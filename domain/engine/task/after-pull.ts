import type { PullResult } from '../../pulls/delivery.js';
import type { Reaction } from '../../tickets/settings.js';
import { count } from '../text.js';
import type { Moment } from './events.js';
import { block, log, sendBack } from './moves.js';
import { UNJUDGED, type Task } from './task.js';

const MOST_HANDLED = 100;
const NOTES = {
  ci_failed: 'ci',
  changes_requested: 'pull-review',
  merge_conflict: 'conflict',
} as const;

const abandon = (task: Task, reason: string, { time }: Moment): Task =>
  log(
    { ...task, ...UNJUDGED, phase: { name: 'abandoned', reason }, worktree: 'to-retire' },
    { time, event: 'abandoned', reason },
  );

export function afterPull(task: Task, commit: string, result: PullResult, now: Moment): Task {
  const { time } = now;
  const { pull } = task;
  switch (result.outcome) {
    case 'pushed': {
      const { number, url } = result;
      return log(
        { ...task, pull: { handled: [], setbacks: {}, ...pull, number, url, commit } },
        { time, event: pull ? 'pull_request_updated' : 'pull_request_opened', commit, reason: url },
      );
    }
    case 'pull-merged': {
      const { mergeCommit, onto, url, unmerged } = result;
      const phase = { name: 'merged', mergeCommit, onto, unmerged } as const;
      const reason = unmerged ? `${url}, before the doer's last round reached it.` : url;
      return log(
        { ...task, phase, worktree: 'to-retire' },
        { time, event: 'merged', commit: mergeCommit, reason },
      );
    }
    case 'pull-closed':
      return abandon(task, `${result.url} was closed without being merged.`, now);
    case 'branch-moved': {
      const note = { kind: 'branch-moved', text: task.delivery?.branch ?? '' } as const;
      const reason = `${note.text} has commits that are not Liza's. They will be kept.`;
      return sendBack(log(task, { time, event: 'branch_moved', reason }), 'rejected', note, now);
    }
    case 'setback': {
      const { kind, report } = result;
      const { count: tries = 0, since = time } = pull?.setbacks[kind] ?? {};
      const told = pull && {
        ...pull,
        handled: [...pull.handled, ...result.handled].slice(-MOST_HANDLED),
        setbacks: { ...pull.setbacks, [kind]: { count: tries + 1, since } },
      };
      const next = log({ ...task, pull: told }, { time, event: kind, commit, reason: report });
      return sendBack(next, 'rejected', { kind: NOTES[kind], text: report }, now);
    }
  }
}

const EVENTS = {
  validation_failed: { names: ['checks_failed', 'gates_failed'], what: 'The gates stopped it' },
  agent_stuck: { names: ['run_failed'], what: 'Its agent stalled or failed' },
};

/** Applies a pull request's reaction to a task that has just been sent round again. */
export function withinPatience(task: Task, kind: keyof typeof EVENTS, now: Moment): Task {
  const reaction: Reaction | undefined = task.delivery?.reactions?.[kind];
  if (!reaction || task.phase.name === 'blocked') return task;
  const { names, what } = EVENTS[kind];
  const start = task.history.findLastIndex(({ event }) => /^(unblocked|approved)$/.test(event));
  const times = task.history.slice(start + 1).filter(({ event }) => names.includes(event));
  const { action, maxRetries = Infinity, escalateAfterMs = Infinity } = reaction;
  const age = Date.parse(now.time) - Date.parse(times[0]?.time ?? now.time);
  if (action === 'reinvoke' && times.length <= maxRetries && age < escalateAfterMs) return task;
  const reason = `${what} ${count(times.length, 'time')} (reactions.${kind}).`;
  return action === 'skip' ? abandon(task, reason, now) : block(task, reason, now);
}
