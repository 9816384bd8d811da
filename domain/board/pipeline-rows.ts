import type { Goal, Pattern } from '../engine/pipeline/control.js';
import type { Task } from '../engine/task/task.js';
import type { Breaker, PipelineState, StoredSprint } from '../pipeline/state.js';
import { usageRow, type Row } from './row.js';

// The pipeline state under upstream's section names and keys. exported-pipeline.ts reads it back.

const goalRow = (goal: Goal): Row => ({
  id: goal.id,
  description: goal.description,
  spec_ref: goal.specRef,
  entry_point: goal.entryPoint,
  base_commit: goal.baseCommit,
  created: goal.created,
  ended: goal.ended,
  status: goal.status,
  auto_resume: goal.autoResume,
  no_follow_up: goal.noFollowUp,
  is_planned: goal.isPlanned,
  integration_rounds: goal.rounds,
  extra_rounds: goal.extraRounds,
});

export const sprintRow = ({ checkpoint, summary, ...sprint }: StoredSprint): Row => ({
  id: `sprint-${sprint.number}`,
  number: sprint.number,
  goal_ref: sprint.goal,
  timeline: { started: sprint.started, checkpoint_at: checkpoint?.time, ended: sprint.ended },
  status: sprint.status,
  checkpoint_trigger: checkpoint?.trigger,
  checkpoint_reason: checkpoint?.reason,
  checkpoint_by_agent: checkpoint?.byAgent,
  made: summary?.made.map(({ rolePair, ...task }) => ({ ...task, role_pair: rolePair })),
  to_read: summary?.toRead,
  usage: summary && usageRow(summary.usage),
  metrics: summary?.metrics,
});

const tripRow = ({ time, patterns }: { time: string; patterns: Pattern[] }): Row => ({
  timestamp: time,
  pattern: patterns[0]?.name,
  severity: patterns[0]?.severity,
  response: patterns[0]?.response,
  patterns,
});

const breakerRow = ({ tripped, history, mutedUntil, warned }: Breaker): Row => ({
  status: tripped ? 'TRIGGERED' : 'OK',
  current_trigger: tripped && tripRow(tripped),
  muted_until: mutedUntil,
  warned,
  history: history.map((trip) => ({
    ...tripRow(trip),
    result: 'TRIGGERED',
    resolved_at: trip.resumed,
  })),
});

function transitionRows({ instances, planned }: PipelineState): Row[] {
  const onTheirWay = new Set(planned.map(({ id }) => id));
  return Object.entries(instances).map(([key, { released, children }]) => ({
    source: key.slice(0, key.indexOf('/')),
    transition: key.slice(key.indexOf('/') + 1),
    released,
    // A board imported from a file that lacks the children must still make them.
    children: children?.some((id) => onTheirWay.has(id)) ? undefined : children,
  }));
}

const stamped = <T extends { time: string }>({ time, ...rest }: T): Row => ({
  ...rest,
  timestamp: time,
});

/** A board that is rebuilt has no orchestrations, so the matters of an unfinished one must come up again. */
function settled({ raised, planned }: PipelineState, open: Pick<Task, 'agenda'>[]): string[] {
  const matters = [...open, ...planned].flatMap(({ agenda = [] }) => agenda);
  const keys = matters.map(
    ({ wake, subject }) => `${wake === 'SPRINT_COMPLETE' ? 'sprint' : wake} ${subject}`,
  );
  return raised.filter((key) => !keys.includes(key));
}

export const pipelineRows = (
  pipelineState: PipelineState,
  open: Pick<Task, 'agenda'>[] = [],
): Row => ({
  goal: pipelineState.goal && goalRow(pipelineState.goal),
  past_goals: pipelineState.pastGoals.map(goalRow),
  sprint: sprintRow(pipelineState.sprint),
  sprint_history: pipelineState.pastSprints.map(sprintRow),
  transitions: transitionRows(pipelineState),
  waiting_transitions: pipelineState.waiting.map(({ isShort, ...waiting }) => ({
    ...waiting,
    is_short: isShort,
  })),
  discovered: pipelineState.discoveries.map(({ time, task, agent, disposition, ...discovery }) => ({
    ...discovery,
    by: agent,
    during: task,
    created: time,
    converted_to_task: disposition,
  })),
  human_notes: pipelineState.notes.map(({ isHandled, ...note }) => ({
    ...stamped(note),
    is_handled: isHandled,
  })),
  spec_changes: pipelineState.specChanges.map(({ ref, decision, ...change }) => ({
    ...stamped(change),
    spec: ref,
    decision: decision && stamped(decision),
  })),
  anomalies: pipelineState.anomalies.map(({ agent, ...rest }) => ({
    ...stamped(rest),
    reporter: agent,
  })),
  lessons: pipelineState.lessons.map(stamped),
  circuit_breaker: breakerRow(pipelineState.breaker),
  orchestration: {
    runs: pipelineState.orchestrations,
    raised: settled(pipelineState, open),
    replanned: pipelineState.replanned,
    assessments: Object.entries(pipelineState.assessments).map(([task, assessment]) => ({
      task,
      ...stamped(assessment),
    })),
  },
});
