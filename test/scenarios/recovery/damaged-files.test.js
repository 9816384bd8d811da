import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { filesUnder, HARMS } from '#support/file-damage.js';
import { eventually, scenario, worktreeIn } from '#support/scenario.js';
import { withSavedProject } from '../../releases/saved.js';

const SEED = Number(process.env.DAMAGE_SEED ?? 1);
const LONG_TEXT = `${'Say it well. '.repeat(120)}The end.`;
const SETTING = {
  config: { checks: [{ name: 'test', run: 'true' }], budget: { project_runs: 50 } },
  doer: `case $LIZA_TASK/$LIZA_ITERATION in
    asks/1) echo draft > draft.txt; liza mark-blocked asks --reason 'Which one?' ;;
    *) echo $LIZA_ITERATION > $LIZA_TASK.txt; submit ;;
  esac`,
};

/** The person's own settings, and checkouts of the repository, are not Liza's records. */
const NOT_STORED = /\/(config|pipeline)\.yaml$|\/checkouts\/[^/]+\//;
const SIDE_FILE = /\/(runs|locks?|\w+\.lock|starts|receipts|copies|processes)\//;
const DATABASE = /temporal\.db/;

const runsUsed = async ({ ok }) =>
  (await ok('budget')).budgets.find(({ key }) => key === 'project_runs').used;

