import assert from 'node:assert/strict';
import { BoardIndex } from '#src/domain/board/board-index.js';
import { rateOf } from '#src/domain/calibration/score.js';
import { possibleFaults } from '#src/domain/calibration/seed-fault.js';
import { criteriaOf } from '#src/domain/review/criteria.js';
import { judgeRequest } from '#src/domain/requests/mailbox-rules.js';
import { canMeetPolicy, nextReviewer, vendorOf } from '#src/domain/engine/task/review-policy.js';
import { findCycle, refuseBatch } from '#src/domain/scheduling/dependencies.js';
import {
  deadDependencies,
  dependantsOf,
  pickApart,
  unmetDependencies,
} from '#src/domain/engine/project/schedule.js';
import { covers, overlaps, scopePaths } from '#src/domain/engine/project/scope.js';
import { newTask } from '#support/tasks.js';

const ids = (tasks) => tasks.map(({ id }) => id);

describe('scheduling', () => {
  const readyAmong = (...tasks) => ids(new BoardIndex(tasks).ready.first(Infinity, () => true));
  const done = (id, phase) => ({ ...newTask(id), phase });
  const finder =
    (...tasks) =>
    (id) =>
      tasks.find((task) => task.id === id);

  it('orders by priority, then by how many tasks wait, then by age', () => {
    const open = [
      newTask('old'),
      newTask('hub'),
      newTask('x', { dependsOn: ['hub'] }),
      newTask('first', { priority: 0 }),
    ];
    assert.deepEqual(readyAmong(...open), ['first', 'hub', 'old']);
  });

  it("waits for a superseded task's replacements, and never builds on reverted work", () => {
    const task = newTask('t', { dependsOn: ['a'] });
    const a = done('a', { name: 'superseded', by: ['b'] });
    assert.deepEqual(readyAmong(task, a, newTask('b')), ['b']);
    assert.deepEqual(readyAmong(task, a, done('b', { name: 'merged' })), ['t']);
    assert.deepEqual(
      deadDependencies(task, finder(a, done('b', { name: 'merged', revertCommit: 'r' }))),
      ['a'],
    );
  });

  it('tells a dependency that can never be met from one that is not met yet', () => {
    const find = finder(
      newTask('open'),
      done('merged', { name: 'merged' }),
      done('abandoned', { name: 'abandoned' }),
      done('dropped', { name: 'superseded', by: [] }),
      done('split', { name: 'superseded', by: ['merged', 'abandoned'] }),
    );
    const task = newTask('t', {
      dependsOn: ['open', 'merged', 'abandoned', 'dropped', 'split', 'deleted'],
    });
    assert.deepEqual(deadDependencies(task, find), ['abandoned', 'dropped', 'split', 'deleted']);
    assert.deepEqual(unmetDependencies(task, find), ['open', 'abandoned', 'dropped', 'deleted']);
  });

  it('lets no replacement wait for itself', () => {
    const task = newTask('t', { dependsOn: ['a'] });
    assert.deepEqual(
      unmetDependencies(task, finder(task, done('a', { name: 'superseded', by: ['t'] }))),
      [],
    );
  });

  it('finds all that depend on a task, through others too', () => {
    const tasks = [
      newTask('c', { dependsOn: ['b'] }),
      newTask('b', { dependsOn: ['a'] }),
      newTask('a'),
      newTask('x'),
    ];
    assert.deepEqual(ids(dependantsOf('a', tasks)), ['c', 'b']);
  });

  it('prefers tasks whose scopes do not overlap, but leaves no slot empty for that', () => {
    const [a, b, c] = [
      newTask('a', { scope: 'src/x.js' }),
      newTask('b', { scope: 'src/**' }),
      newTask('c', { scope: 'lib/' }),
    ];
    assert.deepEqual(ids(pickApart([a, b, c], [], 2)), ['a', 'c']);
    assert.deepEqual(ids(pickApart([b, c], [a], 2)), ['c', 'b']);
    assert.deepEqual(ids(pickApart([b, { ...c, priority: 2 }], [a], 1)), ['b']);
  });

  it('looks at a task once, however many ways lead to it', () => {
    const looks = [];
    const edges = { a: ['b', 'c'], b: ['d'], c: ['d'], d: [] };
    assert.equal(
      findCycle(['a'], (id) => looks.push(id) && edges[id]),
      undefined,
    );
    assert.deepEqual(looks.sort(), ['a', 'b', 'c', 'd']);
  });

  it('finds a cycle at the end of a chain of ten thousand', () => {
    const chain = Array.from({ length: 10_000 }, (_, at) => ({
      id: `t${at}`,
      dependsOn: [`t${at + 1}`],
    }));
    assert.match(
      refuseBatch([...chain, { id: 't10000', dependsOn: ['t9999'] }], []),
      /t9999 → t10000 → t9999/,
    );
  });
});

