import assert from 'node:assert/strict';
import { breakerReport } from '#src/domain/pipeline/breaker-report.js';
import { findPatterns } from '#src/domain/pipeline/patterns.js';
import { gistOf } from '#src/domain/pipeline/patterns/gist.js';
import { NO_USAGE } from '#src/domain/engine/budget/usage.js';
import { newTask, ran, through, toReview } from '#support/tasks.js';

const at = (minute) => new Date(Date.UTC(2030, 0, 1, 10, minute)).toISOString();

const find = ({ settings, ...evidence }) =>
  findPatterns({
    ...{ anomalies: [], tasks: [], ...evidence },
    settings: { mode: 'halt', maxAgents: 4, ...settings },
  });
const found = (evidence) => find(evidence).map(({ name, response }) => `${name} ${response}`);

const task = (id, entries, more) => ({
  ...{ id, type: 'coding', runs: [], ...more },
  history: entries.flat().map((entry, minute) => ({ time: at(minute), ...entry })),
});
const round = (diff, event = 'rejected', reason = `Not ${diff}`) => [
  { event: 'submitted_for_review', diff },
  { event, reason, commit: 'c' },
];
const anomalies = (type, all) =>
  all.map((details, n) => ({ id: `a${n}`, time: at(n), task: `t${n}`, agent: 'x', type, details }));

describe('patterns that agents report', () => {
  const CASES = [
    ['retry_cluster', 'ARCHITECTURE_FLAW', 'retry_loop', 'error_pattern', 3],
    ['assumption_cascade', 'SPEC_FLAW', 'assumption_violated', 'assumption', 2],
    ['workaround_pattern', 'ARCHITECTURE_FLAW', 'workaround', 'root_cause', 2],
    ['workaround_pattern', 'ARCHITECTURE_FLAW', 'trade_off', 'root_cause', 2],
    ['spec_gap_cluster', 'SPEC_FLAW', 'spec_ambiguity', 'spec_ref', 2],
    ['external_service_outage', 'EXTERNAL_DEPENDENCY', 'external_blocker', 'blocker_service', 2],
    [
      'provider_audit_degradation',
      'OBSERVABILITY_DEGRADED',
      'provider_audit_degraded',
      'provider',
      3,
    ],
  ];
  for (const [name, severity, type, key, least] of CASES) {
    it(`finds ${name} in ${least} ${type} anomalies with one ${key}, and in no fewer`, () => {
      const of = (values) =>
        find({
          anomalies: anomalies(
            type,
            values.map((v) => ({ [key]: v })),
          ),
        });
      const same = Array(least).fill('same');
      assert.deepEqual(
        of(same).map((one) => [one.name, one.severity]),
        [[name, severity]],
      );
      assert.equal(of([...same, 'same'])[0].key, of(same)[0].key);
      assert.deepEqual(of([...same.slice(1), 'other']), []);
      assert.deepEqual(of(same.map(() => undefined)), []);
    });
  }

  it('counts the trade-offs that made debt, whatever the debt', () => {
    const of = (...debts) =>
      found({
        anomalies: anomalies(
          'trade_off',
          debts.map((debt_created) => ({ debt_created })),
        ),
      });
    assert.deepEqual(of(true, 'true', 'a cache'), ['debt_accumulation HALT']);
    assert.deepEqual(of(true, true, false, 'false'), []);
  });

  it("asks for a checkpoint when two agents report gaps in one provider's logs", () => {
    const [a, b] = anomalies('provider_audit_degraded', Array(2).fill({ provider: 'p' }));
    assert.deepEqual(found({ anomalies: [a, { ...b, agent: 'y' }] }), [
      'provider_audit_degradation CHECKPOINT',
    ]);
  });

  it('mutes by the instant, whatever the offset, and only warns in warn mode', () => {
    const evidence = { anomalies: anomalies('retry_loop', Array(3).fill({ error_pattern: 'e' })) };
    assert.deepEqual(found({ ...evidence, mutedUntil: '2030-01-01T11:59:00+02:00' }), [
      'retry_cluster HALT',
    ]);
    assert.deepEqual(found({ ...evidence, mutedUntil: '2030-01-01T05:00:00-05:00' }), []);
    assert.deepEqual(found({ ...evidence, settings: { mode: 'warn' } }), ['retry_cluster WARNING']);
  });
});

