import assert from 'node:assert/strict';
import { builtInPipeline } from '#dist/adapters/project/user-config.js';
import { crashScenario, WAITING_DOER } from '#support/crashes.js';
import { eventually } from '#support/scenario.js';
import { ticketScenario } from '#support/tickets.js';

// As many events as any of the workflows keeps before it continues as new.
const PADDING = 1000;

const SCRIPTS = {
  config: {
    max_agents: 6,
    checks: [{ name: 'test', run: '! test -e broken || { yes | head -c 5000000; exit 1; }' }],
  },
  doer: `case $LIZA_TASK in
    left | right) mark $LIZA_TASK; wait_for left; wait_for right; echo $LIZA_TASK > shared; submit ;;
    rejected) yes 'Much output.' | head -c 5000000; echo $LIZA_ITERATION > rejected; submit ;;
    red) if [ $LIZA_ITERATION = 1 ]; then touch broken; else mv broken mended; fi; submit ;;
    *) ${WAITING_DOER} ;;
  esac`,
  reviewer: `if [ $LIZA_TASK/$LIZA_ITERATION = rejected/1 ]; then
    reject "$(yes 'A long reason.' | head -c 60000)The end."; else approve; fi`,
};

/** Lengthens a history with signals that nothing listens for. */
async function pad(client, workflowId) {
  const handle = client.workflow.getHandle(workflowId);
  for (let sent = 0; sent < PADDING; sent += 20) {
    await Promise.all(Array.from({ length: 20 }, () => handle.signal('padding')));
  }
}

/** Every run of a workflow, oldest first. */
async function runsOf(client, workflowId, runId) {
  const history = await client.workflow.getHandle(workflowId, runId).fetchHistory();
  const start = history.events[0].workflowExecutionStartedEventAttributes;
  const before = start.continuedExecutionRunId;
  const earlier = before ? await runsOf(client, workflowId, before) : [];
  return [...earlier, { workflowId, type: start.workflowType.name, history }];
}

async function everyRun(client) {
  const ids = new Set();
  for await (const { workflowId } of client.workflow.list()) ids.add(workflowId);
  return (await Promise.all([...ids].map((id) => runsOf(client, id)))).flat();
}

/**
 * Takes a project through a rejection, a failed check, a conflict, a cancel, a stop and a revert, with every
 * workflow continuing as new on the way. Gives `look` the scenario and the history of every run.
 */
export const tellStory = (look) =>
  crashScenario(SCRIPTS, async (world) => {
    const { add, ok, marked, mark, temporal, statuses, file } = world;
    const ids = ['left', 'right', 'rejected', 'red', 'cancelled', 'stopped'];
    await add(...ids);
    await ok('start');
    await marked('cancelled-1');
    await marked('stopped-1');
    return temporal(async (client, project) => {
      const queue = `${project}/merge-queue/integration`;
      const padded = [`${project}/project`, queue, `${project}/task/stopped`];
      await Promise.all([ok('cancel-task', 'cancelled'), ...padded.map((id) => pad(client, id))]);
      await ok('stop');
      await mark('go');
      await ok('run');
      await ok('revert', 'red');
      const outcome = (id) => [id, id === 'cancelled' ? 'ABANDONED' : 'MERGED'];
      assert.deepEqual(await statuses(), Object.fromEntries(ids.map(outcome)));
      for (const action of ['rejected', 'checks_failed', 'integration_failed', 'run_stopped']) {
        assert.ok(file('.liza/log.yaml').includes(`action: ${action}`), action);
      }

      const workflows = [`${project}/project`, queue, ...ids.map((id) => `${project}/task/${id}`)];
      const runs = (await Promise.all(workflows.map((id) => runsOf(client, id)))).flat();
      return look(world, runs);
    });
  });

const GOAL_SCRIPTS = {
  doer: `case $LIZA_ROLE/$LIZA_ITERATION in
    code-planner/*) liza set-task-output $LIZA_TASK --output '[{"desc":"A","done_when":"B","scope":"Any"}]' ;;
    coder/1) liza mark-blocked $LIZA_TASK --reason Stuck; exit ;;
  esac; echo $LIZA_TASK > $LIZA_TASK; submit`,
  reviewer: `case $LIZA_WAKE in
    BLOCKED_TASKS*) liza unblock-task \${LIZA_WAKE#* } --reason "Go on" ;;
    '') approve ;;
  esac`,
};

/** The same for a goal: a plan made anew, a checkpoint, a transition and an orchestrator's order. */
export async function tellGoalStory(look) {
  const files = {
    'specs/vision.md': '# Goal\n',
    '.liza/pipeline.yaml': await builtInPipeline('full'),
  };
  return crashScenario({ ...GOAL_SCRIPTS, files }, async (world) => {
    const { ok, expect, temporal } = world;
    await ok('init', 'Goal', '--entry-point', 'technical-spec', '--yes');
    await expect(3, 'run');
    await ok('replan');
    await expect(3, 'run');
    await ok('resume');
    assert.equal((await ok('run')).goal.status, 'COMPLETED');
    return look(world, await temporal(everyRun));
  });
}

/** The same for a ticket: its pull request goes back for red CI, and is merged. */
export async function tellTicketStory(look) {
  let seen;
  await ticketScenario({ doer: 'echo $LIZA_ITERATION > round; submit' }, async (world) => {
    const { service, pull } = world;
    const key = world.seed('Sum');
    await world.ok('run');
    const { number, head } = await pull(0);
    await service.status(number, { name: 'ci', state: 'failed', log: 'Red' });
    await pull(0, (now) => now.head !== head);
    await service.merge(number);
    await eventually('its end', () => /This is done/.test(service.ticket(key).comments[0]));
    seen = look(world, await world.temporal(everyRun));
  });
  return seen;
}

const PERSON_SCRIPTS = {
  doer: WAITING_DOER,
  reviewer: `if [ $LIZA_TASK = draft ]; then reject 'Not yet.'; else approve; fi`,
};

/** The same for a person's hand: a skip, a takeover's submission, and work that is handed in twice. */
export const tellPersonStory = (look) =>
  crashScenario(PERSON_SCRIPTS, async (world) => {
    const { add, ok, expect, marked, reaches, repo, statuses, temporal } = world;
    await add('taken');
    await ok('start');
    await marked('taken-1');
    await ok('skip-task', 'taken');
    await ok('takeover', 'taken', '--no-open', '--then', 'submit');
    await reaches('taken', 'MERGED');
    await repo.write({ 'mine.txt': 'draft\n' });
    await expect(3, 'review', '--desc', 'Draft');
    await repo.write({ 'mine.txt': 'mended\n' });
    await ok('review', '--desc', 'Mended');
    assert.deepEqual(await statuses(), { taken: 'MERGED', draft: 'SUPERSEDED', mended: 'MERGED' });
    return look(world, await temporal(everyRun));
  });
