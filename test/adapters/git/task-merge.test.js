import assert from 'node:assert/strict';
import { commitWork, refuseJunk, startMerge } from '#dist/adapters/worktrees/task-work.js';
import { inProcess, killAtEachStep, useProjects } from './projects.js';

describe('startMerge', () => {
  const project = useProjects();

  it("commits a clean merge once, despite the user's settings and a set-up file in the way", async () => {
    const { repo, git, task } = await project();
    await repo.git('config', 'merge.ff', 'only');
    const { tree, doer } = await task('one', { exclude: ['lock'] });
    const ours = await doer.commit({ 'a.txt': 'ours' });
    await doer.write({ lock: 'from set-up' });
    const theirs = await repo.commit({ lock: 'tracked' });

    assert.deepEqual(await startMerge(git, tree, theirs), []);
    assert.deepEqual(await startMerge(git, tree, theirs), []);
    assert.equal(await doer.git('log', '-1', '--format=%P'), `${ours} ${theirs}`);
    assert.equal(await doer.git('status', '-sb'), '## task/one');
    assert.equal(await doer.read('lock'), 'tracked');
  });

  it('leaves conflicts as git would, and markers that stay are refused', async () => {
    const { repo, git, task } = await project({ 'é x': 'a\n', gone: 'g\n' });
    const { tree, doer } = await task();
    await doer.commit({ 'é x': 'ours\n', gone: 'edited\n' });
    const base = await repo.commit({ 'é x': 'theirs\n', gone: null });
    const verdict = async () =>
      refuseJunk(git, { ...(await commitWork(git, tree, 'Merge')), base, junkFolders: [] });

    assert.deepEqual(await startMerge(git, tree, base), ['gone', 'é x']);
    assert.equal(await doer.git('status', '--short', '-z'), 'UD gone\0UU é x\0');
    await doer.git('merge', '--abort');
    await startMerge(git, tree, base);
    await doer.write({ gone: 'half resolved' });
    assert.deepEqual(await startMerge(git, tree, base), ['gone', 'é x']);
    assert.equal(await doer.read('gone'), 'half resolved');
    assert.match(await verdict(), /Conflict markers are left in "é x"/);
    assert.ok(await git.isAncestor(base, tree.branch));
    await doer.write({ 'é x': 'both\n' });
    assert.equal(await verdict(), undefined);
  });

  it('brings submodules along, so that the next commit does not undo the merge', async () => {
    const { repo, git, task, addSubmodule } = await project();
    const { tree, doer } = await task();
    await doer.commit({ 'c.txt': 'c' });
    const { inUsers } = await addSubmodule('lib');
    async function mergeMain() {
      await startMerge(git, tree, 'main');
      const commit = await git.tipOf(tree.branch);
      assert.deepEqual(await commitWork(git, tree, 'Work'), { commit });
      return doer.read('lib/lib.txt');
    }
    assert.equal(await mergeMain(), 'v1\n');
    await inUsers.commit({ 'lib.txt': 'v2\n' });
    await repo.git('commit', '--all', '--message', 'Move the pin');
    assert.equal(await mergeMain(), 'v2\n');
    await repo.git('rm', '--force', 'lib');
    await repo.git('commit', '--message', 'Drop the library');
    assert.equal(await mergeMain(), undefined);
  });

  it('commits no half-written merge after a kill at any step', async () => {
    const steps = await killAtEachStep({
      async setUp() {
        const context = await project();
        const { tree, doer } = await context.task();
        const ours = await doer.commit({ 'a.txt': 'ours\n' });
        await context.repo.commit({ 'a.txt': 'theirs\n', 'c.txt': 'c' });
        const start = () =>
          inProcess('worktrees/task-work', 'startMerge', context.repo.root, [tree, 'main']);
        return { ...context, tree, doer, ours, start };
      },
      async verify({ git, tree, doer, ours }) {
        assert.deepEqual(await startMerge(git, tree, 'main'), ['a.txt']);
        assert.equal(await doer.git('status', '--short'), 'UU a.txt\nA  c.txt');
        assert.equal(await git.tipOf(tree.branch), ours);
      },
    });
    assert.ok(steps > 3);
  });
});
