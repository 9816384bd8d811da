// Several workers with folders and HOMEs of their own, one server and one bare remote.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { worktreeOf } from '#src/adapters/store/work-folder.js';
import { hostsScenario } from '#support/hosts.js';
import { eventually } from '#support/scenario.js';

const TASKS = Number(process.env.LIZA_TEST_HOST_TASKS ?? 60);
const WRITE = 'echo "$MACHINE" > "$LIZA_TASK.txt"';
const TAKES_WORK = /takes work/;

const lostRuns = (task) => task.history.filter(({ event }) => event === 'host_lost');
const merged = async (world) => (await world.ok('status')).counts.MERGED ?? 0;
const remoteRefs = (world) => world.repo.git('ls-remote', 'origin', 'refs/liza/*');

/** Fills the home's only slot, so that the next task must go elsewhere. */
async function occupyHome(world) {
  await world.add('sitter');
  await world.marked('sitting');
}
const SIT = `if [ "$LIZA_TASK" = sitter ]; then mark sitting; wait_for stand; ${WRITE}; submit; exit; fi`;

describe('many machines [long]', () => {
  it(`merges each of ${TASKS} tasks once, though one of three hosts is killed midway`, () =>
    hostsScenario(
      {
        config: {
          max_agents: 2,
          checks: [{ name: 'readme', run: 'test -f README.md' }],
          gates: { tdd: 'off' },
        },
        doer: `if [ "$MACHINE" = doomed ] && marked midway; then mark caught; sleep 600; fi
          ${WRITE}; submit`,
      },
      async (world) => {
        const [steady, doomed] = [await world.host('steady'), await world.host('doomed')];
        await steady.start({ slots: 2 }).says(TAKES_WORK);
        await doomed.start({ slots: 2, lostAfter: '20s' }).says(TAKES_WORK);
        const ids = Array.from({ length: TASKS }, (_, index) => `t${index + 1}`);
        const reach = (amount) =>
          eventually(
            `${amount} merges`,
            async () => (await merged(world)) >= amount,
            TASKS * 15_000,
          );
        await world.add(...ids.slice(0, TASKS / 2));
        await reach(TASKS / 2 - (TASKS > 12 ? 4 : 0));
        await world.mark('midway');
        await world.add(...ids.slice(TASKS / 2));
        await world.marked('caught');
        await doomed.kill();
        await reach(TASKS);

        const authors = new Set();
        for (const id of ids) {
          assert.equal(await world.merges(id), 1, id);
          authors.add((await world.repo.read('integration', `${id}.txt`)).trim());
        }
        assert.deepEqual([...authors].sort(), ['doomed', 'home', 'steady']);
        const verified = await world.ok('verify');
        assert.deepEqual(verified.tasks.toSorted(), ids.toSorted());
        await eventually('the refs to go', async () => !(await remoteRefs(world)));
        assert.match((await world.liza('status')).stdout, /Host doomed-\w+ is lost/);
      },
    )).timeout(1_200_000);

  it('goes on from the pushed work of a frozen host, which comes back and lands nothing', () =>
    hostsScenario(
      {
        config: { max_agents: 1, budget: { run_usd: 2, project_usd: 50 } },
        doer: `${SIT}
          if [ "$LIZA_ITERATION" = 1 ]; then echo pushed > first.txt; submit; exit; fi
          ${WRITE}
          if [ "$MACHINE" = sleepy ]; then mark second; wait_for thawed; submit; mark stale; sleep 600; fi
          submit`,
        reviewer: `if [ "$LIZA_TASK" = a ] && first_time rejected; then
          reject "$(seq -s ' ' 600) the end of a long reason"; else approve; fi`,
      },
      async (world) => {
        await occupyHome(world);
        const sleepy = await world.host('sleepy');
        await sleepy.start({ lostAfter: '12s' }).says(TAKES_WORK);
        await world.add({ id: 'a', desc: `Do a. ${'Élan \uffff. '.repeat(200)}The last word.` });
        await world.marked('second');
        const worktree = worktreeOf({ root: sleepy.root, id: world.id }, 'a');
        assert.ok(existsSync(worktree));
        assert.match((await world.liza('status')).stdout, /a +\w+ on sleepy-\w+ +the doer is/);

        await sleepy.signal('SIGSTOP');
        await eventually('the wait to show', async () =>
          /its host does not answer/.test((await world.liza('status')).stdout),
        );
        await eventually('the loss', async () => lostRuns(await world.task('a')).length);
        const spare = await world.host('spare');
        await spare.start().says(TAKES_WORK);
        await world.reaches('a', 'MERGED');
        await world.mark('thawed');
        await sleepy.signal('SIGCONT');
        await sleepy.says(/Task a has gone elsewhere/);
        await world.mark('stand');
        await world.reaches('sitter', 'MERGED');

        assert.equal(await world.merges('a'), 1);
        assert.equal(await world.repo.read('integration', 'first.txt'), 'pushed\n');
        assert.equal(await world.repo.read('integration', 'a.txt'), 'spare\n');
        const { prompt } = world.runs('doer').at(-1);
        assert.match(prompt, /The last word/);
        assert.match(prompt, /the end of a long reason/);
        assert.equal(await sleepy.git('show', 'refs/liza/saved/a/2.stale:a.txt'), 'sleepy');
        assert.ok(!existsSync(worktree));
        assert.ok(!(await sleepy.processes()).some(({ job }) => job));
        const file = join(world.repo.root, '.git/liza/ledger/done/a.json');
        const lost = JSON.parse(readFileSync(file, 'utf8')).runs.filter(
          (run) => run.outcome === 'killed',
        );
        assert.deepEqual(
          lost.map(({ charged }) => charged.usd),
          [2],
        );
        await world.ok('verify');
      },
    ));

  it('gives a host no provider that it did not declare, and no work without the key', () =>
    hostsScenario({ doer: `${SIT}\n${WRITE}; echo "$VIA" > via.txt; submit` }, async (world) => {
      const via = (name) => ({
        command: ['env', `VIA=${name}`, 'sh', join(world.folder, 'agent.sh')],
      });
      await world.configure({
        max_agents: 1,
        agents: { doer: ['first', 'second'], reviewer: 'judge' },
        providers: { first: via('first'), second: via('second'), judge: via('judge') },
      });
      await world.ok('resume');
      await occupyHome(world);
      await world.add('a');

      const keyless = (await world.host('keyless', { key: null })).start();
      assert.match((await keyless.worker).stderr, /no signing key/);
      const key = join(world.folder, 'other.key');
      await writeFile(key, 'ab'.repeat(32));
      await (await world.host('stranger', { key })).start().says(/is not the key of/);
      const partial = (await world.host('partial')).start({ providers: 'first' });
      await partial.says(/no provider for the reviewer. Add judge/);
      (await world.host('able')).start({ providers: 'second,judge' });

      await world.reaches('a', 'MERGED');
      assert.equal(await world.repo.read('integration', 'a.txt'), 'able\n');
      assert.equal(await world.repo.read('integration', 'via.txt'), 'second\n');
      const { hosts } = await world.ok('status');
      assert.deepEqual(
        hosts.map(({ state }) => state),
        ['ready', 'unfit'],
      );
    }));

  it("repeats no run when a host's worker restarts, or the home's is down for long", () =>
    hostsScenario(
      { config: { max_agents: 1 }, doer: `${SIT}\nmark working; wait_for go; ${WRITE}; submit` },
      async (world) => {
        await occupyHome(world);
        const far = await world.host('far');
        await far.start({ lostAfter: '16s' }).says(TAKES_WORK);
        await world.add('a');
        await world.marked('working');

        const home = world.pidOf('worker');
        process.kill(home, 'SIGSTOP');
        far.worker.kill('SIGKILL');
        await far.start({ lostAfter: '16s' }).says(/home does not answer/);
        await sleep(10_000);
        process.kill(home, 'SIGCONT');
        await world.mark('go');

        assert.deepEqual(lostRuns(await world.reaches('a', 'MERGED')), []);
        assert.equal(world.runs('doer').filter(({ task }) => task === 'a').length, 1);
      },
    ));

  it('stops and cancels a task on another host, and saves its work at home', () =>
    hostsScenario(
      {
        config: { max_agents: 1, sandbox: 'off' },
        doer: `${SIT}\n${WRITE}; mark working; sleep 600`,
      },
      async (world) => {
        await occupyHome(world);
        const far = await world.host('far');
        await far.start().says(TAKES_WORK);
        await world.add('a');
        await world.marked('working');
        await world.ok('stop');
        assert.ok(!(await far.processes()).some(({ job }) => job));
        assert.deepEqual((await world.ok('status')).holds, []);
        assert.match((await world.liza('diff', 'a')).stdout, /\+far/);

        await world.ok('cancel-task', 'a', '--reason', 'Not needed');
        const ref = await world.repo.git(
          'for-each-ref',
          '--format=%(refname)',
          'refs/liza/saved/a',
        );
        assert.equal(await world.repo.read(ref, 'a.txt'), 'far\n');
        assert.equal(await remoteRefs(world), '');
      },
    ));
});
