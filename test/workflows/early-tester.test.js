import assert from 'node:assert/strict';
import { NO_USAGE } from '#src/domain/engine/budget/usage.js';
import { taskWorkflowId } from '#src/domain/engine/names.js';
import { sideOf } from '#src/domain/engine/task/step.js';
import { eventually } from '#support/eventually.js';
import { CLAIM, doer, newTask, NOW, OPEN_GATES, ran, through } from '#support/tasks.js';
import { fault, latch, useWorkflows } from './harness.js';

const EARLY = { step: 2, base: 'base', slot: 1, provider: 'script' };
const TESTED = { type: 'tested', tests: '{}' };
const usage = { ...NO_USAGE, costUsd: 3 };
const idOf = ({ project }) => taskWorkflowId(project, 'a');
const runsOf = ({ runs }) => runs.map(({ roleType, outcome }) => `${roleType} ${outcome}`);

describe('a tester beside the doer', () => {
  const withWorkflows = useWorkflows();

  /** The early tester and the first doer end when the story says so, or when they are stopped. */
  function tell(story, { needsAcceptance = true, ...others } = {}) {
    const ends = { tester: latch(), doer: latch() };
    const stops = new Set();
    const standIns = (world) => ({
      claimTask: ({ task }) => ({ ...CLAIM, earlyTester: task.iteration ? undefined : EARLY }),
      stopStep({ step }) {
        stops.add(step);
        ({ 2: ends.tester, 3: ends.doer })[step]?.open({ type: 'stopped' });
      },
      async runAgent({ task, funds }) {
        if (task.step === 2 && !funds && stops.has(2)) return { type: 'passed' };
        if (task.step === 2) return ran(task, 'tester', await ends.tester, { usage });
        if (sideOf(task) === 'tester') return ran(task, 'tester', TESTED);
        const outcome = task.step === 3 && (await ends.doer);
        if (outcome?.type === 'passed') return outcome;
        return outcome ? ran(task, 'doer', outcome) : world.finishRun(task);
      },
      checkSubmission: ({ task }) => ({
        type: 'checked',
        commit: task.reviewCommit,
        result: { ...OPEN_GATES, needsAcceptance },
      }),
      runAcceptance: ({ task: { acceptance, reviewCommit: commit } }) => ({
        ...{ type: 'accepted', acceptance, commit, receipts: [] },
      }),
      ...others,
    });
    return withWorkflows(standIns, (world) => story(world, ends));
  }
  async function bothRun(world) {
    await world.run([newTask('a')]);
    return world.called('runAgent', 2);
  }
  const ALL_WELL = ['tester tested', 'doer submitted', 'reviewer approved'];

  it('gives its slot back as soon as it ends', () =>
    tell(async (world, ends) => {
      const calls = await bothRun(world);
      assert.deepEqual(calls.map(({ task, slot }) => `${task.step}@${slot}`).sort(), [
        '2@2',
        '3@1',
      ]);
      ends.tester.open(TESTED);
      await eventually('its cost to reach the project', async () => {
        const [{ tester, summary }] = (await world.handle(world.projectId).query('project')).tasks;
        return !tester && summary.spending.total.usd === 3;
      });
      ends.doer.open();
      assert.deepEqual(runsOf(await world.reaches('a', 'merged')), ALL_WELL);
    }));

  it("holds up neither the doer's next run nor the checks", () =>
    tell(async (world, ends) => {
      await bothRun(world);
      ends.doer.open({ type: 'failed', reason: 'Oops' });
      await world.reaches('a', 'reviewing');
      ends.tester.open(TESTED);
      assert.deepEqual(runsOf(await world.reaches('a', 'merged')), [
        ...['doer failed', 'doer submitted', 'tester tested', 'reviewer approved'],
      ]);
    }));

  for (const limits of [{ maxAgents: 1 }, { budget: { taskUsd: 6, runUsd: 5 } }])
    it(`runs afterwards under ${JSON.stringify(limits)}`, () =>
      tell(async (world, ends) => {
        ends.doer.open();
        await world.run([newTask('a')], limits);
        const runs = runsOf(await world.reaches('a', 'merged'));
        assert.deepEqual(runs, ['doer submitted', 'tester tested', 'reviewer approved']);
      }));

  it('is stopped and charged before a cancel applies', () =>
    tell(async (world) => {
      await bothRun(world);
      const task = await world.update(idOf(world), 'command', { type: 'cancel', reason: 'No' });
      assert.deepEqual(runsOf(task), ['doer stopped', 'tester stopped']);
      assert.equal((await world.settled()).finished.total.usd, 3);
    }));

  it('is stopped with the project, and has its usual turn later', () =>
    tell(async (world) => {
      await bothRun(world);
      await world.signal(world.projectId, 'holdBack', { mode: 'stopped' });
      assert.equal((await world.settled()).tasks[0].summary.spending.total.usd, 3);
      await world.resume();
      const runs = runsOf(await world.reaches('a', 'merged'));
      assert.deepEqual(runs.slice(2), ['doer submitted', 'tester tested', 'reviewer approved']);
    }));

  it('may finish in a pause, which settles only then', () =>
    tell(async (world, ends) => {
      await bothRun(world);
      await world.signal(world.projectId, 'holdBack', { mode: 'paused' });
      ends.doer.open();
      await world.called('recordTask', 4);
      assert.equal((await world.handle(world.projectId).query('project')).settled, false);
      ends.tester.open(TESTED);
      await world.settled();
      assert.deepEqual(
        [world.tasks.get('a').earlyTests.tests, world.inputsOf('stopStep')],
        ['{}', []],
      );
    }));

  for (const [why, outcome, options] of [
    ['the change needs no tests', undefined, { needsAcceptance: false }],
    ['the doer asks a question', { type: 'blocked', reason: 'Which?', questions: [] }],
    ["it is in the doer's way", { type: 'passed' }],
  ])
    it(`is stopped and charged when ${why}`, () =>
      tell(async (world, ends) => {
        await bothRun(world);
        ends.doer.open(outcome);
        await world.settled();
        assert.ok(runsOf(world.tasks.get('a')).includes('tester stopped'));
      }, options));

  it('is charged when its activity faults', () =>
    tell(
      async (world) => {
        await bothRun(world);
        assert.equal((await world.settled()).tasks[0].summary.spending.total.usd, 3);
      },
      {
        runAgent: () => Promise.reject(fault('No room')),
        settleRun: ({ step }) =>
          step === 2 ? ran({ step }, 'tester', 'unusable', { usage }).report : undefined,
      },
    ));

  it('is adopted by a new workflow, under the grant that it had', () =>
    tell(async (world, ends) => {
      const grant = { slot: 2, funds: { allowance: {} } };
      const submitted = doer('submitted', {}, { checkpoint: '{}' });
      const claim = { ...CLAIM, earlyTester: { ...EARLY, grant } };
      world.tasks.set('a', through(newTask('a'), [claim, submitted]));
      await world.start('taskWorkflow', idOf(world), { id: 'a', limits: NOW.limits });
      const [{ task, slot }] = await world.called('runAgent');
      assert.deepEqual([task.step, slot], [2, 2]);
      ends.tester.open(TESTED);
      await eventually('its tests', () => world.tasks.get('a').earlyTests);
    }));
});
