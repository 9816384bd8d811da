import assert from 'node:assert/strict';
import { scenario } from '#support/scenario.js';
import { userRuns } from '#support/context.js';

const idsOf = (listed) => listed.map(({ id }) => id);

describe('liza land', () => {
  it('checks the tree that the branch will hold, and moves only a branch that stayed put', () => {
    const run = `. "$SAY"; if test -e a.txt; then test ! -e clashes || exit 1
      if test -e slow && first_time checking; then wait_for moved; fi; fi`;
    return scenario({ config: { checks: [{ name: 'test', run }] } }, async (world) => {
      const { expect, mark, marked, ok, repo } = world;
      await ok('run', 'A');
      await repo.commit({ clashes: '' });
      const before = await repo.snapshot();
      const { hold } = await expect(3, 'land');
      assert.match(`${hold.reason} ${hold.next}`, /fails the checks[^]*mend it on main/);
      assert.deepEqual(await repo.snapshot(), before);

      await repo.commit({ clashes: null, slow: '' });
      const landing = expect(1, 'land');
      await marked('checking');
      const moved = await repo.commit({ 'later.txt': '' });
      await mark('moved');
      assert.match((await landing).message, /has moved since the landing was checked/);
      assert.equal(await repo.git('rev-parse', 'main'), moved);
      assert.deepEqual(idsOf((await ok('land')).tasks), ['a']);
    });
  });

  it("keeps each base branch's work apart, and leaves the team's branch alone", () =>
    scenario({}, async (world) => {
      const { add, expect, ok, repo } = world;
      const filesOf = (branch) => repo.git('ls-tree', '--name-only', branch);
      await userRuns(world, 'git branch integration; git switch -qc try');
      const teams = await repo.git('rev-parse', 'integration');
      await repo.commit({ wip: '' });
      assert.equal((await expect(1, 'land')).code, 'not_found');
      await ok('run', 'A');
      await add('queued');

      await repo.git('switch', '-q', 'main');
      assert.match((await expect(1, 'land')).message, /integration-try is for try/);
      assert.match((await expect(1, 'run', 'Fix')).message, /unfinished work for try: queued/);
      await ok('cancel-task', 'queued');
      assert.match((await expect(1, 'redo', 'a', '--note', 'More')).message, /main lacks its work/);
      assert.deepEqual(idsOf((await ok('land', '--only', 'a', '--dry-run')).tasks), ['a']);
      await add('fix');
      await ok('run');
      assert.deepEqual(idsOf((await ok('land')).tasks), ['fix']);
      assert.equal(await filesOf('main'), 'README.md\nfix.txt');

      await userRuns(world, 'git branch -m try kept; git switch -q kept');
      await ok('land');
      assert.equal(await filesOf('kept'), 'README.md\na.txt\nwip');
      assert.equal(await repo.git('rev-parse', 'integration'), teams);
    }));

  it('brings corrections with --only: redos, their redos, and reverts [long]', () =>
    scenario({}, async ({ add, liza, ok, repo }) => {
      const files = () => repo.git('ls-tree', '--name-only', 'main');
      await add('a', 'b', 'other');
      await ok('run');
      await ok('land', '--only', 'b');
      await ok('redo', 'a', '--note', 'Once');
      await ok('run');
      await ok('redo', 'a-redo-1', '--note', 'Twice');
      await ok('run');
      await Promise.all([ok('revert', 'a-redo-1'), ok('revert', 'b')]);
      await ok('redo', 'a', '--note', 'Later');

      const { stdout } = await liza('land', '--only', 'a,b');
      assert.match(stdout, /brings 2 tasks and 1 revert/);
      assert.match(stdout, /a-redo-1 was reverted\.\na-redo-1-redo-1 corrects a-redo-1\./);
      assert.match(stdout, /a-redo-2 is waiting for its doer, so it does not come yet/);
      assert.equal(await files(), 'README.md\na-redo-1-redo-1.txt\na.txt');
      assert.equal((await ok('land', '--only', 'a,b')).outcome, 'nothing');
      await ok('sync');
      await ok('land');
      assert.equal(await files(), 'README.md\na-redo-1-redo-1.txt\na.txt\nother.txt');
    }));

  it('goes to a new line while Liza works in the background, and asks for a named branch [long]', () =>
    scenario({ config: { integration_branch: 'staging' } }, async (world) => {
      const { add, expect, ok, reaches, repo } = world;
      await repo.git('branch', 'staging');
      assert.match((await expect(3, 'run', 'A')).holds[0].reason, /Liza did not make it/);
      await ok('run', '--accept');
      await ok('start');
      await repo.git('switch', '-qc', 'next');
      await repo.commit({ wip: '' });
      await add('b');
      await reaches('b', 'MERGED');
      assert.equal(await repo.git('ls-tree', '--name-only', 'staging'), 'README.md\na.txt');
      assert.equal(
        await repo.git('ls-tree', '--name-only', 'staging-next'),
        'README.md\nb.txt\nwip',
      );
    }));
});
