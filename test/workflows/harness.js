import { fileURLToPath } from 'node:url';
import { randomUUID } from 'node:crypto';
import { activityInfo } from '@temporalio/activity';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { ApplicationFailure } from '@temporalio/common';
import { bundleWorkflowCode, DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { hostQueue, projectWorkflowId } from '#src/domain/engine/names.js';
import { summarizeTask } from '#src/domain/engine/project/project.js';
import { isUnclaimed } from '#src/domain/engine/task/task.js';
import { fire } from '#src/domain/pipeline/children.js';
import { controlOf, under } from '#src/domain/pipeline/state.js';
import { Board } from '#support/pipeline-board.js';
import { NOW, OPEN_GATES, ran } from '#support/tasks.js';
import { eventually } from '#support/eventually.js';

const logger = new DefaultLogger('ERROR');
let bundle;

function bundleOnce() {
  const index = fileURLToPath(import.meta.resolve('#src/workflows/index.js'));
  return (bundle ??= bundleWorkflowCode({ workflowsPath: index, logger }));
}

export function quietRuntime() {
  // Test files share a process, and the first to ask decides.
  try {
    Runtime.install({
      logger,
      telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' } } },
    });
  } catch (error) {
    if (error.name !== 'IllegalStateError') throw error;
  }
}

export const fault = (message) => ApplicationFailure.nonRetryable(message, 'Fault');

/** A promise that a test settles when it chooses. */
export function latch() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

/** Activities that succeed at once, over a board in memory. */
function usualActivities(world) {
  const { tasks, board } = world;
  return {
    loadProject: () => ({ tasks: [] }),
    recordProject: () => undefined,
    findEndedWorkflows: async ({ ids }) => {
      const isRunning = (id) =>
        world
          .handle(id)
          .describe()
          .then(
            ({ status }) => status.name === 'RUNNING',
            () => false,
          );
      const running = await Promise.all(ids.map(isRunning));
      return ids.filter((_, at) => !running[at]);
    },
    surveyBoard({ control, isRunning }) {
      board.pipelineState = under(board.pipelineState, control);
      const facts = board.survey(isRunning);
      const stored = controlOf(board.pipelineState);
      const later = stored.revision === control?.revision ? undefined : stored;
      return { facts, control: later, orders: [], extraSlots: [], isRepeat: false };
    },
    recordDecision: (decision) => board.record(decision),
    makeChildren: ({ key, parents }) => board.pass((pass) => fire(pass, key, parents)),
    pickReady({ limit, except }) {
      const ready = [...tasks.values()].filter((it) => isUnclaimed(it) && !except.includes(it.id));
      return {
        summaries: ready.slice(0, limit).map((it) => summarizeTask(it)),
        more: ready.length > limit,
      };
    },
    loadTask: ({ id }) => tasks.get(id),
    readSummary: ({ id }) => summarizeTask(tasks.get(id)),
    async recordTask({ task, isWithdrawn }) {
      tasks.set(task.id, task);
      await world
        .signal(world.projectId, 'summary', summarizeTask(task, isWithdrawn))
        .catch(() => undefined);
    },
    claimTask: () => ({ type: 'claimed', baseCommit: 'base', agent: 'coder-1' }),
    runAgent: ({ task }) => world.finishRun(task),
    commitSubmission: ({ task }) => ({
      type: 'committed',
      commit: `of-${task.id}`,
      baseCommit: 'base',
    }),
    checkSubmission: ({ task }) => ({
      type: 'checked',
      commit: task.reviewCommit,
      result: OPEN_GATES,
    }),
    retireTask: () => ({ type: 'retired' }),
    stopStep: () => undefined,
    settleRun: () => undefined,
    prepareOperation: () => ({ outcome: 'synced', commit: 'base', summary: '' }),
    prepareBatch: ({ requests }) => ({
      answers: requests
        .filter((it) => it.withdrawn)
        .map((it) => ({ key: `${it.task}#${it.step}`, result: { outcome: 'withdrawn' } })),
      // A link's commit names all the tasks that it holds.
      chain: requests
        .filter((it) => !it.withdrawn)
        .map(({ task, step }, at, all) => ({
          ...{ key: `${task}#${step}`, task, onto: 'base', mayFlake: false },
          commit: all
            .slice(0, at + 1)
            .map((it) => it.task)
            .join('+'),
        })),
      from: 'base',
      reruns: 0,
    }),
    checkCandidate: () => ({ outcome: 'green', receipts: [], flaky: [] }),
    stopCandidate: () => undefined,
    landLinks: () => undefined,
  };
}

class World {
  project = { id: randomUUID(), host: 'here' };
  projectId = projectWorkflowId(this.project);
  tasks = new Map();
  /** What the pipeline's workflow is shown. No task of it gets a workflow. */
  board = new Board();
  /** Each call of an activity, as `[name, input]`. */
  calls = [];

  constructor(client) {
    this.client = client;
  }

  handle = (id) => this.client.workflow.getHandle(id);

  start = (type, workflowId, input) =>
    this.client.workflow.start(type, {
      ...{ workflowId, taskQueue: hostQueue(this.project) },
      args: [{ project: this.project, limits: NOW.limits, ...input }],
    });

  signal = (id, name, body) => this.handle(id).signal(name, { body });

  update = async (id, name, body) =>
    (await this.handle(id).executeUpdate(name, { args: [{ requestId: randomUUID(), body }] })).body;

  /** Gives the result's promise once the workflow has accepted the update. */
  async beginUpdate(id, name, body) {
    const options = { args: [{ requestId: randomUUID(), body }], waitForStage: 'ACCEPTED' };
    const update = await this.handle(id).startUpdate(name, options);
    return { result: update.result().then((reply) => reply.body) };
  }

  /** Starts a running project with these tasks on its board. */
  async run(tasks, given = {}) {
    for (const task of tasks) this.tasks.set(task.id, task);
    const limits = { ...NOW.limits, ...given };
    await this.start('projectWorkflow', this.projectId, { limits });
    this.resume = () => this.update(this.projectId, 'start', { limits, untilSettled: false });
    await this.resume();
  }

  finishRun = (task, fields) =>
    task.phase.name === 'executing'
      ? ran(task, 'doer', { type: 'submitted' }, { checkpoint: '{}', ...fields })
      : ran(
          task,
          'reviewer',
          { type: 'approved', commit: task.reviewCommit, accepted: [] },
          fields,
        );

  inputsOf = (name) => this.calls.flatMap(([called, input]) => (called === name ? [input] : []));

  called = (name, times = 1) =>
    eventually(
      `${times} of ${name}`,
      () => this.inputsOf(name).length >= times && this.inputsOf(name),
    );

  reaches = (id, phase) =>
    eventually(
      `${id} to be ${phase}`,
      () => this.tasks.get(id).phase.name === phase && this.tasks.get(id),
    );

  /** The project's record, once nothing more will happen by itself. */
  settled = () =>
    eventually('the project to settle', async () => {
      const record = await this.handle(this.projectId).query('project');
      return record?.settled && record;
    });
}

/**
 * Call inside `describe`. Gives a function that runs a story on the real workflows and a real server.
 * `standIns`, given the world, answers the activities that differ from the usual ones.
 */
export function useWorkflows() {
  let server;
  before(async () => {
    quietRuntime();
    const executable = { type: 'existing-path', path: process.env.LIZA_TEMPORAL_BIN };
    [server] = await Promise.all([
      TestWorkflowEnvironment.createLocal({
        server: { executable, log: { format: 'pretty', level: 'never' } },
      }),
      bundleOnce(),
    ]);
  });
  after(() => server.teardown());

  return async (standIns, story) => {
    const world = new World(server.client);
    const usual = usualActivities(world);
    // As on a real worker, an attempt that the server gave up on under load is joined by the next.
    const flights = new Map();
    const noted = Object.entries({ ...usual, ...standIns(world, usual) }).map(
      ([name, activity]) => [
        name,
        (input) => {
          const { workflowExecution, activityId, attempt } = activityInfo();
          const key = `${workflowExecution.runId}/${activityId}`;
          if (attempt > 1 && flights.has(key)) return flights.get(key);
          world.calls.push([name, input]);
          const flight = (async () => activity(input))();
          flights.set(key, flight);
          flight.catch(() => flights.delete(key));
          return flight;
        },
      ],
    );
    const worker = await Worker.create({
      connection: server.nativeConnection,
      taskQueue: hostQueue(world.project),
      workflowBundle: await bundleOnce(),
      activities: Object.fromEntries(noted),
      sinks: { projection: { soon: { fn: () => undefined } } },
    });
    await worker.runUntil(story(world));
  };
}
