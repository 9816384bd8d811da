import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { chmod, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { removePath } from '#dist/adapters/system/paths.js';
import { Git } from '#dist/adapters/git/git.js';
import { checkedOutAt, removeWorktree, resetCheckout } from '#dist/adapters/worktrees/worktrees.js';
import { folderAt, useProjects } from './projects.js';

const countWorktrees = async (repo) => (await repo.git('worktree', 'list')).split('\n').length;

describe('resetCheckout', () => {
  const project = useProjects();

  it('leaves the commit and nothing else, and rewrites no unchanged file', async () => {
    const { repo, git, outside, base } = await project({
      '.gitignore': 'dist\n',
      a: 'a',
      same: 's',
    });
    const check = folderAt(outside('check'));
    await resetCheckout(git, { path: check.path, commit: base });
    const { mtimeMs } = await stat(join(check.path, 'same'));
    await check.write({
      a: 'x',
      'dist/out': 'x',
      'p/node_modules/m/i.js': 'm',
      'p/x': 'x',
      '[k]/f': 'k',
      'k/f': 'x',
    });
    await check.git('init', 'nested');

    const commit = await repo.commit({ a: null, b: 'b' });
    await resetCheckout(git, { path: check.path, commit });
    assert.deepEqual(
      (await readdir(check.path, { recursive: true })).sort().join(' '),
      '.git .gitignore b same',
    );
    assert.equal((await stat(join(check.path, 'same'))).mtimeMs, mtimeMs);
  });

  const gitFile = (name, content) => async (check) =>
    folderAt(await check.git('rev-parse', '--absolute-git-dir')).write({ [name]: content });
  const mishaps = {
    'a stale index.lock': gitFile('index.lock', ''),
    'a damaged index': gitFile('index', 'rubbish'),
    'a damaged HEAD': gitFile('HEAD', 'rubbish'),
    'a checked-out branch': (check) => check.git('checkout', 'side'),
    'a deleted .git file': (check) => check.write({ '.git': null }),
    'a repository in place of .git': async (check) => {
      await check.write({ '.git': null });
      await check.git('init');
    },
    'a repository in a tracked folder': (check) => check.git('init', 'src'),
    'assume-unchanged bits': (check) => check.git('update-index', '--assume-unchanged', 'a.txt'),
    'skip-worktree bits': (check) => check.git('update-index', '--skip-worktree', 'a.txt'),
    'a sparse checkout': (check) => check.git('sparse-checkout', 'set', 'other'),
    'a bisect': (check) => check.git('bisect', 'start'),
    'a read-only folder': async (check) => {
      await check.write({ 'src/b.txt': 'x', 'src/extra': 'x' });
      await chmod(join(check.path, 'src'), 0o500);
    },
  };
  it('recovers from whatever was done there, and moves no branch', async () => {
    const { repo, git, outside, base } = await project();
    await repo.git('branch', 'side');
    const commit = await repo.commit({ 'c.txt': 'c' });
    const check = folderAt(outside('check'));
    const reset = () => resetCheckout(git, { path: check.path, commit });
    await reset();
    await check.write({ 'node_modules/m': 'm' });

    for (const [name, mishap] of Object.entries(mishaps)) {
      await mishap(check);
      await check.write({ 'a.txt': 'tampered' });
      await reset();
      assert.equal(await check.git('status', '-sb'), '## HEAD (no branch)', name);
      assert.equal(await check.git('rev-parse', 'HEAD', 'side'), `${commit}\n${base}`, name);
      assert.equal(await check.read('a.txt'), 'a\n', name);
      assert.deepEqual(await readdir(join(check.path, 'src')), ['b.txt'], name);
    }
    assert.equal(await countWorktrees(repo), 2);
  });

  it('resets submodules, and removes one that the commit lacks', async () => {
    const { git, outside, addSubmodule, base } = await project();
    await addSubmodule('lib');
    const check = folderAt(outside('check'));
    const reset = (commit) => resetCheckout(git, { path: check.path, commit });
    await reset('main');
    await folderAt(join(check.path, 'lib')).commit({ 'lib.txt': 'x' });
    for (const damage of [{ 'lib/extra': 'x' }, { 'lib/.git': null, 'lib/lib.txt': 'y' }]) {
      await check.write(damage);
      await reset('main');
      assert.equal(await check.read('lib/lib.txt'), 'v1\n');
      assert.equal(await check.git('status', '--short'), '');
    }
    await reset(base);
    assert.equal(existsSync(join(check.path, 'lib')), false);
  });
});

describe('removePath', () => {
  const project = useProjects();

  it("takes a path under a file for gone, as a ref's lock is with a reftable", async () => {
    const { repo } = await project();
    await removePath(`${repo.root}/a.txt/task/one.lock`);
    assert.equal(await repo.git('status', '--short'), '');
  });
});

describe('removeWorktree', () => {
  const project = useProjects();

  it('removes a dirty worktree with read-only folders, twice, and keeps the branch', async () => {
    const { repo, git, task, refs } = await project();
    const { doer } = await task();
    await doer.write({ 'cache/deep/file': 'x' });
    await chmod(join(doer.path, 'cache/deep'), 0o500);
    await removeWorktree(git, doer.path);
    await removeWorktree(git, doer.path);
    assert.equal(existsSync(doer.path), false);
    assert.equal(await countWorktrees(repo), 1);
    assert.deepEqual(await refs('refs/heads/task'), ['refs/heads/task/one']);
  });
});

describe('checkedOutAt', () => {
  const project = useProjects();

  it('finds a branch that is checked out, being rebased or being bisected', async () => {
    const { repo, git, outside, base } = await project();
    for (const content of ['1', '2', '3']) await repo.commit({ 'a.txt': content });
    await repo.git('branch', 'side');
    assert.equal(await checkedOutAt(git, 'side'), undefined);
    await repo.git('worktree', 'add', outside('other'), 'side');
    const other = folderAt(outside('other'));
    assert.equal(await checkedOutAt(new Git(other.path), 'main'), repo.root);
    assert.equal(await checkedOutAt(git, 'side'), other.path);

    await other.git('bisect', 'start', 'HEAD', base);
    assert.equal(await checkedOutAt(git, 'side'), other.path);
    await other.git('bisect', 'reset');
    await other.attempt('rebase', '--exec', 'false', base);
    assert.equal(await other.git('branch', '--show-current'), '');
    assert.equal(await checkedOutAt(git, 'side'), other.path);
  });
});