/** A project with a merged task and a blocked one, which each trial gets back as it was left. */
async function leftProject(world) {
  const { add, ok, expect, folder, repo, lizaHome } = world;
  await add('merged', { id: 'asks', desc: LONG_TEXT });
  await ok('feedback', 'Keep it short');
  await expect(3, 'run');
  await ok('down');
  const tasks = await ok('get', 'tasks');
  const archive = join(folder, 'left.tar');
  const [worktrees] = relative(folder, worktreeIn(repo.root, 'asks')).split('/');
  const kept = ['repo', 'home', 'marks', worktrees];
  await execa('tar', ['cf', archive, '-C', folder, ...kept]);
  const files = [join(repo.root, '.git/liza'), join(repo.root, '.liza'), lizaHome]
    .flatMap(filesUnder)
    .concat(
      filesUnder(join(repo.root, '.git/worktrees')).filter((it) => /liza-\w+\.json$/.test(it)),
    )
    .filter((path) => !NOT_STORED.test(path));
  const harms = fc.sample(
    fc.tuple(fc.constantFrom(...Object.keys(HARMS)), fc.noBias(fc.integer({ min: 1, max: 95 }))),
    { seed: SEED, numRuns: files.length },
  );

  /** Each file gets its harm from the seed. Answers what was done. */
  function damage(paths) {
    return paths.map((path) => {
      const [drawn, percent] = harms[files.indexOf(path)];
      // A person may delete their lessons, and a worktree without Liza's mark may be theirs.
      const isChoice = drawn === 'missing' && /\.liza\/lessons\.md$|liza-worktree/.test(path);
      const harm = isChoice ? 'emptied' : drawn;
      HARMS[harm](path, percent / 100);
      return `${relative(folder, path)} ${harm} (${percent}%)`;
    });
  }

  async function reset() {
    await eventually('the trial to end', async () => {
      const left = await world.processes();
      for (const { kill } of left) kill();
      return !left.length;
    });
    for (const name of kept)
      await rm(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
    await execa('tar', ['xf', archive, '-C', folder]);
  }
  return { files, tasks, damage, reset };
}

async function assertReadsWhole(world, { tasks }) {
  assert.deepEqual(await world.ok('get', 'tasks'), tasks);
  assert.equal(await runsUsed(world), 3);
  await world.ok('logs', 'merged');
}

async function assertGoesOn(world) {
  const { ok, repo, runs } = world;
  await ok('unblock-task', 'asks', '--reason', 'Either');
  await ok('run');
  assert.deepEqual(await world.statuses(), { merged: 'MERGED', asks: 'MERGED' });
  assert.equal(await repo.read('integration', 'draft.txt'), 'draft\n');
  assert.equal(runs().length, 5);
  assert.equal(await runsUsed(world), 5);
  const { prompt } = runs('doer').at(-1);
  assert.ok(prompt.includes(LONG_TEXT) && prompt.includes('Keep it short'));
  const exported = (name) => readFileSync(join(repo.root, '.liza', name), 'utf8');
  assert.deepEqual(exported('state.yaml').match(/(?<=^ {2}- id: )(merged|asks)$/gm), [
    'merged',
    'asks',
  ]);
  assert.equal(exported('log.yaml').match(/action: merged/g).length, 2);
  assert.equal(await repo.git('status', '--porcelain', '-uall'), '?? .liza/config.yaml');
  await ok('verify');
}

describe('damaged files', function () {
  this.timeout(600_000);

  it('lose no task and no spend when all of them are hit at once, and are told of once', () =>
    scenario(SETTING, async (world) => {
      const left = await leftProject(world);
      const database = join(world.lizaHome, 'server/temporal.db');
      left.damage(
        left.files.filter((path) => !/\/copies\/|memory\//.test(path) && path !== database),
      );
      HARMS.emptied(database);
      const [first, second] = [await world.liza('get', 'asks'), await world.liza('get', 'asks')];
      assert.match(first.stderr, /open\/asks\.json was \w+\. Liza restored it from its copy/);
      assert.doesNotMatch(second.stderr, /restored/);
      await assertReadsWhole(world, left);
      await assertGoesOn(world);
      assert.ok(filesUnder(world.lizaHome).some((path) => /temporal\.db\.damaged-\w+$/.test(path)));
    }));

  it('bring back no old state when the server has lost its last writes', () =>
    scenario(SETTING, async (world) => {
      const { add, ok, expect, folder, lizaHome } = world;
      const server = join(lizaHome, 'server');
      await add({ id: 'asks', desc: LONG_TEXT });
      await ok('feedback', 'Keep it short');
      await expect(3, 'run');
      await ok('down');
      await execa('cp', ['-a', server, join(folder, 'older')]);
      await add('merged');
      await expect(3, 'run');
      await ok('down');
      await rm(server, { recursive: true });
      await execa('cp', ['-a', join(folder, 'older'), server]);
      assert.match((await world.liza('export')).stderr, /had lost its last writes/);
      await ok('unblock-task', 'asks', '--reason', 'Either');
      await ok('run');
      assert.deepEqual(await world.statuses(), { merged: 'MERGED', asks: 'MERGED' });
      const record = JSON.parse(
        readFileSync(join(world.repo.root, '.git/liza/ledger/project.json')),
      );
      assert.equal(record.finished.total.runs, 5);
      // The ordinary restart before it raised none.
      const alerts = readFileSync(join(world.repo.root, '.liza/alerts.log'), 'utf8');
      assert.equal(alerts.match(/STORED FILE|FORGED/g).length, 1);
    }));

  it('are rebuilt from the export and git in what 0.3.0 stored, which has no copies', () =>
    withSavedProject('0.3.0', async (world) => {
      const { ok, repo, statuses } = world;
      const stored = filesUnder(join(repo.root, '.git/liza'));
      const harms = Object.values(HARMS);
      stored.forEach((path, at) => harms[(at + SEED) % harms.length](path));
      assert.deepEqual(await statuses(), {
        merged: 'MERGED',
        asks: 'BLOCKED',
        waits: 'DRAFT_CODE',
      });
      assert.equal((await world.task('asks')).blocked_reason.split('\n').length, 200);
      const runs = (await ok('get', 'tasks')).flatMap((task) => task.runs);
      assert.equal(runs.length, 3);
      await ok('unblock-task', 'asks', '--reason', 'Either');
      await ok('run');
      assert.deepEqual(await statuses(), { merged: 'MERGED', asks: 'MERGED', waits: 'MERGED' });
      assert.ok(existsSync(join(repo.root, '.git/liza/copies/ledger/done/asks.json')));
      assert.equal(await repo.read('integration', 'draft.txt'), 'draft\n');
      await ok('verify');
    }));

  it('lose nothing, each in turn [long]', function () {
    this.timeout(3 * 3_600_000);
    return scenario(SETTING, async (world) => {
      const left = await leftProject(world);
      const side = left.files.filter((path) => SIDE_FILE.test(path));
      // A worker takes seconds, so the files that only back up or cache others share its trials.
      const trials = [
        ...left.files.map((path) => ({ paths: [path], works: !side.includes(path) })),
        { paths: side, works: true },
        { paths: left.files.filter((path) => DATABASE.test(path)), works: true },
      ].sort((a, b) => b.works - a.works);
      const faults = [];
      for (const { paths, works } of trials) {
        await left.reset();
        const done = left.damage(paths);
        const name = done.length > 1 ? `${done.length} files` : done[0];
        try {
          await assertReadsWhole(world, left);
          if (works) await assertGoesOn(world);
        } catch (error) {
          faults.push(name);
          console.log(`      ${name}: ${error.message.slice(0, 600)}`);
        }
      }
      console.log(
        `      ${trials.length} trials, ${trials.filter((it) => it.works).length} with a worker`,
      );
      assert.deepEqual(faults, []);
    });
  });
});
