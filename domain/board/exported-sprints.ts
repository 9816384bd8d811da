import { z } from 'zod';
import type { Goal, Pattern } from '../engine/pipeline/control.js';
import type { Breaker, StoredSprint } from '../pipeline/state.js';
import {
  Count,
  figure,
  Flag,
  Keyword,
  list,
  LONG_AGO,
  Mapping,
  Moment,
  optional,
  Text,
  Time,
  UsageCells,
  usageIn,
  Word,
} from './cells.js';

// A board's goals, sprints and breaker, as upstream or pipeline-rows.ts writes them.

export const GoalRow = z
  .object({
    id: Word,
    description: Text,
    spec_ref: Text,
    entry_point: Text,
    base_commit: Text,
    created: Moment,
    ended: Time,
    status: Keyword.pipe(z.enum(['IN_PROGRESS', 'COMPLETED', 'ABORTED'])).default('IN_PROGRESS'),
    auto_resume: optional(Flag),
    no_follow_up: optional(Flag),
    is_planned: Flag.default(false),
    integration_rounds: list(z.object({ commit: Word, tasks: list(Word) })),
    extra_rounds: Count,
  })
  .transform((goal): Goal => ({
    id: goal.id,
    description: goal.description ?? '',
    specRef: goal.spec_ref ?? '',
    entryPoint: goal.entry_point,
    autoResume: goal.auto_resume,
    noFollowUp: goal.no_follow_up,
    created: goal.created,
    ended: goal.ended,
    status: goal.status,
    baseCommit: goal.base_commit,
    isPlanned: goal.is_planned,
    rounds: goal.integration_rounds,
    extraRounds: goal.extra_rounds,
  }));

const Trigger = Keyword.pipe(
  z.enum(['PLANNING_COMPLETE', 'MANY_TO_ONE_READY', 'DEADLINE', 'INTEGRATION_EXHAUSTED']),
);
const Timeline = z.object({ started: Time, checkpoint_at: Time, ended: Time });
const Made = z.object({ id: Word, role_pair: Word, status: Word, summary: Word });

const Metric = figure().nullable();

const figuresIn = (metrics: Record<string, unknown> = {}): Record<string, number | null> =>
  Object.fromEntries(
    Object.entries(metrics).flatMap(([name, value]) => {
      const { data } = Metric.safeParse(value);
      return data === undefined ? [] : [[name, data]];
    }),
  );

// In upstream's sprint_history the times stand beside the number, not under `timeline`.
export const SprintRow = Timeline.extend({
  number: figure(z.number().int().nonnegative()).default(1),
  goal_ref: Text,
  timeline: optional(Timeline),
  status: Keyword.pipe(z.enum(['IN_PROGRESS', 'CHECKPOINT', 'COMPLETED', 'ABORTED'])),
  checkpoint_trigger: Text,
  checkpoint_reason: Text,
  checkpoint_by_agent: optional(Flag),
  made: list(Made),
  to_read: list(Word),
  usage: optional(UsageCells),
  metrics: optional(Mapping),
}).transform((row): StoredSprint => {
  const { started, checkpoint_at: reached, ended } = row.timeline ?? row;
  const checkpoint = {
    trigger: Trigger.safeParse(row.checkpoint_trigger).data ?? ('REQUESTED' as const),
    time: reached ?? started ?? LONG_AGO,
    reason: row.checkpoint_reason,
    byAgent: row.checkpoint_by_agent,
  };
  // Upstream leaves the trigger of a checkpoint that has been passed.
  const hasCheckpoint =
    row.status === 'CHECKPOINT' || (row.status !== 'IN_PROGRESS' && row.checkpoint_trigger);
  return {
    number: row.number || 1,
    goal: row.goal_ref,
    status: row.status,
    started,
    ended,
    checkpoint: hasCheckpoint ? checkpoint : undefined,
    summary: row.usage && {
      made: row.made.map(({ role_pair: rolePair, ...task }) => ({ ...task, rolePair })),
      toRead: row.to_read,
      usage: usageIn(row.usage),
      metrics: figuresIn(row.metrics),
    },
  };
});

const Response = Keyword.pipe(z.enum(['WARNING', 'CHECKPOINT', 'HALT'])).catch('HALT');
const PatternRow = z.object({
  name: Word,
  severity: Word,
  response: Response,
  summary: Word,
  key: Word,
  tasks: list(Word),
  evidence: list(Word),
});

const Trip = z
  .object({
    timestamp: Moment,
    pattern: Text,
    severity: Text,
    response: Response,
    resolved_at: Time,
    patterns: optional(list(PatternRow)),
  })
  .transform(({ pattern: name = 'unnamed', severity = '', response, ...trip }) => {
    const summary = `The imported board reports ${name}.`;
    const named: Pattern = {
      name,
      severity,
      response,
      summary,
      key: name,
      tasks: [],
      evidence: [],
    };
    return { time: trip.timestamp, patterns: trip.patterns ?? [named], resumed: trip.resolved_at };
  });

export const BreakerRow = z
  .object({
    status: Keyword.default('OK'),
    current_trigger: optional(Trip),
    muted_until: Time,
    warned: optional(list(Word)),
    history: list(Trip),
  })
  .transform(({ status, current_trigger: current, warned, ...row }): Breaker => {
    const history = row.history.flatMap(({ resumed, ...trip }) =>
      resumed ? { ...trip, resumed } : [],
    );
    const { time, patterns } = current ?? row.history.at(-1) ?? Trip.parse({});
    // Only Liza writes `warned`. In upstream's file, the last resume is what mutes.
    const lastResumed = warned ? [] : history.map(({ resumed }) => resumed).sort();
    return {
      tripped: status === 'TRIGGERED' ? { time, patterns } : undefined,
      mutedUntil: row.muted_until ?? lastResumed.at(-1),
      warned: warned ?? [],
      history,
    };
  });
