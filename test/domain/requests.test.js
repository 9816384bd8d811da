import assert from 'node:assert/strict';
import { isReported } from '#src/domain/requests/agent-request.js';
import * as sections from '#dist/domain/spec-section.js';
import { judgeRequest } from '#src/domain/requests/mailbox-rules.js';
import { operationsOf, operationsOn } from '#src/domain/requests/operations.js';
import { subtask } from '#support/pipeline-board.js';
import { newTask, PAIR } from '#support/tasks.js';

const row = (id, state, more) => ({
  id,
  state,
  status: state,
  role_pair: 'code',
  depends_on: [],
  ...more,
});
const lookups = {
  markdown: () => sections,
  file: (path) => ({ 'spec.md': '# Sum\n\n# Mean\n' })[path],
  board: () => ({
    tasks: [
      row('stuck', 'judged'),
      row('broken', 'blocked'),
      row('gone', 'lost'),
      row('done', 'delivered'),
      row('after', 'open', { depends_on: ['stuck'] }),
      row('look', 'open', { role_pair: 'analysis' }),
    ],
    role_pairs: { code: ['analysis'], analysis: [] },
    default_role_pair: 'code',
    discoveries: ['d1'],
    spec_changes: ['s1'],
  }),
};
const PLANNER = {
  task: 'p',
  role: 'planner',
  roleType: 'doer',
  output: { isMissing: true, to: 'code' },
};
const ORCHESTRATOR = { task: 'p', role: 'orchestrator', roleType: 'orchestrator' };

/** The message of the last request's refusal, or `accepted`. */
function answer(caller, ...requests) {
  const journal = [];
  const rulings = requests.map((request) => {
    const ruling = judgeRequest({ task: 'p', ...request }, caller, journal, lookups);
    if (ruling.outcome === 'accepted') journal.push(ruling);
    return ruling.message ?? ruling.outcome;
  });
  return rulings.at(-1);
}

/** The request as the journal keeps it. */
const kept = (caller, request) =>
  judgeRequest({ task: 'p', ...request }, caller, [], lookups).request;

