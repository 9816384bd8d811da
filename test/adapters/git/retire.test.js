import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { retireWorktree } from '#dist/adapters/worktrees/task-work.js';
import { folderAt, inProcess, killAtEachStep, useProjects } from './projects.js';

const ref = 'refs/liza/saved/one/1';

describe('retireWorktree', () => {
  const project = useProjects();

  it('saves commits, a detached HEAD, staged and unstaged files, despite hooks and signer', async () => {
    const { repo, git, task, filesOf, refs } = await project({ '.gitignore': '*.log', a: 'a' });
    const { tree, doer } = await task('one', { exclude: ['.env'] });
    const onBranch = await doer.commit({ branch: '1' });
    await doer.git('checkout', '--detach', 'main');
    const detached = await doer.commit({ detached: '2' });
    await doer.write({ a: 'staged only', '.env': 'secret' });
    await doer.git('add', '--all');
    await doer.write({ a: 'on disk', 'é *': '', 'x.log': '', 'node_modules/m': '' });
    await writeFile(join(repo.root, '.git/hooks/reference-transaction'), 'exit 1', { mode: 0o755 });
    await repo.git('config', 'commit.gpgsign', 'true');
    await repo.git('config', 'gpg.program', 'false');
    const before = await repo.snapshot();

    assert.deepEqual(await retireWorktree(git, tree, { ref }), { ref });
    assert.deepEqual(await retireWorktree(git, tree, { ref }), { ref });
    assert.deepEqual(await filesOf(ref), ['.gitignore', 'a', 'detached', 'x.log', 'é *']);
    assert.equal(await repo.read(ref, 'a'), 'on disk');
    assert.equal(await repo.read(`${ref}^3`, 'a'), 'staged only');
    assert.equal(await repo.read(`${ref}^3`, '.env'), undefined);
    assert.equal(await repo.git('rev-parse', `${ref}^1`, `${ref}^2`), `${detached}\n${onBranch}`);
    assert.equal(existsSync(doer.path), false);
    assert.deepEqual(await refs('refs/heads'), ['refs/heads/main']);
    assert.deepEqual(await repo.snapshot(), before);
  });

  it('makes a ref only for what is not merged', async () => {
    const { repo, git, task, refs } = await project();
    const [one, two] = [await task(), await task('two')];
    const mergedInto = await one.doer.commit({ c: 'c' });
    await one.doer.write({ 'node_modules/m': '' });
    assert.deepEqual(await retireWorktree(git, one.tree, { ref, mergedInto }), {});
    assert.deepEqual(await retireWorktree(git, one.tree, { ref, mergedInto }), {});
    assert.deepEqual(await refs('refs/liza'), []);

    await two.doer.git('update-index', '--assume-unchanged', 'a.txt');
    await two.doer.write({ 'a.txt': 'late' });
    assert.deepEqual(await retireWorktree(git, two.tree, { ref, mergedInto }), { ref });
    assert.equal(await repo.read(ref, 'a.txt'), 'late');
  });

  it('never overwrites other saved work', async () => {
    const { repo, git, task } = await project();
    for (const expected of [ref, `${ref}-2`]) {
      const { tree, doer } = await task();
      await doer.write({ 'a.txt': expected });
      assert.deepEqual(await retireWorktree(git, tree, { ref }), { ref: expected });
      assert.deepEqual(await retireWorktree(git, tree, { ref }), { ref: expected });
    }
    for (const saved of [ref, `${ref}-2`]) assert.equal(await repo.read(saved, 'a.txt'), saved);
  });

  it('saves an unfinished rebase with its conflict and its autostash', async () => {
    const { repo, git, task } = await project();
    const { tree, doer } = await task();
    await doer.commit({ 'a.txt': 'ours\n' });
    await repo.commit({ 'a.txt': 'theirs\n' });
    await doer.write({ 'src/b.txt': 'set aside\n' });
    await doer.attempt('rebase', '--autostash', 'main');
    assert.deepEqual(await retireWorktree(git, tree, { ref }), { ref });
    assert.match(await repo.read(ref, 'a.txt'), /theirs\n=+\nours/);
    assert.equal(await repo.read(`${ref}^2`, 'src/b.txt'), 'set aside\n');
  });

  it('saves the autostash of an unfinished merge', async () => {
    const { repo, git, task } = await project();
    const { tree, doer } = await task();
    await doer.commit({ 'a.txt': 'ours' });
    await repo.commit({ 'a.txt': 'theirs' });
    await doer.write({ 'src/b.txt': 'set aside' });
    await doer.attempt('merge', '--autostash', 'main');
    const stash = await doer.git('rev-parse', 'MERGE_AUTOSTASH');

    const { ref } = await retireWorktree(git, tree, { ref: 'refs/liza/saved/one/1' });
    assert.ok(await git.isAncestor(stash, ref));
  });

  it('saves the branch of a deleted folder, and leaves a branch that the user has out', async () => {
    const { repo, git, task } = await project();
    const { tree, doer } = await task();
    const commit = await doer.commit({ c: 'c' });
    await rm(doer.path, { recursive: true });
    await repo.git('checkout', '--ignore-other-worktrees', tree.branch);
    assert.deepEqual(await retireWorktree(git, tree, { ref }), { ref });
    assert.equal(await repo.git('rev-parse', ref, 'HEAD'), `${commit}\n${commit}`);
  });

  const unsavable = {
    'a dirty submodule': [(lib) => lib.write({ 'new.txt': '' }), /"lib" has uncommitted edits/],
    "a submodule's unpushed branch": [
      async (lib) => {
        await lib.git('checkout', '-b', 'idea');
        await lib.commit({ 'new.txt': '' });
        await lib.git('checkout', 'HEAD~');
      },
      /"lib" has commits that are not pushed/,
    ],
    'a nested repository': [(lib) => lib.git('init', '../app'), /"app" is a nested/],
    'a repository in a tracked folder': [(lib) => lib.git('init', '../src'), /"src" is a nested/],
  };
  for (const [name, [make, reason]] of Object.entries(unsavable)) {
    it(`keeps a worktree with ${name}, and saves the rest`, async () => {
      const { repo, git, task, addSubmodule } = await project();
      await addSubmodule('lib');
      const { tree, doer } = await task();
      await make(folderAt(join(doer.path, 'lib')));
      await doer.write({ 'a.txt': 'edited' });
      const status = await doer.git('status', '-sb');

      const answer = await retireWorktree(git, tree, { ref });
      assert.match(answer.keptWorktree, reason);
      assert.deepEqual(await retireWorktree(git, tree, { ref }), answer);
      assert.equal(await repo.read(answer.ref, 'a.txt'), 'edited');
      assert.equal(await doer.git('status', '-sb'), status);
    });
  }

  it('keeps the worktree when saving fails', async () => {
    const { repo, git, task } = await project();
    const { tree, doer } = await task();
    await doer.write({ 'a.txt': 'edited' });
    await repo.git('update-ref', 'refs/liza/saved/one', 'HEAD');
    assert.match((await retireWorktree(git, tree, { ref })).keptWorktree, /could not be saved/);
    assert.equal(await doer.git('status', '-sb'), '## task/one\n M a.txt');
  });

  it('saves once after a kill at any step', async () => {
    const steps = await killAtEachStep({
      async setUp() {
        const context = await project();
        const { tree, doer } = await context.task();
        await doer.write({ 'a.txt': 'edited' });
        const start = () =>
          inProcess('worktrees/task-work', 'retireWorktree', context.repo.root, [tree, { ref }]);
        return { ...context, tree, start };
      },
      async verify({ repo, git, tree, refs }) {
        assert.deepEqual(await retireWorktree(git, tree, { ref }), { ref });
        assert.equal(await repo.read(ref, 'a.txt'), 'edited');
        assert.deepEqual(await refs('refs'), ['refs/heads/main', ref]);
        assert.equal(existsSync(tree.path), false);
      },
    });
    assert.ok(steps > 3);
  });
});