describe('scope', () => {
  it('reads lists of paths, and leaves prose to the reviewer', () => {
    const exists = (name) => ['lib', 'my docs'].includes(name);
    assert.deepEqual(scopePaths('./src/, `a.js` b/c.js\r\n- lib; *.{js,ts}', exists), [
      'src',
      'a.js',
      'b/c.js',
      'lib',
      '*.{js,ts}',
    ]);
    assert.deepEqual(
      scopePaths('my docs, src/é x.ts', (name) => exists(name) || name === 'src/é x.ts'),
      ['my docs', 'src/é x.ts'],
    );
    for (const prose of [
      'the auth module',
      'auth',
      'Only src/a.js and its tests',
      'lib, and its callers',
    ])
      assert.equal(scopePaths(prose, exists), undefined);
  });

  it('takes names without a space for paths where it cannot look, and / for everything', () => {
    assert.deepEqual(scopePaths('lib, /docs//, /'), ['lib', 'docs', '.']);
    assert.equal(scopePaths('the parser'), undefined);
  });

  it('takes a name with brackets as text, and a folder whole', () => {
    assert.ok(covers('app/[id]/page.ts', 'app/[id]/page.ts') && covers('src', 'src/a/b.js'));
    assert.ok(!covers('src', 'src2/a.js') && !covers('src/*.js', 'src/a.ts'));
  });

  it('matches a glob at any depth unless it names a folder, hidden files too', () => {
    for (const pattern of ['*.js', 'src/*.js', './src/', '.'])
      assert.ok(covers(pattern, 'src/.a.js'), pattern);
    assert.ok(!covers('src/*.js', 'lib/src/a.js'));
  });

  it('overlaps another if any of their paths could meet, going by the folder of a glob', () => {
    assert.ok(overlaps(['docs', 'src/a*.js'], ['lib', 'src/b.js']) && overlaps(['*.js'], ['lib']));
    assert.ok(overlaps(['src/*/a.js'], ['src/ui/a.js']) && overlaps(['ab*.js'], ['abc.js']));
    assert.ok(!overlaps(['src/ui/**/*.js'], ['src/api/a.js']));
  });
});

