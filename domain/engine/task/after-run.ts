import { capsOf } from '../budget/budget.js';
import { count, headline, type Text } from '../text.js';
import { afterTester } from './acceptance.js';
import { withinPatience } from './after-pull.js';
import { afterApproval, afterRejection, mendedNothing } from './after-verdict.js';
import type { Moment } from './events.js';
import { afterFork } from './fork.js';
import { handoffsLeft } from './handoff.js';
import { block, conclude, log, refuse, sendBack, tell } from './moves.js';
import { repeatsItself, weighProgress } from './progress.js';
import { higherImpact } from './review-policy.js';
import { runRecordOf, type RunReport, type RunOutcome } from './run.js';
import { sideOf } from './step.js';
import { NO_STREAKS, type Note, type Nudge, type Phase, type Task } from './task.js';
import { numbersTo } from './verdict-rules.js';

type RunPhase = Extract<Phase, { name: 'executing' | 'reviewing' }>;

// A kill is no fault of the agent's, but one that the agent brings on itself must not loop.
const MAX_KILLS_IN_A_ROW = 6;
const OVERFLOW_NOTE =
  'Its context overflowed, so it left no notes. `liza recall` shows what it did.';

export function afterRun(before: Task, report: RunReport, now: Moment): Task {
  const { outcome, agent } = report;
  const current = before.phase;
  if (
    (current.name !== 'executing' && current.name !== 'reviewing') ||
    sideOf(before) !== report.roleType
  ) {
    return refuse(before, `take the result of a ${report.roleType}`);
  }
  const phase: RunPhase =
    current.name === 'reviewing' ? { ...current, conversation: report.conversation } : current;
  const task = recordRun({ ...before, phase }, report);
  const entry = { time: now.time, agent };
  const closed: Task = { ...task, streaks: NO_STREAKS };
  // An interruption must not earn a second reminder.
  const again = (nudge: Nudge, streaks = task.streaks): Task => ({
    ...task,
    streaks,
    phase: { ...phase, nudge: phase.nudge === 'reminder' ? 'reminder' : nudge },
  });

  const lack = report.roleType === 'tester' && testersLack(task, outcome, phase.nudge);
  if (lack) return afterTester(closed, { lack }, entry);

  switch (outcome.type) {
    case 'tested': {
      const { type, ...written } = outcome;
      return afterTester(closed, { ...written, conversation: report.conversation }, entry);
    }

    case 'submitted':
      if (phase.name !== 'executing') return fail(task, report, 'It gave no verdict.', now);
      if (!task.hasCheckpoint && !task.pair.cleanState)
        return fail(task, report, 'It submitted without a checkpoint.', now);
      return {
        ...closed,
        phase: { name: 'submitted' },
        message: outcome.message ?? task.message,
        doerReport: outcome.doerReport,
      };
    case 'approved': {
      if (phase.name !== 'reviewing' || outcome.commit !== phase.commit) {
        return fail(task, report, 'It approved a commit that it was not asked to review.', now);
      }
      const { commit, accepted, evidence } = outcome;
      if (!numbersTo(task.items?.count ?? 0).every((number) => accepted.includes(number))) {
        return fail(task, report, 'It approved without accepting what the doer declared.', now);
      }
      const { provider, model, vendor, step: run } = report;
      return afterApproval(
        closed,
        { ...entry, commit, provider, model, vendor, run, accepted, evidence },
        now,
      );
    }
    case 'rejected': {
      if (phase.name !== 'reviewing') return fail(task, report, 'It submitted nothing.', now);
      const counted = { ...closed, reviewCycles: task.reviewCycles + 1 };
      const { reason, findings } = outcome;
      const isStalled = repeatsItself(task) || mendedNothing(task, findings);
      return weighProgress(
        afterRejection(counted, { agent, reason, findings }, now),
        isStalled,
        now,
      );
    }
    case 'blocked':
      return block(startOver(closed), outcome.reason, now, {
        questions: outcome.questions,
        cause: 'asked',
        ...(outcome.mayBeDone && { mayBeDone: true }),
      });
    case 'handoff': {
      if (phase.name !== 'executing') return fail(task, report, 'It gave no verdict.', now);
      const handed = log(
        { ...closed, conversation: undefined },
        { ...entry, event: 'handoff_initiated', reason: outcome.note, handoff: outcome.fields },
      );
      return afterHandoff(handed, { kind: 'handoff', text: outcome.note }, now);
    }
    case 'forked':
      if (phase.name !== 'executing') return fail(task, report, 'It gave no verdict.', now);
      return afterFork(closed, outcome, now);
    case 'crowded':
      return log(again('interrupted'), { ...entry, event: 'handoff_requested' });
    case 'silent':
      if (task.agenda) return conclude(closed, 'DONE', now);
      if (phase.nudge === 'reminder' && outcome.question) {
        const reason = `The ${report.roleType} ended its turn with a question.`;
        return block(startOver(closed), reason, now, {
          questions: [outcome.question],
          cause: 'asked',
        });
      }
      return phase.nudge === 'reminder'
        ? fail(task, report, 'It ended without its closing command, even after a reminder.', now)
        : log(again('reminder'), { ...entry, event: 'reminded' });
    case 'failed':
      return fail(task, report, outcome.reason, now);
    case 'stopped':
      return log(again('interrupted'), { ...entry, event: 'run_stopped' });
    case 'killed':
    case 'forgotten': {
      const killed = task.streaks.killed + 1;
      const next = log(again('interrupted', { ...task.streaks, killed }), {
        ...entry,
        event: outcome.type === 'killed' ? 'run_killed' : 'conversation_lost',
      });
      if (killed < MAX_KILLS_IN_A_ROW) return next;
      return block(next, `The agent died ${killed} times in a row. Is memory short?`, now);
    }
    case 'spent': {
      const next = log(again('interrupted'), {
        ...entry,
        event: 'run_spent',
        reason: outcome.reason,
      });
      if (!outcome.limit) return next;
      const raise = `Raise that with liza budget --${outcome.limit.replaceAll('_', '-')} MORE.`;
      const cap = capsOf(now.limits.budget).find(({ name }) => name === outcome.limit);
      const runLimit = cap && { [cap.measure]: cap.limit };
      return block(next, `${outcome.reason} ${raise}`, now, { isOverBudget: true, runLimit });
    }
    case 'logged-out':
      return { ...again('interrupted'), loggedOut: { step: report.step, reason: outcome.reason } };
    case 'overflowed': {
      if (phase.name !== 'executing' || task.agenda) return fail(task, report, outcome.reason, now);
      const handed = log(closed, { ...entry, event: 'handoff_initiated', reason: outcome.reason });
      return afterHandoff(handed, { kind: 'handoff', text: OVERFLOW_NOTE }, now);
    }
    case 'unavailable':
      // The next run goes to another provider, or is deferred.
      return log(again('interrupted'), { ...entry, event: 'run_refused', reason: outcome.reason });
    case 'unusable':
      return block(task, outcome.reason, now);
  }
}

