import assert from 'node:assert/strict';
import { createSecretKey, randomBytes } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { alarmOf } from '#dist/worker/signing/alarm.js';
import { Schedulings } from '#dist/worker/signing/guarded-activities.js';
import { RunGuard } from '#dist/worker/signing/run-guard.js';
import { plainPayload, sealedIn, sign, verify } from '#dist/worker/signing/seal.js';
import { judgeStart, tellOfStart } from '#dist/worker/signing/starts.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const T = 100 * DAY;
const newKey = () => ({ secret: createSecretKey(randomBytes(32)), since: T });
const key = newKey();

const startOf = (run, time, input, startedByRun = '') => ({
  ...{ workflow: 'w', type: 'type', queue: 'q' },
  ...{ run, originalRun: run, startedByRun, time, input },
});
const signedStart = (at) => sign(key, ['start', 'w', 'type', 'q', ''], '{}', { at });
const signal = (at, subject = ['signal', 'w', 'go'], by = key) =>
  sign(by, subject, '{"n":1}', { at });

/** What the guard makes of the signal `go`. */
function verdictOn(guard, payload, time = T) {
  const job = { signalWorkflow: { signalName: 'go', input: payload && [payload] } };
  const { jobs, forgeries } = guard.letIn([job], time);
  assert.equal(jobs[0].signalWorkflow.signalName === 'go', !forgeries.length);
  if (!forgeries.length) return 'taken';
  return forgeries[0].isCopy ? 'copy' : 'unsigned';
}