describe('planning_review_churn', () => {
  it('needs four rejections of a plan that is still open', () => {
    const rounds = ['p', 'q', 'r', 's'].map((diff) => round(diff));
    const of = (entries, type = 'planning') => found({ tasks: [task('plan', entries, { type })] });
    assert.deepEqual(of(rounds), ['planning_review_churn WARNING']);
    assert.deepEqual(of(rounds.slice(1)), []);
    assert.deepEqual(of(rounds, 'coding'), []);
    assert.deepEqual(of([...rounds, { event: 'concluded' }]), []);
  });
});

describe('same_failure', () => {
  const HEAD = 'Check "test" (npm test) exited with status 1.\n\n> app@1.0.0 test\n> mocha\n';
  const IDS = ['login', 'search', 'cart'];
  const refusal = (id, n) =>
    `${HEAD}\n  ${id} suite\n    ✔ ${id} works\n\n  ${n} passing (${n}1ms)\n  1 failing\n\n` +
    `  1) db: connect ECONNREFUSED 127.0.0.1:5${n}32 at 2030-01-01T10:0${n}:00Z, ${n}fe34ab9\n` +
    `     at /home/u/app/.worktrees/${id}/db.js:${n}:9`;
  const of = (reasonOf, { event = 'checks_failed', after = [], ids = IDS } = {}) =>
    found({ tasks: ids.map((id, n) => task(id, [round(id, event, reasonOf(id, n)), after])) });

  it('sees one failure through ids, paths, numbers, times, hashes and passing tests', () => {
    for (const event of ['checks_failed', 'integration_failed', 'run_failed']) {
      assert.deepEqual(of(refusal, { event }), ['same_failure HALT']);
    }
    assert.deepEqual(of(refusal, { ids: ['login', 'cart'] }), []);
  });

  it('takes neither a common head nor a bare exit status for one failure', () => {
    assert.deepEqual(
      of((_, n) => `${HEAD}\nError: ${['no x', 'bad y', 'lost z'][n]}`),
      [],
    );
    assert.deepEqual(
      of(() => HEAD),
      [],
    );
    assert.deepEqual(
      of((id) => ({ ref: id, head: HEAD, bytes: 5000 })),
      [],
    );
  });

  it('compares long reports by their signatures', () => {
    const long = (id, n) => ({
      ref: id,
      head: HEAD,
      bytes: 5000,
      signature: gistOf(refusal(id, n)),
    });
    assert.deepEqual(of(long), ['same_failure HALT']);
  });

  it('leaves out tasks that got past it, and conflicts', () => {
    for (const event of ['checks_passed', 'merged', 'abandoned']) {
      assert.deepEqual(of(refusal, { after: [{ event }] }), []);
    }
    const conflict = { event: 'integration_failed', reason: 'Conflict in CHANGELOG.md' };
    const submitted = { event: 'submitted_for_review', diff: 'p' };
    assert.deepEqual(
      found({ tasks: IDS.map((id) => task(id, [submitted, conflict, submitted, conflict])) }),
      [],
    );
  });
});