describe('criteria', () => {
  it('are the items of a list, or else the whole text', () => {
    assert.deepEqual(criteriaOf('Add it', 'a is 1; b is 2'), ['a is 1; b is 2']);
    assert.deepEqual(criteriaOf('Add it', 'All of:\r\n- [ ] a\r\n  and more\r\n\r\n* [X] b'), [
      'a and more',
      'b',
    ]);
    assert.deepEqual(criteriaOf('Add it\n- [ ] c\n- note\n```\n- [ ] code\n```', 'a'), ['a', 'c']);
    assert.deepEqual(criteriaOf('Do:\n- x\n- y', 'Do:\n- x\n- y'), ['Do:\n- x\n- y']);
    assert.deepEqual(criteriaOf('Add it', '- a\n- b'), ['a', 'b']);
    assert.deepEqual(criteriaOf('Add it', 'Bug #1: it is gone.\n- a'), [
      'Bug #1: it is gone.',
      'a',
    ]);
    assert.deepEqual(criteriaOf('Add it.\n- [ ] a', 'Add it.\n- [ ] a'), ['a']);
  });

  it('keep the prose around a list, unless all of it only leads in', () => {
    const of = (prose) => criteriaOf('Add it', `${prose}\n- a`);
    for (const lead of ['## API', '**All of these:**', '# API\n\n  In a.js:'])
      assert.deepEqual(of(lead), ['a'], lead);
    for (const claim of ['## API\nIt is fast', 'It is fast. Also:'])
      assert.deepEqual(of(claim), [claim, 'a'], claim);
  });

  const caller = {
    task: 't',
    roleType: 'reviewer',
    reviewCommit: 'c'.repeat(40),
    criteria: 2,
    items: 1,
  };
  const judge = (fields) =>
    judgeRequest(
      { command: 'submit-verdict', task: 't', verdict: 'APPROVED', ...fields },
      caller,
      [],
    );

  it('must each be answered with evidence, and each item accepted, for an approval', () => {
    const met = ['1: seen', '2: run'];
    assert.match(judge({ met: ['1: seen'], accept: ['1'] }).message, /no answer: 2/);
    assert.match(judge({ met: ['1:', '2: run'] }).message, /evidence/);
    assert.match(judge({ met, unmet: ['2: no'], accept: ['1'] }).message, /must be REJECTED/);
    assert.match(judge({ met }).message, /not accepted: 1/);
    assert.match(judge({ met, accept: ['1,2'] }).message, /names no declared item/);
    assert.equal(judge({ met, accept: ['1'] }).outcome, 'accepted');
  });

  it('may be failed by findings, which need a file and a line', () => {
    const { request } = judge({ verdict: 'REJECTED', findings: ['src/a b.js:12: off by one'] });
    assert.deepEqual(request.findings, [{ file: 'src/a b.js', line: 12, text: 'off by one' }]);
    assert.match(judge({ verdict: 'REJECTED', findings: ['it is bad'] }).message, /FILE:LINE/);
  });
});

describe('reviewer diversity', () => {
  it("goes by the model's maker, whatever CLI runs it", () => {
    assert.deepEqual(
      [vendorOf('mine', 'x/Claude-Opus'), vendorOf('anthropic', 'gpt-5'), vendorOf('Mine')],
      ['anthropic', 'openai', 'mine'],
    );
  });

  it('can be met only with an outsider, and for a quorum with two vendors', () => {
    const can = (quorum, ...vendors) =>
      canMeetPolicy(
        { policy: { standard: { quorum, diversity: 'required' } } },
        'a',
        vendors.map((vendor) => ({ vendor })),
      );
    assert.deepEqual(
      [can(1, 'a'), can(1, 'a', 'b'), can(2, 'b'), can(2, 'b', 'a')],
      [false, true, false, true],
    );
    const policy = { standard: { quorum: 1 }, significant: { quorum: 1, diversity: 'required' } };
    assert.equal(canMeetPolicy({ policy }, 'a', [{ vendor: 'a' }]), false);
  });

  it('takes reviewers in turn, an outsider first where that is preferred, and else anyone', () => {
    const next = (diversity, approvers, ...vendors) =>
      nextReviewer(
        vendors.map((vendor) => ({ vendor })),
        { doers: ['a'], approvers },
        { quorum: 2, diversity },
      ).vendor;
    assert.deepEqual([next(undefined, [], 'a', 'b'), next(undefined, ['a'], 'a', 'b')], ['a', 'b']);
    assert.deepEqual([next('preferred', [], 'a', 'b'), next('preferred', [], 'a')], ['b', 'a']);
  });
});

describe('calibration', () => {
  it("gives Wilson's interval", () => {
    assert.deepEqual(rateOf(8, 10).interval, [0.4902, 0.9433]);
    assert.deepEqual(rateOf(0, 10).interval, [0, 0.2775]);
  });

  it('seeds faults in code, never in a string or a comment', () => {
    const source = 'log("a === b"); // c && d\n/* e + f\n g + h */ if (i <= n) go();';
    assert.deepEqual(
      possibleFaults(source, [1, 2, 3]).map(({ now }) => now),
      [' g + h */ if (i < n) go();'],
    );
  });
});
