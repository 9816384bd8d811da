import { newPipelineState } from '#src/domain/pipeline/state.js';

const time = '2026-03-01T08:00:00.000Z';
const later = '2026-03-02T08:00:00.000Z';
const from = (id) => ({ id, time, task: 'plan', agent: 'coder-1' });
const goal = {
  ...{ id: 'goal-2', description: 'Ship', specRef: 'a.md#b', entryPoint: 'technical-spec' },
  ...{ created: time, status: 'IN_PROGRESS', baseCommit: '1234567', isPlanned: true },
  ...{ rounds: [{ commit: '1e10', tasks: ['ia-1'] }], extraRounds: 1 },
  ...{ autoResume: true, noFollowUp: false },
};
const sprint = {
  ...{ number: 2, goal: 'goal-2', status: 'CHECKPOINT', started: time },
  checkpoint: { trigger: 'DEADLINE', time: later, reason: 'Time is up', byAgent: true },
  summary: {
    made: [{ id: 'plan', rolePair: 'code-planning-pair', status: 'MERGED', summary: 'Plan' }],
    toRead: ['plan.md'],
    usage: { inputTokens: 1, cachedTokens: 2, outputTokens: 3, costUsd: 0.5, unpricedRuns: 4 },
    metrics: { merged: 1, first_pass_rate: null },
  },
};
const patterns = ['HALT', 'WARNING'].map((response) => ({
  ...{ name: 'retry_cluster', severity: 'FLAW', response, summary: 'Again.', key: response },
  ...{ tasks: ['plan'], evidence: ['no'] },
}));
const change = { time, ref: 'a.md#b', hash: 'abc', held: ['x'], merged: ['y'] };

/** A pipeline with every field that an export keeps. */
export const fullPipeline = {
  ...newPipelineState(),
  goal,
  pastGoals: [{ ...goal, id: 'goal-1', status: 'COMPLETED', ended: later, isPlanned: false }],
  sprint,
  pastSprints: [{ ...sprint, number: 1, status: 'COMPLETED', ended: later }],
  instances: {
    'plan/to-code': { released: 'proceed', children: ['plan-code-0'] },
    'empty/to-code': { children: [] },
    'next/to-code': { released: 'resume' },
  },
  waiting: [{ key: 'a/join', task: 'b', transition: 'join', to: 'p', isShort: true, lost: 1 }],
  replanned: { old: 'old-replan-1' },
  discoveries: [
    {
      ...{ ...from('d-1'), description: 'Slow', severity: 'low', urgency: 'immediate' },
      ...{ recommendation: 'Cache', disposition: 'deferred' },
    },
  ],
  anomalies: [{ ...from('a-1'), type: 'retry_loop', details: { count: 3, error_pattern: 'no' } }],
  notes: [{ id: 'n-1', time, for: 'all', message: 'Two\nlines', isHandled: true }],
  specChanges: [
    { id: 's-1', ...change },
    { id: 's-2', ...change, decision: { by: 'you', time: later, reason: 'Fine' } },
  ],
  lessons: [{ ...from('l-1'), text: 'Test first', role: 'coder' }],
  assessments: { x: { time, note: 'Wait', awaits: ['y'] } },
  breaker: {
    tripped: { time: later, patterns },
    mutedUntil: time,
    warned: ['k'],
    history: [{ time, patterns, resumed: later }],
  },
  raised: ['HUMAN_NOTE/n-1'],
  orchestrations: 3,
};