describe('loops', () => {
  const of = (...histories) => found({ tasks: histories.map((one, n) => task(`t${n}`, one)) });
  const twice = [round('p'), round('p')];

  it('warns of each task that repeats a diff, and halts no other for it', () => {
    assert.deepEqual(of(twice), ['same_diff WARNING']);
    assert.deepEqual(of(twice, twice), ['same_diff WARNING', 'same_diff WARNING']);
    assert.deepEqual(of(twice, [...twice, { event: 'merged' }]), ['same_diff WARNING']);
    assert.deepEqual(of(Array(6).fill(round('p', 'checks_failed'))), ['same_diff WARNING']);
  });

  it('reads the history that the state machine writes', () => {
    const rejected = (commit) => [
      ...toReview(commit).map((step) =>
        step.type === 'committed' ? { ...step, diff: 'p' } : step,
      ),
      (now) => ran(now, 'reviewer', { type: 'rejected', reason: 'No' }),
    ];
    const tasks = [through(newTask('one'), [...rejected('c1'), ...rejected('c2')])];
    assert.deepEqual(found({ tasks }), ['same_diff WARNING']);
  });

  it('finds a return to an earlier diff, and reasons that take turns', () => {
    assert.deepEqual(of([round('p'), round('q'), round('p', 'checks_failed')]), [
      'review_ping_pong WARNING',
    ]);
    const turns = (diffs) =>
      [...diffs].map((diff, n) => round(diff, 'rejected', n % 2 ? 'Use tabs' : 'Use spaces'));
    assert.deepEqual(of(turns('pqr')), []);
    assert.deepEqual(of(turns('pqrs')), ['review_ping_pong WARNING']);
    assert.deepEqual(of(turns('pqrstu')), ['review_ping_pong WARNING']);
  });

  it('lets be work that moves, unknown diffs, and what a person has seen', () => {
    const moving = [round('p', 'gates_failed'), round('p'), round('q'), round('r'), round('s')];
    const unknown = [round(undefined), round(undefined), round(undefined)];
    assert.deepEqual(of(moving, moving, unknown, unknown), []);
    assert.deepEqual(found({ tasks: [task('t', twice)], mutedUntil: at(1) }), []);
  });
});

describe('spend_without_merge', () => {
  const runs = (length, outcome = 'rejected') =>
    Array(length).fill({ ended: at(30), outcome, usage: { ...NO_USAGE, costUsd: 0.5 } });
  const of = (spent, more = {}, ...others) =>
    found({ tasks: [task('t', [], { runs: spent }), ...others], ...more }).length;

  it('allows 40 paid runs, ten for each agent, or what the config says', () => {
    assert.deepEqual([of(runs(39)), of(runs(40))], [0, 1]);
    const settings = { maxAgents: 9 };
    assert.deepEqual([of(runs(89), { settings }), of(runs(90), { settings })], [0, 1]);
    assert.equal(of(runs(3), { settings: { runsWithoutMerge: 3 } }), 1);
    const budget = { settings: { usdWithoutMerge: 2 } };
    assert.deepEqual([of(runs(3), budget), of(runs(4), budget)], [0, 1]);
    for (const outcome of ['stopped', 'killed', 'unavailable'])
      assert.equal(of(runs(40, outcome)), 0);
  });

  it('leaves out the runs of approved work while it waits for the queue or a person', () => {
    const inPhase = (phase) => of([], {}, task('other', [], { runs: runs(40), phase }));
    assert.equal(inPhase({ name: 'approved' }), 0);
    assert.equal(inPhase({ name: 'blocked', awaitsApproval: true }), 0);
    assert.equal(inPhase({ name: 'blocked' }), 1);
    assert.equal(inPhase({ name: 'integration-failed' }), 1);
  });

  it("starts again at a delivery or a resume, but not at an orchestration's end", () => {
    const done = (id, event) => task(id, [{ event, time: at(31) }]);
    assert.equal(of(runs(40), {}, done('other', 'merged')), 0);
    assert.equal(of(runs(40), {}, done('plan', 'concluded')), 0);
    assert.equal(of(runs(40), { mutedUntil: at(30) }), 0);
    assert.equal(of(runs(40), {}, done('_orchestrator-1', 'concluded')), 1);
  });
});

describe('the breaker report', () => {
  it("gives evidence, advice and the way on, and keeps agents' text as text", () => {
    const details = { blocker_service: '![x](y)\n# pay' };
    const patterns = find({ anomalies: anomalies('external_blocker', [details, details]) });
    const report = breakerReport(patterns, at(5));
    assert.match(report, /^## external_service_outage \(EXTERNAL_DEPENDENCY, HALT\)$/m);
    assert.match(report, /one service: !\\\[x\]\(y\) # pay\.$/m);
    assert.match(report, /^ {4}2030.* t1 external_blocker, from x/m);
    assert.match(report, /Bring the service back[^]*`liza resume`/);
  });
});