describe("a planner's output", () => {
  const set = (output) => ({ command: 'set-task-output', output });
  const one = (more) => [subtask('A', more)];
  for (const [name, output, message] of [
    ['an object', { tasks: [] }, /--output/],
    ['no done_when', [{ desc: 'A', scope: 'x' }], /"done_when" of entry 0/],
    ["a task list's key", [{ description: 'A', done: 'x', scope: 'x' }], /Call it "desc"/],
    [
      'a cycle',
      [subtask('A', { depends_on: [1] }), subtask('B', { depends_on: ['0'] })],
      /cycle.*0 → 1 → 0/,
    ],
    ['an index past the end', one({ depends_on: ['1'] }), /from "0" to "0"/],
    ['5,000 entries', Array(5000).fill(subtask('A')), /5000 entries, and the limit is 200/],
    ['a negative index', one({ depends_on: [-1] }), /from "0" to "0"/],
    ['a selection of no inputs', one({ inherit_inputs: { mode: 'selected' } }), /selects nothing/],
    ['inputs as a word', one({ inherit_inputs: 'all' }), /is not an object/],
    ['an index with a tail', one({ depends_on: ['0a'] }), /from "0" to "0"/],
    ['an unknown size', one({ size: 'vast' }), /small, medium, large/],
    ['a missing spec', one({ spec_ref: 'no.md' }), /"no.md", which does not exist/],
    ['a spec outside the checkout', one({ plan_ref: '../spec.md' }), /does not exist/],
    ['a missing heading', one({ spec_ref: 'spec.md#Median' }), /use one of: Sum, Mean/],
    ['an unknown dependency', one({ task_depends_on: ['x'] }), /"x", which is no task/],
    ['an abandoned dependency', one({ task_depends_on: ['gone'] }), /Leave it out/],
    ['a dependency downstream', one({ task_depends_on: ['look'] }), /comes after code/],
  ]) {
    it(`is refused for ${name}`, () => assert.match(answer(PLANNER, set(output)), message));
  }

  it('keeps what its entries give, takes null for nothing, and may have 200 of them', () => {
    const given = { plan_ref: 'spec.md', inherit_inputs: { mode: 'selected', tasks: ['done'] } };
    const [entry] = kept(PLANNER, set(one({ ...given, size: null }))).output;
    assert.deepEqual({ plan_ref: entry.plan_ref, inherit_inputs: entry.inherit_inputs }, given);
    for (const mode of ['all', 'none'])
      assert.equal(answer(PLANNER, set(one({ inherit_inputs: { mode } }))), 'accepted');
    const entries = Array.from({ length: 200 }, (_, at) => subtask(`Part ${at}`));
    entries[0].depends_on = ['199'];
    assert.equal(answer(PLANNER, set(entries)), 'accepted');
  });

  it('allocates all of its entries to coders, or none', () => {
    const caller = { ...PLANNER, output: { to: 'analysis', allocatesTo: 'code' } };
    const marked = (...marks) =>
      set(
        marks.map((coding_allocation) =>
          subtask('A', { coding_allocation, task_depends_on: ['look'] }),
        ),
      );
    assert.match(answer(caller, marked(true, 'false')), /on some entries only/);
    assert.match(answer(caller, marked(true, true)), /comes after code/);
    assert.equal(answer(caller, marked(false, null)), 'accepted');
  });

  it('is refused at submission if a document that it names has gone since', () => {
    const journal = [{ request: set(one({ plan_ref: 'moved.md' })) }];
    const submit = (caller) =>
      judgeRequest({ task: 'p', command: 'submit-for-review' }, caller, journal, lookups);
    assert.match(submit(PLANNER).message, /"moved.md", which does not exist/);
    assert.equal(submit({ ...PLANNER, output: { givenSpec: 'moved.md' } }).outcome, 'accepted');
  });

  it('names no document outside the checkout, even one that exists', () => {
    const outcomeOf = (plan_ref) =>
      judgeRequest({ task: 'p', ...set(one({ plan_ref })) }, PLANNER, [], { file: () => 'Text' })
        .outcome;
    for (const ref of ['/a.md', '../a.md', 'docs/../../a.md', '..'])
      assert.equal(outcomeOf(ref), 'refused', ref);
    for (const ref of ['docs/a.md', 'a..b.md', 'a.txt#part'])
      assert.equal(outcomeOf(ref), 'accepted', ref);
  });

  it('must be there at submission', () => {
    const submit = { command: 'submit-for-review' };
    assert.match(answer(PLANNER, set([{}]), submit), /First run: liza set-task-output p/);
    assert.equal(answer(PLANNER, set(one({ spec_ref: 'spec.md#mean' })), submit), 'accepted');
  });
});

