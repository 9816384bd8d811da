import type { MergeResult } from '../merge.js';
import { listSome } from '../text.js';
import { afterAcceptance, takeEarlyTests } from './acceptance.js';
import { afterCommand } from './after-command.js';
import { afterPull, withinPatience } from './after-pull.js';
import { afterRun } from './after-run.js';
import { awaitPerson } from './after-verdict.js';
import type { Moment, TaskEvent } from './events.js';
import { dueHandIn, submitHandIn } from './hand-in.js';
import { block, log, refuse, sendBack, tell } from './moves.js';
import { repeatsItself, weighProgress } from './progress.js';
import { afterHostLost, afterTravel } from './stay.js';
import { nextStep } from './step.js';
import { afterRefusalOfPerson } from './take-over.js';
import { isTerminal, type Note, type Task } from './task.js';

/** The task's state machine. It throws IllegalTransition for an event that does not apply. */
export function transition(task: Task, event: TaskEvent, now: Moment): Task {
  const moved = 'stay' in event && event.stay ? afterTravel(task, event.stay, now) : task;
  const next = apply({ ...moved, retry: undefined }, event, now);
  return { ...next, step: Math.max(task.step, next.earlyTester?.step ?? 0) + 1 };
}

function apply(task: Task, event: TaskEvent, now: Moment): Task {
  const { phase } = task;
  const { time } = now;
  const step = nextStep(task);
  const person = phase.name === 'submitted' ? phase.by : undefined;
  switch (event.type) {
    case 'claimed': {
      if (step !== 'claim') return refuse(task, 'be claimed');
      if (phase.name === 'partially-approved')
        return { ...task, phase: { ...phase, name: 'reviewing' } };
      const isFix = phase.name === 'integration-failed';
      const claimed: Task = {
        ...(event.conflicts?.length ? tell(task, conflictNote(event.conflicts)) : task),
        hasWaited: undefined,
        isRequeued: undefined,
        phase: { name: 'executing' },
        worktree: task.agenda ? 'none' : 'in-use',
        iteration: task.iteration + 1,
        baseCommit: event.baseCommit,
        // Another host does one step at a time.
        ...(event.earlyTester && !task.away && { earlyTester: event.earlyTester }),
      };
      const handIn = dueHandIn(task);
      if (handIn) return submitHandIn(claimed, handIn, now);
      return log(claimed, {
        time,
        event: isFix ? 'claimed_for_integration_fix' : 'claimed',
        agent: event.agent,
      });
    }
    case 'ran':
      return afterRun(task, event.report, now);
    case 'committed': {
      if (step !== 'commit') return refuse(task, 'take a commit');
      const { commit, baseCommit, diff, message, mergesNothing, documents, ownSpecHash } = event;
      // The gates guard what merges.
      const phase = { name: mergesNothing ? 'reviewing' : 'submitted', commit } as const;
      const submission = {
        baseCommit,
        reviewCommit: commit,
        message,
        mergesNothing,
        documents,
        ownSpecHash,
      };
      return log(
        { ...task, ...submission, phase, receipts: [] },
        {
          time,
          event: 'submitted_for_review',
          agent: person ?? task.runs.findLast(({ roleType }) => roleType === 'doer')?.agent,
          commit,
          diff,
        },
      );
    }
    case 'refused': {
      if (step !== 'commit') return refuse(task, 'have its submission refused');
      const refused = log(task, { time, event: 'submission_refused', reason: event.reason });
      if (person !== undefined) return afterRefusalOfPerson(refused, event.reason, now);
      return sendBack(refused, 'rejected', { kind: 'refused', text: event.reason }, now);
    }
    case 'checked': {
      const { commit, result } = event;
      if (step !== 'check' || task.reviewCommit !== commit) {
        return refuse(task, `take checks of ${commit}`);
      }
      if (result.outcome === 'stopped') return task;
      if (result.outcome === 'conflict') return afterMerge(task, { commit, result }, now);
      const { receipts } = result;
      if (result.outcome === 'shut') {
        const name = result.gates.includes('checks') ? 'checks_failed' : 'gates_failed';
        const failed = log(
          { ...task, receipts },
          { time, event: name, commit, reason: result.report },
        );
        const note = { kind: 'checks', text: result.report } as const;
        const back = withinPatience(
          sendBack(failed, 'rejected', note, now),
          'validation_failed',
          now,
        );
        return weighProgress(back, repeatsItself(task), now);
      }
      const items = { json: result.items, count: result.itemCount };
      const { concerns } = result;
      const reviewing: Task = {
        ...task,
        phase: { name: 'reviewing', commit },
        receipts,
        items,
        concerns,
        awaitsAcceptance: result.needsAcceptance,
      };
      const ranChecks = receipts.some(({ gate }) => gate === 'checks');
      const entry = { time, event: 'checks_passed', commit };
      return takeEarlyTests(ranChecks ? log(reviewing, entry) : reviewing, time);
    }
    case 'accepted':
      return step === 'accept'
        ? afterAcceptance(task, event, now)
        : refuse(task, 'take the result of tests');

    case 'merge-answered':
      if (phase.name !== 'approved' || phase.commit !== event.commit) {
        return refuse(task, `merge ${event.commit}`);
      }
      return afterMerge(task, event, now);
    case 'retired':
      if (step !== 'retire') return refuse(task, 'lose its worktree');
      return afterRetiring(task, event, now);
    case 'passed':
      return task;
    case 'faulted': {
      // A fault must not let an unblock stand in for a person's approval, or skip a changed spec.
      const { awaitsApproval, spec, takenOverBy } = phase.name === 'blocked' ? phase : {};
      const runs = event.run ? [...task.runs, event.run] : task.runs;
      return block({ ...task, runs }, event.reason, now, {
        ...(awaitsApproval && { awaitsApproval }),
        ...(spec && { spec }),
        ...(takenOverBy && { takenOverBy }),
        ...(event.isOverBudget && { isOverBudget: true }),
      });
    }
    case 'host-lost':
      return afterHostLost(task, event, now);
    case 'deferred':
      return { ...task, retry: { at: event.until, reason: event.reason } };
    default:
      return afterCommand(task, event, now);
  }
}