/** Why a tester's run leaves the task with no tests, if no further run is worth its cost. */
function testersLack({ streaks }: Task, outcome: RunOutcome, nudge?: Nudge): Text | undefined {
  if (outcome.type === 'blocked')
    return `The tester wrote no test. ${headline(outcome.reason, 300)}`;
  if (outcome.type === 'silent' && nudge === 'reminder')
    return 'The tester submitted nothing, even after a reminder.';
  if ((outcome.type === 'failed' && streaks.failed) || outcome.type === 'overflowed')
    return `The tester failed. ${headline(outcome.reason, 300)}`;
  return undefined;
}

function afterHandoff(task: Task, note: Note, now: Moment): Task {
  const { maxHandoffs } = now.limits;
  if (!handoffsLeft(task, maxHandoffs)) {
    const reason = `Not finished after ${count(maxHandoffs, 'hand-off')} (handoff.max).`;
    return block(startOver(tell(task, note)), reason, now, { cause: 'exhausted' });
  }
  // Hand-offs have a limit of their own, and leave the iterations for rework.
  const forgiven = { ...task, forgivenIterations: task.forgivenIterations + 1 };
  return sendBack(forgiven, 'initial', note, now);
}

export function recordRun(task: Task, report: RunReport): Task {
  const { conversation, checkpoint, output, declared, reported, impact, damage } = report;
  const entry = { time: report.ended, agent: report.agent };
  let next: Task = { ...task, runs: [...task.runs, runRecordOf(report)] };
  next = { ...next, impact: higherImpact(task.impact, impact) };
  if (report.roleType === 'doer') {
    next = {
      ...next,
      conversation,
      hasCheckpoint: task.hasCheckpoint || checkpoint !== undefined,
      doerVendors: [...new Set([...task.doerVendors, report.vendor])],
      declared: declared ? [...task.declared, declared] : task.declared,
    };
  }
  if (report.roleType === 'reviewer' && task.acceptance?.conversation)
    next = { ...next, acceptance: { ...task.acceptance, conversation: undefined } };
  if (checkpoint) next = log(next, { ...entry, event: 'pre_execution_checkpoint', checkpoint });
  if (output) next = log({ ...next, output }, { ...entry, event: 'task_output_set' });
  if (reported) {
    const reports = [...(task.reports ?? []), { ...entry, requests: reported }];
    next = { ...next, reports };
  }
  if (damage) {
    next = log(
      { ...next, damage: { step: report.step, reason: damage } },
      { ...entry, event: 'damage_found', reason: damage },
    );
  }
  return next;
}

/** A review begins again in a new conversation; a doer is claimed for a new iteration. */
const startOver = (task: Task): Task => ({
  ...task,
  phase:
    task.phase.name === 'reviewing'
      ? { name: 'reviewing', commit: task.phase.commit }
      : { name: 'initial' },
});

function fail(task: Task, report: RunReport, reason: string, now: Moment): Task {
  const failed = task.streaks.failed + 1;
  const note = { kind: 'failed', text: reason } as const;
  const next = log(
    { ...startOver(task), streaks: { ...NO_STREAKS, failed } },
    { time: now.time, agent: report.agent, event: 'run_failed', reason },
  );
  const isDoer = report.roleType === 'doer';
  if (failed >= now.limits.maxFailedRuns) {
    const why = `The ${report.roleType} failed ${count(failed, 'time')} in a row. ${reason}`;
    return block(isDoer ? tell(next, note) : next, why, now);
  }
  return withinPatience(isDoer ? sendBack(next, 'initial', note, now) : next, 'agent_stuck', now);
}