describe('signed messages', () => {
  let home, project;
  beforeEach(async () => {
    home = await enterThrowawayHome();
    project = { root: home.path('repo'), store: home.path('store'), home: home.path('home') };
    project.gitDir = home.path('repo/.git');
  });
  afterEach(() => home.remove());

  const guardOf = async (start) => new RunGuard(key, start, await judgeStart(project, key, start));
  const firstRun = (run, time) => guardOf(startOf(run, time, signedStart(time)));

  function continued(guard, from, run, time) {
    const next = { arguments: [plainPayload('{}')] };
    guard.letOut({ continueAsNewWorkflowExecution: next });
    return startOf(run, time, next.arguments[0], from);
  }

  it('are refused when altered, redirected, or signed with another key', async () => {
    const guard = await firstRun('one', T);
    const good = signal(T);
    const sealed = (seal) => ({ ...good, metadata: { 'liza-seal': Buffer.from(seal) } });
    for (const payload of [
      undefined,
      {},
      { ...good, data: Buffer.from('{"n":2}') },
      sealed(sealedIn(good).seal.replace(`${T}`, `${T + 1}`)),
      sealed('é'.repeat(60)),
      signal(T, ['signal', 'other', 'go']),
      signal(T, ['signal', 'w', 'stop']),
      signal(T, ['reply', 'w', 'go']),
      signal(T, undefined, newKey()),
    ]) {
      assert.equal(verdictOn(guard, payload), 'unsigned');
    }
    const odd = { ...good, metadata: { ...good.metadata, encoding: Buffer.from('unknown') } };
    const { jobs } = guard.letIn([{ signalWorkflow: { signalName: 'go', input: [odd, {}] } }], T);
    assert.deepEqual(jobs[0].signalWorkflow.input, [plainPayload('{"n":1}')]);
  });

  it('count once in all later runs, however long they waited, with the memory of one run', async () => {
    let guard = await firstRun('0', T);
    const sent = [];
    for (let run = 1; run <= 4; run += 1) {
      const time = T + run * 10 * HOUR;
      const [waited, overtaken] = [signal(time - 9 * HOUR), signal(time)];
      assert.equal(verdictOn(guard, waited, time), 'taken');
      sent.push(waited);
      const start = continued(guard, `${run - 1}`, `${run}`, time);
      assert.ok((await judgeStart(project, key, start)).seen.length <= 2);
      guard = await guardOf(start);
      assert.equal(verdictOn(guard, overtaken, time), 'taken');
      sent.push(overtaken);
      for (const old of sent) assert.equal(verdictOn(guard, old, time), 'copy');
    }
    const fromLedger = await firstRun('new', T + 41 * HOUR);
    for (const old of sent) assert.equal(verdictOn(fromLedger, old), 'copy');
  });

  it('are not dated back when the clock is', async () => {
    const guard = await firstRun('one', T);
    guard.letIn([], T - HOUR);
    const command = {
      workflowExecution: { workflowId: 'w' },
      signalName: 'go',
      args: [plainPayload('1')],
    };
    guard.letOut({ signalExternalWorkflowExecution: command });
    assert.equal(verdictOn(await firstRun('two', T), command.args[0]), 'taken');
  });

  it('start one run, which may be replayed but not reset', async () => {
    const judge = (start) => judgeStart(project, key, start);
    const start = startOf('one', T, signedStart(T));
    for (const replay of [start, start]) assert.equal((await judge(replay)).floor, T);
    assert.equal(await judge(startOf('two', T, start.input)), 'copy');
    assert.equal(await judge({ ...start, queue: 'other' }), 'unsigned');
    const next = continued(await guardOf(start), 'one', 'two', T);
    assert.equal(await judge({ ...next, startedByRun: '' }), 'unsigned');
    assert.equal(await judge({ ...next, run: 'reset' }), 'copy');

    await judge(startOf('later', T + 3 * DAY, signedStart(T + 3 * DAY)));
    assert.deepEqual(await readdir(home.path('home/starts')), ['103']);
    assert.equal(await judge(startOf('two', T + 3 * DAY, start.input)), 'copy');
  });

  it('end an activity by its own result, or by a fault that it may have', async () => {
    const guard = await firstRun('one', T);
    function outcomeOf(result, nonRetryableErrorTypes = ['Fault']) {
      const retryPolicy = { nonRetryableErrorTypes };
      const activity = { seq: 1, activityId: '1', activityType: 'do', arguments: [], retryPolicy };
      guard.letOut({ scheduleActivity: activity });
      assert.ok(verify(key, ['activity', 'one', '1', 'do'], sealedIn(activity.arguments[0])));
      const [job] = guard.letIn([{ resolveActivity: { seq: 1, result } }], T).jobs;
      const { completed, failed } = job.resolveActivity.result;
      return failed?.failure.cause.message ?? JSON.parse(sealedIn(completed.result).text);
    }
    const completed = (...subject) => ({ completed: { result: sign(key, subject, '"done"') } });
    const details = { payloads: [sign(key, ['fault', 'one', '1', 'do'], '"No disk."')] };
    const fault = {
      failed: { failure: { cause: { message: 'Altered', applicationFailureInfo: { details } } } },
    };
    assert.equal(outcomeOf(completed('result', 'one', '1', 'do')), 'done');
    assert.equal(outcomeOf(fault), 'No disk.');
    assert.deepEqual(outcomeOf(fault, []), { redo: '1' });
    for (const forged of [
      completed('result', 'one', '2', 'do'),
      completed('result', 'two', '1', 'do'),
      completed('activity', 'one', '1', 'do'),
      { completed: {} },
      { failed: { failure: { cause: { timeoutFailureInfo: {} } } } },
      { cancelled: { failure: {} } },
    ]) {
      assert.deepEqual(outcomeOf(forged), { redo: '1' });
    }
  });

  it('let an activity be retried, but not scheduled again', () => {
    const [schedulings, claims] = [new Schedulings(), { id: 'a', at: T }];
    const answers = [T + 5, T + 5, T + 900].map((time) => schedulings.isFirst(claims, time));
    assert.deepEqual(answers, [true, true, false]);
    assert.equal(new Schedulings().isFirst(claims, T + HOUR), false);
  });

  it('raise few and harmless alerts in a flood, and none for a run from before the key', async () => {
    const alarm = alarmOf(project);
    await tellOfStart(alarm, key, startOf('old', T - 1), 'unsigned');
    for (let sent = 0; sent < 1000; sent += 1) {
      await alarm({
        what: 'signal',
        name: `\x1b[2J\n${sent}`.repeat(99),
        workflow: 'w',
        isCopy: false,
      });
    }
    const alerts = (await readFile(home.path('repo/.liza/alerts.log'), 'utf8')).match(/FORGED.*/g);
    // The hour may turn during the test.
    assert.ok(alerts.length <= 2);
    for (const line of alerts)
      assert.match(line, /: Ignored the signal "[\w?]{120}" in "w": Liza did not/);
  });
});