const conflictNote = (files: string[]): Note => ({
  kind: 'conflict',
  text: `Conflict in ${listSome(files, 20)}`,
});

function afterMerge(
  task: Task,
  { commit, result }: { commit: string; result: MergeResult },
  now: Moment,
): Task {
  const { time } = now;
  if (result.outcome === 'withdrawn') return task;
  if (result.outcome === 'merged') {
    const { mergeCommit, onto } = result;
    return log(
      { ...task, phase: { name: 'merged', mergeCommit, onto }, worktree: 'to-retire' },
      { time, event: 'merged', commit: mergeCommit },
    );
  }
  if (result.outcome === 'flaky' || result.outcome === 'unchecked') {
    const concerns = [...task.concerns, { kind: result.outcome, detail: result.detail }];
    return awaitPerson({ ...task, concerns }, commit, now);
  }
  if (result.outcome !== 'conflict' && result.outcome !== 'red')
    return afterPull(task, commit, result, now);
  const note =
    result.outcome === 'conflict'
      ? conflictNote(result.files)
      : ({ kind: 'merged-checks', text: result.report } as const);
  // A conflict is no fault of the commit, so only failed checks name it.
  const blamed = result.outcome === 'red' ? commit : undefined;
  const failed = log(task, {
    time,
    event: 'integration_failed',
    commit: blamed,
    reason: note.text,
  });
  return sendBack(failed, 'integration-failed', note, now);
}

function afterRetiring(
  task: Task,
  { savedRef, keptWorktree }: { savedRef?: string; keptWorktree?: string },
  now: Moment,
): Task {
  const { time } = now;
  let next: Task = { ...task, worktree: 'none' };
  if (savedRef) {
    const reason = `Get it back with: git branch rescued-${task.id} ${savedRef}`;
    next = log(
      { ...next, savedRefs: [...task.savedRefs, savedRef] },
      { time, event: 'work_saved', reason },
    );
  }
  if (!keptWorktree) return next;
  if (isTerminal(task)) {
    return log({ ...next, keptWorktree }, { time, event: 'worktree_kept', reason: keptWorktree });
  }
  const reason = `A new attempt needs the old worktree out of the way. ${keptWorktree}`;
  return block({ ...next, worktree: 'to-retire' }, reason, now);
}
