import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertUnharmed, crashScenario, WAITING_DOER } from '#support/crashes.js';
import { realCliEnvironment } from '#support/real-clis.js';
import { SUBMIT } from '#support/agents/real-agents.js';
import { eventually, worktreeIn } from '#support/scenario.js';
import { startScriptedModel } from '#support/agents/scripted-model.js';

const HEARTBEAT_TIMEOUT_MS = 4000;
const TALKING_DOER = `(while :; do echo .; sleep 0.5; done) & ${WAITING_DOER}`;

function hasSaved(home, words) {
  const folder = join(home, '.claude/projects');
  return (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .filter((name) => name.endsWith('.jsonl'))
    .some((name) => readFileSync(join(folder, name), 'utf8').includes(words));
}

describe('recovery by restart', () => {
  it('adopts the agent of a killed worker and supervisor, and rides out a sleep', () =>
    crashScenario({ doer: TALKING_DOER, config: { timeouts: { idle: '5s' } } }, async (world) => {
      const { add, liza, ok, marked, mark, kill, freeze, task } = world;
      await add('a', { id: 'b', depends: ['a'] });
      const first = liza('run');
      const agent = await marked('a-1');
      await kill('cli', 'supervisor', 'worker');
      await first;

      const second = ok('run');
      await mark('go-a');
      await marked('b-1');
      assert.deepEqual(world.pids('a'), [agent]);

      const frozen = await freeze();
      // Past the idle limit too, which must count only the time awake.
      await sleep(HEARTBEAT_TIMEOUT_MS + 2000);
      for (const one of frozen) one.kill('SIGCONT');
      await sleep(1000);
      await mark('go');
      await second;
      for (const id of ['a', 'b']) await assertUnharmed(world, id);
      assert.doesNotMatch(world.file('.liza/alerts.log'), /FORGED/);
      assert.doesNotMatch(JSON.stringify((await task('b')).history), /run_(failed|killed)/);
    }));

  it('starts a detached worker, supervisor and server again, and goes on after a reboot', () =>
    crashScenario({ doer: WAITING_DOER }, async (world) => {
      const { add, ok, marked, mark, kill, parts, reboot, file } = world;
      await add('a', { id: 'b', depends: ['a'] });
      await ok('run', '--detach');
      await marked('a-1');
      await kill('supervisor');
      await eventually('a new supervisor', async () => (await parts('supervisor')).length);
      await kill('worker', 'server', 'runner');
      await mark('go-a');
      await marked('b-1');
      await assertUnharmed(world, 'a');

      await reboot();
      assert.match((await world.liza('status')).stdout, /no worker is running/i);
      assert.equal(file(worktreeIn(world.repo.root, 'b/b.loose')), 'loose\n');
      await mark('go');
      await ok('run');
      await assertUnharmed(world, 'b', 2);
      assert.doesNotMatch(world.file('.liza/alerts.log'), /FORGED/);
      assert.match(file('.liza/alerts.log'), /DEAD AGENT PROCESS: b/);
    }));

  it('counts rejections and failures across a reboot', () =>
    crashScenario(
      {
        config: { max_review_cycles: 2, max_failed_runs: 2 },
        doer: `if [ $LIZA_ITERATION = 2 ] && first_time "second-$LIZA_TASK"; then sleep 600; fi
          [ $LIZA_TASK = crashing ] && exit 1
          echo $LIZA_ITERATION > file; submit`,
        reviewer: 'reject No.',
      },
      async ({ add, ok, expect, marked, reboot, task, pids }) => {
        await add('rejected', 'crashing');
        await ok('start');
        await marked('second-rejected');
        await marked('second-crashing');
        await reboot();
        await expect(3, 'run');
        assert.match((await task('rejected')).blocked_reason, /Rejected 2 times/);
        assert.match((await task('crashing')).blocked_reason, /failed 2 times in a row/);
        assert.equal(pids('rejected', 'reviewer').length, 2);
        assert.equal(pids('crashing').length, 3, 'two failures, and the run that was killed');
      },
    ));

  it("resumes a killed claude's conversation, at no iteration", async () => {
    let isKilled = false;
    let onSecondTurn;
    const secondTurn = new Promise((resolve) => (onSecondTurn = resolve));
    const model = await startScriptedModel(({ step }) => {
      if (isKilled) {
        return step ? { text: 'Done.' } : { shell: SUBMIT };
      }
      if (step === 0) return { shell: 'echo half > half.txt; echo "I wrote $((6 * 7))"' };
      onSecondTurn();
      return new Promise(() => {});
    });
    try {
      await crashScenario({}, async (world) => {
        const { env, binDir } = await realCliEnvironment({ home: world.home, model });
        Object.assign(world.env, env, { PATH: `${binDir}:${world.env.PATH}` });
        await world.configure({ agents: { doer: 'claude', reviewer: 'script' } });
        await world.add('a');
        const run = world.ok('run');
        await Promise.race([secondTurn, run]);
        await eventually('claude to save its turn', () => hasSaved(world.home, 'I wrote 42'));

        isKilled = true;
        const all = await world.everything();
        all.find(({ command }) => command.startsWith(join(binDir, 'claude'))).kill();
        await run;
        const { iteration, history } = await world.task('a');
        assert.equal(iteration, 1);
        assert.ok(history.some(({ event }) => event === 'run_killed'));
        assert.match(JSON.stringify(model.requests.at(-1).body.messages), /I wrote 42/);
        assert.equal(await world.repo.read('integration', 'half.txt'), 'half\n');
      });
    } finally {
      await model.close();
    }
  });
});