describe("the orchestrator's commands", () => {
  const add = (...tasks) => ({
    command: 'add-tasks',
    tasks: tasks.map((task) => ({ desc: 'A', done: 'B', ...task })),
  });
  const supersede = (by) => ({ command: 'supersede-task', id: 'stuck', by, reason: 'Split' });
  const says = (...requests) => answer(ORCHESTRATOR, ...requests);

  it('are checked against the board as its earlier ones leave it', () => {
    assert.match(says(supersede('n')), /no task "n"/);
    assert.equal(says(add({ id: 'n' }), supersede('n')), 'accepted');
    assert.match(says(add({ id: 'n' }), add({ id: 'N' })), /already/);
    assert.match(says(add({ id: 'n', depends: ['after'] }), supersede('n')), /cycle/);
    assert.match(says(add({ id: 'a', depends: 'b' }, { id: 'b', depends: 'a' })), /cycle/);
    assert.match(says(add({ id: '../x' })), /Choose another/);
  });

  it('unblock only what it may judge', () => {
    const unblock = (id) => says({ command: 'unblock-task', id, reason: 'Go' });
    assert.equal(unblock('stuck'), 'accepted');
    assert.match(unblock('broken'), /Only a person/);
    assert.match(unblock('after'), /not blocked/);
  });

  it('reopen no task that has ended, be it by an earlier command of the run', () => {
    const cancel = (id) => ({ command: 'cancel-task', id, reason: 'Not needed' });
    const unblock = { command: 'unblock-task', id: 'stuck', reason: 'Go' };
    for (const id of ['done', 'gone']) assert.match(says(cancel(id)), /which is final/);
    assert.match(says(cancel('stuck'), cancel('stuck')), /is ABANDONED, which is final/);
    assert.match(says(supersede('look'), cancel('stuck')), /is SUPERSEDED, which is final/);
    assert.match(says(unblock, unblock), /is unblocked, not blocked/);
    assert.equal(says(unblock, cancel('stuck')), 'accepted');
  });

  it('add no task that could never start, and no more than 200', () => {
    const many = (length) => add(...Array.from({ length }, (_, at) => ({ id: `n${at}` })));
    assert.equal(says(many(200)), 'accepted');
    for (const [request, message] of [
      [many(201), /has 201 tasks/],
      [many(0), /has 0 tasks/],
      [add({ id: 'n' }, { id: 'N' }), /appears twice/],
      [add({ id: 'n', depends: 'nowhere' }), /nowhere, which is not a task/],
      [add({ id: 'n', depends: 'after, gone' }), /names gone, .*Leave it out/],
      [add({ id: 'n', spec: 'no.md' }), /does not exist/],
      [add({ id: 'n', role_pair: 'art' }), /"role_pair" of task 1 cannot be "art"/],
      [add({ id: 'n', priority: -1 }), /not a whole number/],
      [add({ id: 'n', priority: 'high' }), /not a whole number/],
    ])
      assert.match(says(request), message);
    const [first, second] = [
      { id: 'm', priority: 0, size: null, type: '' },
      { id: 'n', spec: 'no.md', depends: 'm' },
    ];
    assert.equal(says(add(first, second)), 'accepted');
  });

  it('reach the pipeline as they were given, if they name what is on the board', () => {
    for (const request of [
      supersede(['after']),
      { command: 'cancel-task', id: 'after', reason: 'Not needed' },
      { command: 'unblock-task', id: 'stuck', reason: 'Go', newIteration: true },
      { command: 'unblock-task', id: 'stuck', reason: 'Go', newIteration: false },
      { command: 'assess-blocked', id: 'broken', note: 'Log in', awaits: ['after'] },
      { command: 'assess-blocked', id: 'stuck', note: 'Choose', awaits: [] },
      ...['deferred', 'dismissed', 'after'].map((disposition) => ({
        command: 'set-discovery-disposition',
        id: 'd1',
        disposition,
      })),
      { command: 'accept-spec-change', id: 's1' },
      { command: 'sprint-checkpoint', reason: 'Look' },
    ]) {
      assert.deepEqual(kept(ORCHESTRATOR, request), request);
      assert.equal(isReported(request), true);
    }
    assert.match(says({ command: 'accept-spec-change', id: 's2' }), /Use one of: s1/);
    assert.match(says({ command: 'assess-blocked', id: 'after', note: 'No' }), /not blocked/);
    assert.match(
      says({ command: 'set-discovery-disposition', id: 'd1', disposition: 'x' }),
      /no task "x"/,
    );
  });

  it('are limited by allowed-operations, and closed to other roles', () => {
    const operations = operationsOf(
      { name: 'orchestrator', operations: ['add-tasks'] },
      'orchestrator',
    );
    assert.equal(answer({ ...ORCHESTRATOR, operations }, add({ id: 'n' })), 'accepted');
    assert.match(
      answer({ ...ORCHESTRATOR, operations }, supersede('after')),
      /cannot run "supersede-task"/,
    );
    assert.match(answer(PLANNER, add({ id: 'n' })), /cannot run "add-tasks"/);
  });
});

describe('a submission', () => {
  it('may name HEAD or a hash, and no other commit', () => {
    const submit = (ref) =>
      answer(
        PLANNER,
        { command: 'set-task-output', output: [subtask('A')] },
        { command: 'submit-for-review', ref },
      );
    for (const ref of ['HEAD', 'abc1234']) assert.equal(submit(ref), 'accepted', ref);
    for (const ref of ['ORIG_HEAD', 'HEAD~1', 'a', 'topic/xyz'])
      assert.match(submit(ref), /as it stands/, ref);
  });
});

