import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readdir, rename, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { Git } from '#dist/adapters/git/git.js';
import { checkedOutAt, ensureWorktree } from '#dist/adapters/worktrees/worktrees.js';
import { removeWorktree, resetCheckout } from '#dist/adapters/worktrees/worktrees.js';
import { needs } from '#support/needs.js';
import { folderAt, inProcess, killAtEachStep, useProjects } from './projects.js';

const NOT_OURS = { name: 'LizaError', message: /not a worktree Liza made/ };
const countWorktrees = async (repo) => (await repo.git('worktree', 'list')).split('\n').length;

describe('ensureWorktree', () => {
  const project = useProjects();

  it("makes a branch and worktree, changes nothing of the user's, and keeps work on a repeat", async () => {
    const { repo, task } = await project();
    const before = await repo.snapshot();
    const { doer } = await task('-é_x');
    assert.equal(await doer.git('status', '--short', '--branch'), '## task/-é_x');
    const commit = await doer.commit({ 'c.txt': 'c' });
    await doer.write({ 'a.txt': 'edited' });

    await task('-é_x');
    assert.equal(await doer.git('rev-parse', 'HEAD'), commit);
    assert.equal(await doer.read('a.txt'), 'edited');
    assert.deepEqual(await repo.snapshot(), before);
  });

  it('starts 16 at once from two processes, and no branch tracks the remote', async () => {
    const { repo, refs } = await project();
    await repo.git('remote', 'add', 'origin', repo.root);
    await repo.git('fetch', 'origin');
    const before = await repo.snapshot();
    const calls = Array.from({ length: 16 }, (_, id) => [
      {
        path: join(repo.root, '.worktrees', `t${id}`),
        branch: `task/t${id}`,
        commit: 'origin/main',
      },
    ]);
    await Promise.all(
      [calls.slice(0, 10), calls.slice(6)].map((share) =>
        inProcess('worktrees/worktrees', 'ensureWorktree', repo.root, ...share),
      ),
    );
    assert.equal((await refs('refs/heads/task')).length, 16);
    assert.equal(await countWorktrees(repo), 17);
    for (const [{ path, branch }] of calls) {
      assert.equal(await folderAt(path).git('status', '--short', '--branch'), `## ${branch}`);
    }
    assert.deepEqual(await repo.snapshot(), before);
  });

  it('finishes after a kill at any step', async () => {
    const steps = await killAtEachStep({
      async setUp() {
        const context = await project();
        const { root } = context.repo;
        const request = { path: join(root, '.worktrees/one'), branch: 'task/one', commit: 'main' };
        return {
          ...context,
          start: () => inProcess('worktrees/worktrees', 'ensureWorktree', root, [request]),
        };
      },
      async verify({ repo, task }) {
        const { doer } = await task();
        assert.equal(await doer.git('status', '--short', '--branch'), '## task/one');
        assert.equal(await countWorktrees(repo), 2);
        assert.doesNotMatch(await repo.git('worktree', 'list'), /locked|prunable/);
      },
    });
    assert.ok(steps > 3);
  });

  it("recreates a deleted folder, keeps its detached commit, and prunes none of the user's", async () => {
    const { repo, task, outside, refs } = await project();
    await repo.git('worktree', 'add', '--detach', outside('disk'));
    await rename(outside('disk'), outside('unplugged'));
    const { doer } = await task();
    await doer.commit({ 'c.txt': 'c' });
    await doer.git('checkout', '--detach');
    await doer.commit({ 'd.txt': 'd' });
    await rm(doer.path, { recursive: true });

    await task();
    assert.equal(await doer.read('c.txt'), 'c');
    assert.equal(await repo.read((await refs('refs/liza/saved'))[0], 'd.txt'), 'd');
    await rename(outside('unplugged'), outside('disk'));
    assert.equal(await folderAt(outside('disk')).git('status', '--short'), '');
  });

  for (const pruned of [false, true]) {
    it(`repairs a worktree after the repository was moved${pruned ? ' and pruned' : ''}`, async () => {
      const { repo, task, outside } = await project();
      await (await task()).doer.write({ 'a.txt': 'edited' });
      await rename(repo.root, outside('moved'));
      if (pruned) await folderAt(outside('moved')).git('worktree', 'prune');

      const path = outside('moved/.worktrees/one');
      await ensureWorktree(new Git(outside('moved')), { path, branch: 'task/one', commit: 'main' });
      assert.equal(await folderAt(path).git('status', '-sb'), '## task/one\n M a.txt');
    });
  }

  it("in a copy of the repository, leaves the original's worktrees alone", async () => {
    const { repo, git, task, outside, base } = await project();
    const { doer } = await task();
    const check = { path: outside('check'), commit: base };
    await resetCheckout(git, check);
    await execa('cp', ['-r', repo.root, outside('copy')]);
    const copy = new Git(outside('copy'));
    const path = outside('copy/.worktrees/one');

    await ensureWorktree(copy, { path, branch: 'task/one', commit: base });
    await folderAt(path).commit({ 'c.txt': 'c' });
    await removeWorktree(copy, path);
    await assert.rejects(resetCheckout(copy, check), NOT_OURS);
    await assert.rejects(removeWorktree(copy, check.path), NOT_OURS);
    assert.equal(await doer.git('rev-parse', 'HEAD'), base);
    assert.equal(await doer.git('status', '--short'), '');
    assert.equal(await checkedOutAt(git, 'task/one'), doer.path);
  });

  it("refuses someone else's folder, worktree or link, and a branch that they have out", async () => {
    const { repo, git, outside, refs } = await project();
    await folderAt(outside('notes')).write({ 'a.txt': 'mine' });
    await repo.git('worktree', 'add', '-b', 'theirs', outside('theirs'));
    await symlink(repo.root, outside('link'));
    for (const path of [outside('notes'), outside('theirs'), outside('link'), repo.root]) {
      await assert.rejects(
        ensureWorktree(git, { path, branch: 'task/x', commit: 'main' }),
        NOT_OURS,
      );
      await assert.rejects(resetCheckout(git, { path, commit: 'main' }), NOT_OURS);
      await assert.rejects(removeWorktree(git, path), NOT_OURS);
      assert.ok(existsSync(join(path, 'a.txt')));
    }
    await assert.rejects(
      ensureWorktree(git, { path: outside('new'), branch: 'theirs', commit: 'main' }),
      /theirs is checked out in .*theirs/,
    );
    assert.deepEqual(await refs('refs/heads/task'), []);
  });

  it('populates nested submodules at unpushed pins with the remote gone', async () => {
    const { repo, task, addSubmodule, git } = await project();
    const { library, inUsers } = await addSubmodule();
    await inUsers.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      library.root,
      'inner',
    );
    await inUsers.commit({ 'lib.txt': 'unpushed\n' });
    await repo.git('commit', '--all', '--message', 'Move the pin');
    await library.remove();
    const before = await repo.snapshot();

    const { doer } = await task();
    assert.equal(await doer.read('lib é/lib.txt'), 'unpushed\n');
    assert.equal(await doer.read('lib é/inner/lib.txt'), 'v1\n');
    assert.equal(await doer.git('status', '--short'), '');
    await removeWorktree(git, doer.path);
    assert.deepEqual(await repo.snapshot(), before);
  });

  it('fetches a pin that only the remote has, and refuses one that nobody has', async () => {
    const { repo, base, task, addSubmodule, refs } = await project();
    const { library } = await addSubmodule();
    async function pin(commit) {
      await repo.git('update-index', '--cacheinfo', `160000,${commit},lib é`);
      await repo.git('commit', '--message', 'Move the pin');
    }
    await pin(await library.commit({ 'lib.txt': 'v2\n' }));
    assert.equal(await (await task()).doer.read('lib é/lib.txt'), 'v2\n');

    await pin('1'.repeat(base.length));
    await assert.rejects(task('two'), /submodule "lib é" is pinned to 1{40}.*push that commit/);
    assert.deepEqual(await readdir(join(repo.root, '.worktrees')), ['one']);
    assert.deepEqual(await refs('refs/heads/task'), ['refs/heads/task/one']);
  });

  it('checks out LFS files', async function () {
    needs(this, 'git-lfs');
    const { repo, task } = await project({ '.gitattributes': '*.bin filter=lfs -text\n' });
    await repo.git('lfs', 'install', '--local');
    await repo.commit({ 'big.bin': 'content' });
    assert.match(await repo.read('main', 'big.bin'), /^version .*git-lfs/);
    const before = await repo.snapshot();
    const { doer } = await task();
    assert.equal(await doer.read('big.bin'), 'content');
    assert.equal(await doer.git('status', '--short'), '');
    assert.deepEqual(await repo.snapshot(), before);
  });

  for (const kind of ['smudge', 'process']) {
    it(`names a missing ${kind} filter and leaves nothing half made`, async () => {
      const { repo, task, refs } = await project({ '.gitattributes': 'z filter=vault\n', z: 'z' });
      await repo.git('config', `filter.vault.${kind}`, 'no-such-vault open');
      await repo.git('config', 'filter.vault.required', 'true');
      await assert.rejects(task(), { name: 'LizaError', message: /no-such-vault.*Install its/s });
      assert.equal(existsSync(join(repo.root, '.worktrees/one')), false);
      assert.deepEqual(await refs('refs/heads/task'), []);
      assert.equal(await countWorktrees(repo), 1);
    });
  }

  it('is complete when made from a sparse, linked worktree of a shallow clone', async () => {
    const { repo, outside } = await project({ 'in/a': 'a', 'out/b': 'b' });
    await repo.commit({ 'in/c': 'c' });
    await repo.git('clone', '--depth=1', '--sparse', `file://${repo.root}`, outside('clone'));
    const clone = folderAt(outside('clone'));
    await clone.git('worktree', 'add', outside('linked'));
    const linked = folderAt(outside('linked'));
    await linked.git('sparse-checkout', 'set', '--sparse-index', 'in');
    const settings = () =>
      Promise.all([linked.git('config', '--list'), linked.git('sparse-checkout', 'list')]);
    const before = await settings();

    const doer = folderAt(outside('linked/.worktrees/one'));
    await ensureWorktree(new Git(linked.path), {
      path: doer.path,
      branch: 'task/one',
      commit: 'HEAD',
    });
    assert.equal(await doer.read('out/b'), 'b');
    await doer.commit({ 'out/new': 'new' });
    assert.equal(await linked.read('out/b'), undefined);
    assert.deepEqual(await settings(), before);
  });
});
