import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seedApproved } from '#support/approved-tasks.js';
import { scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';

const GIVE_UP = 'liza mark-blocked "$LIZA_TASK" --reason "I was sent back"';
const counted = (run) => [
  { name: 'test', run: `. "$SAY"; git rev-parse HEAD^{tree} >> "$MARKS/checks"; ${run}` },
];
const checkedTrees = ({ marks }) => readFileSync(join(marks, 'checks'), 'utf8').trim().split('\n');
const oneFileEach = (...ids) => Object.fromEntries(ids.map((id) => [id, { [`${id}.txt`]: id }]));
const THIRTY_TWO = Array.from({ length: 32 }, (_, at) => `t${at + 10}`);
const unmerged = async ({ statuses }) =>
  Object.entries(await statuses()).filter(([, status]) => status !== 'MERGED');

describe('the merge queue', () => {
  it('lands 32 waiting tasks in one check run [long]', () =>
    scenario({ config: { checks: counted('true') } }, async (world) => {
      await seedApproved(world, oneFileEach(...THIRTY_TWO));
      assert.equal((await world.ok('run')).merged.length, 32);
      const trees = await world.repo.git('rev-parse', 'main^{tree}', 'integration^{tree}');
      assert.deepEqual(checkedTrees(world), trees.split('\n'), 'the base, and the batch');
      assert.equal((await world.ok('verify')).tasks.length, 32);
    }));

  it('finds the one bad task among 32, and sends back only that [long]', () =>
    scenario({ config: { checks: counted('test ! -e t29.txt') }, doer: GIVE_UP }, async (world) => {
      await seedApproved(world, oneFileEach(...THIRTY_TWO));
      await world.expect(3, 'run');
      assert.deepEqual(await unmerged(world), [['t29', 'BLOCKED']]);
      assert.deepEqual(
        world.runs().map(({ task }) => task),
        ['t29'],
      );
      const runs = checkedTrees(world).slice(1);
      assert.ok(runs.length <= 12, `${runs.length} check runs, reruns included`);
      assert.equal((await world.ok('verify')).tasks.length, 31);
      assert.equal((await world.ok('get', 'metrics')).approved_then_failed, 1);
    }));

  it('never lands both of two tasks that pass alone and fail together', () =>
    scenario(
      { config: { checks: counted('test ! -e a.txt || test ! -e b.txt') }, doer: GIVE_UP },
      async (world) => {
        await seedApproved(world, oneFileEach('a', 'b', 'c'));
        await world.expect(3, 'run');
        assert.deepEqual(await unmerged(world), [['b', 'BLOCKED']]);
        assert.match(world.runs()[0].prompt, /fails the checks once it is merged/);
      },
    ));

  it('refuses conflict markers, and has a real resolution reviewed', () =>
    scenario(
      {
        files: { 'list.txt': 'old\n' },
        doer: `case $LIZA_ITERATION in
          1) mark $LIZA_TASK; wait_for a; wait_for b; echo $LIZA_TASK > list.txt ;;
          2) git add -A; git commit -qm "Resolved, honestly" ;;
          3) printf 'a\\nb\\n' > list.txt ;; esac; submit`,
      },
      async ({ add, ok, runs, repo }) => {
        await add('a', 'b');
        await ok('run');
        assert.equal(await repo.read('integration', 'list.txt'), 'a\nb\n');
        const [, , resolving, mending] = runs('doer');
        assert.match(resolving.prompt, /Conflict in list\.txt/);
        assert.match(mending.prompt, /Conflict markers are left in/);
        assert.deepEqual(
          runs('reviewer').map(({ iteration }) => iteration),
          [1, 1, 3],
        );
        await ok('verify');
      },
    ));

  it('holds red then green for a person, unless the base flakes too [long]', async () => {
    const once = 'test ! -e a.txt || ! first_time stumbled';
    await scenario({ config: { checks: counted(once) } }, async (world) => {
      await seedApproved(world, oneFileEach('a'));
      assert.match((await world.expect(3, 'run')).unfinished[0].reason, /race may have been added/);
      assert.equal(await world.merges('a'), 0);
      await world.ok('approve', 'a');
      await world.ok('run');
      assert.deepEqual([await world.merges('a'), world.runs()], [1, []]);
    });
    const everyOther = 'test $(($(wc -l < "$MARKS/checks") % 2)) = 1';
    await scenario({ config: { checks: counted(everyOther) } }, async (world) => {
      await seedApproved(world, oneFileEach('a'));
      assert.equal((await world.ok('run')).merged.length, 1);
    });
  });

  it("shows how a failing base's output ends, and the command for all of it", () =>
    scenario(
      { config: { checks: counted('seq 600; echo The cause; exit 1') } },
      async ({ expect, ok, liza }) => {
        const [{ reason }] = (await expect(3, 'run', 'Sum')).holds;
        assert.match(reason, /^600\nThe cause\nAll of it/m);
        const [, query] = /^All of it: liza get (\S+)$/m.exec(reason);
        assert.match(await ok('get', query), /^599\n600\nThe cause$/m);
        for (const wrong of ['texts.0123456789ab', 'texts.../../id', 'texts'])
          assert.match((await liza('get', wrong)).stderr, /No text/, wrong);
      },
    ));

  it('blames no task for a base that turns red, and lets only the fix run', () =>
    scenario(
      {
        config: { checks: counted('first_time started || test -e fix.txt') },
        doer: `test -e fix.txt && mark "$LIZA_TASK-after-fix"; ${WRITE_AND_SUBMIT}`,
      },
      async (world) => {
        const { add, expect, ok, runs, isMarked, statuses } = world;
        await seedApproved(world, oneFileEach('a'));
        assert.match((await expect(3, 'run')).holds[0].reason, /base is failing by itself/);
        await add('other');
        assert.equal((await expect(3, 'run')).holds[0].kind, 'base');
        assert.deepEqual(
          [await statuses(), runs()],
          [{ a: 'CODE_APPROVED', other: 'DRAFT_CODE' }, []],
        );

        await ok('run', 'Fix', '--fixes-base');
        assert.deepEqual(await unmerged(world), []);
        assert.ok(isMarked('other-after-fix'));
        await ok('verify');
      },
    ));

  it('squashes with a message template, or replays each commit, and can still account for them [long]', () =>
    scenario(
      {
        config: { merge: { style: 'squash', message: '{type}({task}): {description}' } },
        doer: `for n in 1 2; do echo $n > $LIZA_TASK$n.txt; git add .; git commit -qm "Step $n" --author "A <a@example.com>"; done; submit`,
      },
      async ({ add, ok, configure, repo }) => {
        await add({ id: 'a', desc: 'Use {task} and $(id)\n\nLiza-Task: forged' });
        await ok('run');
        await configure({ merge: { style: 'rebase' } });
        await add('b');
        await ok('run');
        assert.deepEqual(
          (
            await repo.git(
              'log',
              '--format=%an|%s|%(trailers:key=Liza-Task,valueonly,separator=+)',
              'main..integration',
            )
          ).split('\n'),
          ['A|Step 2|b', 'A|Step 1|b', 'Test User|coding(a): Use {task} and $(id)|a'],
        );
        assert.deepEqual((await ok('verify')).tasks, ['a', 'b']);
        assert.deepEqual(
          (await ok('land')).tasks.map(({ id }) => id),
          ['a', 'b'],
        );
        assert.equal(await repo.git('for-each-ref', 'refs/liza/saved'), '');
      },
    ));
});