describe('an anomaly', () => {
  it('must have a known type, and the details of that type', () => {
    const record = (type, details) => answer(PLANNER, { command: 'record-anomaly', type, details });
    assert.match(record('oddity'), /retry_loop/);
    assert.match(record('retry_loop', { count: 3 }), /lacks error_pattern/);
    assert.equal(record('retry_loop', { count: 3, error_pattern: 'x' }), 'accepted');
  });

  it('is kept whole, if its details are an object of up to 4,096 characters', () => {
    const anomaly = (details) => ({ command: 'record-anomaly', type: 'workaround', details });
    const ofLength = (length) => ({ a: 'x'.repeat(length - '{"a":""}'.length) });
    assert.deepEqual(kept(PLANNER, anomaly(ofLength(4096))), anomaly(ofLength(4096)));
    for (const details of [ofLength(4097), ['a'], 'a'])
      assert.match(answer(PLANNER, anomaly(details)), /not a JSON object of up to 4096/);
  });
});

describe('a discovery or a lesson', () => {
  it('waits for the end of the sprint unless it is urgent', () => {
    const found = { command: 'record-discovery', description: 'A leak' };
    assert.deepEqual(kept(PLANNER, found), { ...found, severity: 'medium', urgency: 'deferred' });
    const urgent = { ...found, severity: 'critical', urgency: 'immediate' };
    assert.deepEqual(kept(PLANNER, urgent), urgent);
  });

  it('comes from the sprint analyzer alone, in at most 400 characters', () => {
    const analyzer = { ...ORCHESTRATOR, task: '_duty', role: 'sprint-analyzer' };
    const lesson = (length) => ({ command: 'record-lesson', text: 'x'.repeat(length) });
    assert.deepEqual(kept(analyzer, lesson(400)), lesson(400));
    assert.match(answer(analyzer, lesson(401)), /Cut it to 400/);
    assert.match(answer(ORCHESTRATOR, lesson(1)), /cannot run "record-lesson"/);
    assert.match(
      answer(analyzer, { command: 'cancel-task' }),
      /Use one of: record-lesson, mark-blocked\./,
    );
  });
});

describe('a fork', () => {
  const fork = (length, more) => ({
    command: 'fork',
    tasks: Array(length).fill({ desc: 'A', done: 'B', ...more }),
  });

  it('has from one to eight subtasks, none of which waits for another', () => {
    assert.deepEqual(kept(PLANNER, fork(8, { size: 'small' })), fork(8, { size: 'small' }));
    for (const length of [0, 9]) assert.match(answer(PLANNER, fork(length)), /Give from 1 to 8/);
    assert.match(answer(PLANNER, fork(2, { depends_on: [0] })), /run side by side/);
  });

  it("may be a delegation of one subtask, and is no news for the pipeline, like all about a run's own work", () => {
    const work = { desc: 'A', done: 'B' };
    assert.deepEqual(kept(PLANNER, { command: 'delegate', ...work }).tasks, [work]);
    for (const command of ['fork', 'delegate', 'write-checkpoint', 'declare', 'set-task-output'])
      assert.equal(isReported({ command }), false, command);
  });

  it('is open to a coder within the depth, unless its task ends in a pull request or a plan', () => {
    const mayFork = (fields) => operationsOn(newTask('t', fields), 'doer', 2).includes('fork');
    assert.deepEqual([{}, { forkOf: { depth: 1 } }].map(mayFork), [true, true]);
    const analysis = { ...PAIR, cleanState: 'CLEAN' };
    for (const fields of [
      { forkOf: { depth: 2 } },
      { delivery: {} },
      { type: 'planning' },
      { pair: analysis },
      { agenda: [] },
    ])
      assert.equal(mayFork(fields), false, Object.keys(fields)[0]);
  });
});

describe('allowed-operations', () => {
  const has = (operation, operations, ...role) =>
    operationsOf({ operations }, ...role).includes(operation);

  it('cannot take from a planner the means to give its output', () => {
    assert.equal(has('set-task-output', [], 'doer', { cleanState: 'CLEAN' }), true);
    assert.equal(has('handoff', [], 'doer', { cleanState: 'CLEAN' }), false);
    assert.equal(has('set-task-output', [], 'doer', {}), false);
  });

  it('let whoever may unblock a task accept a changed spec', () => {
    assert.equal(has('accept-spec-change', ['unblock-task'], 'orchestrator'), true);
    assert.equal(has('cancel-task', ['unblock-task'], 'orchestrator'), false);
    assert.equal(has('accept-spec-change', [], 'orchestrator'), false);
  });
});
