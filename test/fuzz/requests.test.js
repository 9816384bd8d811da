import assert from 'node:assert/strict';
import fc from 'fast-check';
import { judgeRequest } from '#dist/domain/requests/mailbox-rules.js';
import * as sections from '#dist/domain/spec-section.js';
import { damaged, holds } from '#support/fuzzing.js';
import { COMMIT, DOER, REVIEWER } from '#support/jobs.js';

const brief = (id, state) => ({ id, state, status: state, role_pair: 'code', depends_on: [] });
const LOOKUPS = {
  board: () => ({
    tasks: [brief('open', 'open'), brief('stuck', 'judged'), brief('lost', 'lost')],
    ...{ role_pairs: { plan: ['code'], code: [] }, default_role_pair: 'code' },
    ...{ discoveries: ['found'], spec_changes: ['changed'] },
  }),
  file: (path) => (path === 'spec.md' ? '# Part' : undefined),
  markdown: () => sections,
};

const words = { desc: 'a', scope: 'a', size: 'small' };
const subtask = { ...words, done_when: 'a', spec_ref: 'spec.md#Part', validation: ['a'] };
const own = (requests) =>
  Object.entries(requests).map(([command, fields]) => ({ command, task: DOER.task, ...fields }));

const DOERS = own({
  'write-checkpoint': {
    ...{ intent: 'a', validationPlan: 'a', filesToModify: ['a'], impact: 'standard' },
    scopeExtensions: [{ file: 'a', justification: 'a' }],
  },
  declare: { subject: 'a', reason: 'a' },
  'set-task-output': {
    output: [
      { ...subtask, task_depends_on: ['open'], inherit_inputs: { mode: 'selected', tasks: ['a'] } },
      { ...subtask, depends_on: [0] },
    ],
  },
  'submit-for-review': { ref: 'HEAD' },
  handoff: { summary: 'a', nextStep: 'a', keyFiles: ['a'] },
  fork: { tasks: [{ ...words, done: 'a' }] },
  delegate: { ...words, done: 'a' },
});
const REVIEWERS = own({
  'submit-verdict': {
    ...{ verdict: 'APPROVED', reviewCommit: COMMIT, reason: 'a' },
    ...{ met: ['1: a'], findings: ['a.js:1: a'], accept: [] },
  },
});
const ORCHESTRATORS = own({
  'add-tasks': {
    tasks: [{ ...words, id: 'new', done: 'a', priority: 2, depends: ['open'], role_pair: 'code' }],
  },
  'supersede-task': { id: 'stuck', by: ['open'], reason: 'a' },
  'cancel-task': { id: 'open', reason: 'a' },
  'unblock-task': { id: 'stuck', reason: 'a', newIteration: true },
  'assess-blocked': { id: 'stuck', note: 'a', awaits: ['open'] },
  'set-discovery-disposition': { id: 'found', disposition: 'open' },
  'accept-spec-change': { id: 'changed', reason: 'a' },
  'sprint-checkpoint': { reason: 'a' },
});
const EVERYONES = own({
  'mark-blocked': { reason: 'a', questions: ['a'] },
  'record-discovery': { description: 'a', severity: 'low', urgency: 'deferred' },
  'record-anomaly': { type: 'retry_loop', details: { count: 1, error_pattern: 'a' } },
});
const ALL = [...DOERS, ...REVIEWERS, ...ORCHESTRATORS, ...EVERYONES];

const ROLES = [
  ['a doer', DOER, DOERS],
  ['a planner', { ...DOER, output: { isMissing: false, to: 'code' } }, DOERS],
  ['a reviewer', REVIEWER, REVIEWERS],
  ['an orchestrator', { ...DOER, role: 'orchestrator', roleType: 'orchestrator' }, ORCHESTRATORS],
];

describe('a mailbox request, damaged', () => {
  for (const [who, caller, requests] of ROLES) {
    const allowed = [...requests, ...EVERYONES];
    const judge = (sent) => judgeRequest(sent, caller, [], LOOKUPS);

    it(`is refused in words, or is one that ${who} may make`, () => {
      for (const sound of allowed) assert.equal(judge(sound).outcome, 'accepted', sound.command);
      const others = allowed.map((request) => ({ ...request, task: 'open' }));
      const isRuled = (text) => {
        const sent = JSON.parse(text);
        const { outcome, code, message, request } = judge(sent);
        if (outcome === 'refused') {
          assert.match(code, /^(validation|permission_denied)$/);
          return assert.doesNotMatch(message, /undefined|\[object |^[^]{1000}|^$/);
        }
        const isAmong = (some) => some.some(({ command }) => command === request.command);
        assert.ok(isAmong(allowed) && request.command === sent.command);
        assert.ok(sent.task === caller.task || isAmong(ORCHESTRATORS));
        if (request.verdict) assert.equal(request.reviewCommit, COMMIT);
      };
      const texts = [damaged(allowed), damaged(allowed), damaged([...ALL, ...others]), fc.json()];
      holds(400, fc.property(fc.oneof(...texts), isRuled));
    });

    it(`gives ${who} nothing through a key named __proto__`, () => {
      for (const request of ALL) {
        const sent = JSON.parse(`{"__proto__":${JSON.stringify(request)}}`);
        assert.equal(judge(sent).code, 'permission_denied');
      }
    });
  }

  it('names the field that holds an object in the place of a number', () => {
    const [, [, planner], , [, orchestrator]] = ROLES;
    const refusal = (caller, request) => judgeRequest(request, caller, [], LOOKUPS).message;
    const odd = { toString: 1 };
    const [output] = own({ 'set-task-output': { output: [{ ...subtask, depends_on: [odd] }] } });
    assert.match(refusal(planner, output), /^"depends_on" of entry 0 is not plain text/);
    const adding = { command: 'add-tasks', tasks: [{ id: 'new', priority: odd }] };
    assert.match(refusal(orchestrator, adding), /^"priority" of task 1 is not plain text/);
  });
});
