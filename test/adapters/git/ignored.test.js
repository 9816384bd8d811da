import assert from 'node:assert/strict';
import { ensureWorktree } from '#dist/adapters/worktrees/worktrees.js';
import { noteCheckOutput, noteSetUp } from '#dist/adapters/worktrees/task-work.js';
import { retireWorktree } from '#dist/adapters/worktrees/task-work.js';
import { ensureFolder } from '#dist/adapters/store/folders.js';
import { githubToken } from '#support/made-up-secrets.js';
import { folderAt, useProjects } from './projects.js';

const ref = 'refs/liza/saved/one/1';
const IGNORING = { '.gitignore': 'dist/\nlib/\ntarget/\n.env*\n*.pyc\nnode_modules\n' };

describe('ignored files', () => {
  const project = useProjects();

  it('are saved with a merged task, whichever rule catches them', async () => {
    const { repo, git, task, filesOf, outside } = await project(IGNORING);
    await folderAt(outside('.')).write({ global: '*.sql\n' });
    await repo.git('config', 'core.excludesFile', outside('global'));
    await repo.write({ '.git/info/exclude': '/.worktrees/\nnotes*\n' });
    const { tree, doer } = await task();
    await doer.write({ 'lib/made.js': '' });
    await noteSetUp(git, tree.path);
    const mergedInto = await doer.commit({ 'a.js': '' });
    const own = ['.env.example', 'db/1.sql', 'lib/own.js', 'notes é*', 'src/dist/a.js'];
    await doer.write(Object.fromEntries(own.map((path) => [path, path])));

    assert.deepEqual(await retireWorktree(git, tree, { ref, mergedInto }), { ref });
    assert.deepEqual(await filesOf(ref), [...own, '.gitignore', 'a.js'].sort());
    assert.equal(await repo.read(ref, 'lib/own.js'), 'lib/own.js');
  });

  it('make no ref if tools or checks made them', async () => {
    const { git, task, outside } = await project(IGNORING);
    const { tree, doer } = await task();
    const checkout = folderAt(outside('check'));
    await ensureWorktree(git, { path: checkout.path, commit: 'main' });
    await checkout.write({ 'dist/a.js': '' });
    await folderAt(outside('layer')).write({ 'lib/b.js': '' });
    await noteCheckOutput(git, tree.path, { path: checkout.path, overlay: outside('layer') });
    await doer.write({ 'lib/b.js': '' });
    await doer.write({ 'dist/a.js': '', 'a.pyc': '', 'web/node_modules/m/a.js': '' });
    await doer.write({ 'target/CACHEDIR.TAG': '', 'target/debug/a': '' });
    assert.deepEqual(await retireWorktree(git, tree, { ref, mergedInto: 'main' }), {});
  });

  it('reach no ref if they are secret or huge, and are named', async () => {
    const { repo, git, task, filesOf } = await project(IGNORING);
    const { tree, doer } = await task('one', { exclude: ['lib/copied'] });
    await doer.write({ '.env.local': 'A=1', 'lib/key.js': githubToken('a'), 'lib/copied': '' });
    await doer.write({ 'dist/huge': Buffer.alloc(11 * 1024 * 1024), 'lib/own.js': '' });
    await retireWorktree(git, tree, { ref, mergedInto: 'main' });
    assert.deepEqual(await filesOf(ref), ['.gitignore', 'lib/own.js']);
    const message = await repo.git('log', '-1', '--format=%b', ref);
    assert.match(message, /Without .*"\.env\.local", "dist\/huge", "lib\/key\.js"/);
  });
});

describe("Liza's own folders", () => {
  const project = useProjects();

  for (const sweep of ['clean -xfd', 'clean -xf', 'clean -Xfd', 'clean -xfd -e *.md', 'stash -a']) {
    it(`stay out of the user's status after git ${sweep}`, async () => {
      const { repo, task } = await project({ '.liza/config.yaml': '' });
      await repo.write({ '.git/info/exclude': 'mine' });
      const place = { root: repo.root, gitDir: `${repo.root}/.git`, store: `${repo.root}/.git/l` };
      for (const name of ['.liza', '.worktrees']) await ensureFolder(place, name);
      const { doer } = await task();
      await repo.write({ '.liza/plans/a.md': '' });
      await repo.git(...sweep.split(' '));

      await repo.write({ '.liza/state.yaml': '', '.liza/pipeline.yaml': '', mine: '' });
      await repo.git('add', '--all');
      assert.equal(await repo.git('status', '--porcelain'), 'A  .liza/pipeline.yaml');
      assert.equal(await doer.read('.liza/config.yaml'), '');
    });
  }
});
