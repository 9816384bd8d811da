import assert from 'node:assert/strict';
import { pipelineWorkflowId, transitionWorkflowId } from '#src/domain/engine/names.js';
import { newPipelineState } from '#src/domain/pipeline/state.js';
import { eventually } from '#support/eventually.js';
import { fault, latch, useWorkflows } from './harness.js';

const GOAL = { type: 'set-goal', description: 'Ship', specRef: 'v.md' };
const usual = () => ({});

const command = (world, body) => world.update(world.projectId, 'pipelineCommand', body);
const pipelineOf = (world) => world.handle(pipelineWorkflowId(world.project));
const refusal = (promise) => promise.then(assert.fail, (error) => error.cause.message);

describe("the pipeline's workflow", () => {
  const withWorkflows = useWorkflows();

  it('keeps its goal and checkpoint though the ledger loses them, and writes them back', () =>
    withWorkflows(usual, async (world) => {
      await world.run([]);
      await command(world, GOAL);
      await command(world, { type: 'checkpoint', reason: 'To read' });
      world.board.pipelineState = newPipelineState();

      const other = await refusal(command(world, { ...GOAL, description: 'Other' }));
      assert.match(other, /The goal "Ship" is not finished/);
      const { goal, sprint } = world.board.pipelineState;
      assert.deepEqual([goal.description, sprint.checkpoint.reason], ['Ship', 'To read']);
      assert.match((await world.settled()).holds[0].reason, /you asked for one\. To read/);
    }));

  it('starts again from the ledger when it is terminated, and plans nothing twice', () =>
    withWorkflows(usual, async (world) => {
      await world.run([]);
      await command(world, GOAL);
      await eventually('the orchestrator', () => world.board.agenda);
      await pipelineOf(world).terminate();
      await command(world, { type: 'checkpoint' });

      const { goal, sprint } = await pipelineOf(world).query('pipeline');
      assert.deepEqual([goal.id, sprint.status], ['goal-1', 'CHECKPOINT']);
      assert.equal(world.board.tasks.size, 1);
    }));

  it('is asked again if it is terminated before it answers', () => {
    const [reached, never] = [latch(), latch()];
    const standIns = (_, { recordDecision }) => ({
      recordDecision(decision) {
        if (!decision.requestId || reached.isPassed) return recordDecision(decision);
        Object.assign(reached, { isPassed: true }).open();
        return never;
      },
    });
    return withWorkflows(standIns, async (world) => {
      await world.run([]);
      const setting = command(world, GOAL);
      await reached;
      await pipelineOf(world).terminate();
      await setting;
      never.open();
      assert.equal(world.board.pipelineState.goal.description, 'Ship');
    });
  });

  it('drops a decision that could not be stored, and says why', () => {
    const standIns = (_, { recordDecision }) => ({
      recordDecision: (decision) =>
        decision.requestId ? Promise.reject(fault('No such pair.')) : recordDecision(decision),
    });
    return withWorkflows(standIns, async (world) => {
      await world.run([]);
      assert.equal(await refusal(command(world, GOAL)), 'No such pair.');
      assert.equal((await pipelineOf(world).query('pipeline')).goal, undefined);
    });
  });

  it('carries its state through a continue-as-new', () =>
    withWorkflows(usual, async (world) => {
      await world.run([]);
      await command(world, GOAL);
      const { runId } = await pipelineOf(world).describe();
      world.board.pipelineState = newPipelineState();
      const id = pipelineWorkflowId(world.project);
      const lengthen = () => world.signal(id, 'unheard', {});
      await Promise.all(Array.from({ length: 1000 }, lengthen));
      await command(world, { type: 'checkpoint' });

      assert.notEqual((await pipelineOf(world).describe()).runId, runId);
      assert.equal((await pipelineOf(world).query('pipeline')).goal.description, 'Ship');
    }));
});

describe("a transition's workflow", () => {
  const withWorkflows = useWorkflows();
  const standIns = () => ({ makeChildren: ({ parents }) => parents.map((id) => `of-${id}`) });

  async function begin(world, policy, ...outcomes) {
    const route = { name: 'join', to: 'pair', join: 'all', onAbandoned: 'skip', ...policy };
    const instanceOf = (all, more) => ({
      ...{ key: 'k', route, isReleased: false, follows: false, ...more },
      members: all.map((outcome, at) => ({ id: 'abc'[at], outcome })),
    });
    const id = transitionWorkflowId(world.project, 'k');
    const handle = await world.start('transitionWorkflow', id, { instance: instanceOf(outcomes) });
    return {
      tell: (all, more) => world.signal(id, 'members', { instance: instanceOf(all, more) }),
      shown: async () => (await handle.query('__temporal_workflow_metadata')).currentDetails,
      children: async () => (await handle.result()).children,
    };
  }

  it('says whom it waits for, and makes the children of those that it counted', () =>
    withWorkflows(standIns, async (world) => {
      const join = await begin(world, { join: 2 }, 'delivered', 'open', 'open');
      assert.match(await join.shown(), /waits for sibling tasks \(`b`, `c`\)/);
      await join.tell(['delivered', 'open', 'delivered']);
      assert.deepEqual(await join.children(), ['of-a', 'of-c']);
    }));

  it('waits for a person once its join can no longer be met', () =>
    withWorkflows(standIns, async (world) => {
      const join = await begin(world, { onAbandoned: 'ask' }, 'delivered', 'open');
      await join.tell(['delivered', 'lost']);
      assert.match(await join.shown(), /too few of its tasks were merged/);
      assert.deepEqual(world.inputsOf('makeChildren'), []);
      await join.tell(['delivered', 'lost'], { isReleased: true });
      assert.deepEqual(await join.children(), ['of-a']);
    }));

  it('makes nothing when a lost sibling cancels it', () =>
    withWorkflows(standIns, async (world) => {
      const join = await begin(world, { onAbandoned: 'cancel' }, 'delivered', 'open');
      await join.tell(['delivered', 'lost']);
      assert.deepEqual([await join.children(), world.inputsOf('makeChildren')], [[], []]);
    }));
});
