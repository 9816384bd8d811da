import assert from 'node:assert/strict';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connectClient } from '#dist/worker/server/connection.js';
import { asClaude, CLAUDE_WORDS } from '#support/agents/claude-lines.js';
import { crashScenario } from '#support/crashes.js';
import { answers, issue, PLANNER } from '#support/plans.js';
import { describeSandboxed } from '#support/sandbox.js';
import { eventually, WRITE_AND_SUBMIT } from '#support/scenario.js';

// A run costs $1, and waits if the test has marked hold-TASK.
const HOLD = `mark "at-$LIZA_TASK"; marked "hold-$LIZA_TASK" && wait_for "free-$LIZA_TASK"`;
const SCRIPTS = {
  doer: `${CLAUDE_WORDS} ${HOLD}
    case $LIZA_TASK in
      plan) ${PLANNER} ;;
      hello) echo hello > hello.txt; submit ;;
      *) ${WRITE_AND_SUBMIT} ;;
    esac; costs 1`,
  reviewer: `${CLAUDE_WORDS} approve; costs 1`,
};

const withBudget = (budget, story) =>
  crashScenario(SCRIPTS, async (world) => {
    await world.configure({ ...asClaude(world, 'script'), budget });
    await answers(world, [issue('a')]);
    const account = async () => {
      const { used, reserved } = (await world.ok('budget')).budgets.at(-1);
      return { used, reserved };
    };
    await story(Object.assign(world, { account }));
  });

const PLAN = ['plan', 'A shop', '--no-brainstorm'];
const TEST = ['providers', 'test', 'script', '--max-usd', '3'];

describeSandboxed('the paid runs of commands', () => {
  it('are workflows, whose end from outside ends the agent and charges it', () =>
    withBudget({ project_usd: 5 }, async (world) => {
      await world.mark('hold-hello');
      const command = world.liza(...TEST);
      await world.marked('at-hello');
      const [agent] = world.pids('hello');
      const { ports } = JSON.parse(await readFile(join(world.home, '.liza/server/server.json')));
      const client = await connectClient({
        address: `127.0.0.1:${ports.grpc}`,
        namespace: 'default',
        embedded: true,
      });
      const query = 'WorkflowType="commandStepWorkflow" AND ExecutionStatus="Running"';
      const { workflowId } = await eventually('its workflow', async () => {
        for await (const found of client.workflow.list({ query })) return found;
      });
      await client.workflow.getHandle(workflowId).terminate();
      await client.connection.close();
      assert.match((await command).stderr, /Its run ended as stopped/);
      assert.ok(!world.isAlive(agent));
      assert.deepEqual([(await world.account()).reserved, world.runs().length], [0, 1]);
    }));

  it('share one cap with no worker, and are counted after a kill and after a loss', () =>
    withBudget({ project_usd: 5 }, async (world) => {
      const { ok, expect, liza, repo, runs, account } = world;
      for (const name of 'fg')
        await repo.commit({ [`${name}.js`]: 'export const f = (a) => a >= 1 && a + 1;\n' }, name);

      await world.mark('hold-hello');
      const killed = liza(...TEST);
      await world.marked('at-hello');
      killed.kill('SIGKILL');
      await killed;
      assert.deepEqual(await account(), { used: 0, reserved: 3 });
      await world.mark('free-hello');
      await eventually('its charge', async () => (await account()).used === 1);

      await expect(3, ...PLAN);
      await ok('eval', '--case', 'bug', '--yes');
      const cut = await expect(3, 'calibrate', '--samples', '4', '--yes');
      assert.deepEqual([cut.complete, runs().length], [false, 5]);
      for (const words of [PLAN, TEST])
        assert.match((await expect(1, ...words)).message, /^The project has too little left/);
      const { cut_short } = await expect(3, 'eval', '--case', 'bug', '--yes');
      assert.match(cut_short[0], /budget\.project_usd is \$5\.00/);
      assert.deepEqual([runs().length, await world.parts('worker')], [5, []]);

      const costs = async () =>
        (await ok('usage')).rows.map(({ task, cost_usd }) => `${task} ${cost_usd}`);
      const all = ['liza calibrate 2', 'liza eval 1', 'liza plan 1', 'liza providers test 1'];
      assert.deepEqual(await costs(), all);
      const store = join(repo.root, '.git', 'liza');
      for (const folder of ['', 'copies'])
        await writeFile(join(store, folder, 'ledger', 'command-runs.json'), '{"ru');
      assert.deepEqual(await costs(), all);

      await rm(store, { recursive: true });
      assert.match((await expect(1, ...TEST)).message, /liza import/);
      await ok('import');
      await ok('import');
      assert.deepEqual(await costs(), all);
      await world.add('a');
      assert.deepEqual([(await expect(3, 'run')).holds[0].kind, runs().length], ['budget', 5]);
    }));

  it('take turns with the runs of tasks', () =>
    withBudget({ project_usd: 4, run_usd: 2.5 }, async (world) => {
      const { ok, liza, mark, runs, account } = world;
      await Promise.all(['hold-a', 'hold-plan'].map(mark));
      await world.add('a');
      await ok('start');
      await world.marked('at-a');

      const planning = liza(...PLAN);
      let said = '';
      planning.stderr.on('data', (chunk) => (said += chunk));
      await eventually('the plan to wait', () => /Waiting: the runs under way/.test(said));
      assert.equal(runs().length, 1);

      await mark('free-a');
      await world.marked('at-plan');
      await eventually('the review to wait', async () =>
        /reserved the rest/.test((await ok('status')).tasks[0].reason),
      );
      assert.deepEqual(await account(), { used: 1, reserved: 2.5 });

      // The next worker learns of the charge before it grants the review, for which it leaves no room.
      await world.kill('supervisor', 'worker');
      await mark('free-plan');
      await planning;
      const { holds } = await world.expect(3, 'run');
      assert.deepEqual([holds[0].kind, runs('reviewer')], ['budget', []]);
      assert.equal((await ok('status')).usage.cost_usd, 2);
    }));

  it('are charged what they had reserved if their records are deleted under them [long]', () =>
    withBudget({ project_usd: 5 }, async (world) => {
      await world.mark('hold-hello');
      const killed = world.liza(...TEST);
      await world.marked('at-hello');
      await world.reboot();
      await killed;
      await rm(world.lizaHome, { recursive: true });
      assert.deepEqual(await world.account(), { used: 3, reserved: 0 });
    }));
});
