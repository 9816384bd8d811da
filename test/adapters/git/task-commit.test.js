import assert from 'node:assert/strict';
import { chmod, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { commitWork } from '#dist/adapters/worktrees/task-work.js';
import { folderAt, inProcess, killAtEachStep, useProjects } from './projects.js';

describe('commitWork', () => {
  const project = useProjects();

  it('commits edits with odd names, runs no hook, and gives the same commit twice', async () => {
    const { repo, git, task, filesOf } = await project();
    await writeFile(join(repo.root, '.git/hooks/pre-commit'), 'exit 1', { mode: 0o755 });
    const { tree, doer } = await task();
    const before = await repo.snapshot();
    await doer.write({ 'a.txt': null, '-rf': '1', ':(top)*': '2', 'é x/[a].ts': '3' });

    const { commit } = await commitWork(git, tree, '# Add $(things)');
    assert.deepEqual(await filesOf(commit), ['-rf', ':(top)*', 'src/b.txt', 'é x/[a].ts']);
    assert.equal(await doer.git('log', '-1', '--format=%H %s'), `${commit} # Add $(things)`);
    assert.equal(await doer.git('status', '-sb'), '## task/one');
    assert.deepEqual(await commitWork(git, tree, 'Again'), { commit });
    assert.deepEqual(await repo.snapshot(), before);
  });

  for (const staged of [false, true]) {
    it(`leaves out ${staged ? 'staged' : 'untracked'} set-up files and junk, but no source`, async () => {
      const { git, task, filesOf, repo } = await project({
        'src/build/a': 'a',
        'gen/kept': 'old',
        '.gitignore': '*.log',
      });
      const { tree, doer } = await task('one', { exclude: ['.env', '*.ts', 'gen/', 'x.log'] });
      await doer.write({ '.env': 's', '*.ts': '', 'gen/made': '', 'gen/kept': 'new', 'x.log': '' });
      await doer.write({
        'p/node_modules/m/i.js': '',
        'src/build/b': '',
        'p/i.ts': '',
        'i.ts': '',
        build: '',
      });
      await symlink('p/node_modules', join(doer.path, 'node_modules'));
      if (staged) await doer.git('add', '--all');

      const { commit } = await commitWork(git, tree, 'Work');
      assert.equal(
        (await filesOf(commit)).join(' '),
        '.gitignore build gen/kept i.ts p/i.ts src/build/a src/build/b',
      );
      assert.equal(await repo.read(commit, 'gen/kept'), 'new');
      assert.equal(await doer.read('.env'), 's');
    });
  }

  it('lets the doer take back a dependency folder that it committed', async () => {
    const { git, task, filesOf } = await project();
    const { tree, doer } = await task();
    await doer.commit({ 'node_modules/m': '' });
    await doer.git('rm', '-r', '--cached', 'node_modules');
    assert.deepEqual(await filesOf((await commitWork(git, tree, 'Work')).commit), [
      'a.txt',
      'src/b.txt',
    ]);
  });

  it('commits without an identity, and reports a signer that fails', async () => {
    const { repo, git, task } = await project();
    await repo.git('config', '--remove-section', 'user');
    await repo.git('config', 'user.useConfigOnly', 'true');
    const { tree, doer } = await task();
    await doer.write({ 'a.txt': '1' });
    const { commit } = await commitWork(git, tree, 'Work');
    assert.equal(await repo.git('log', '-1', '--format=%an', commit), 'Liza');

    await repo.git('config', 'commit.gpgsign', 'true');
    await repo.git('config', 'gpg.program', 'false');
    await doer.write({ 'a.txt': '2' });
    await assert.rejects(commitWork(git, tree, 'Work'), /signing failed/);
    assert.equal(await doer.read('a.txt'), '2');
  });

  const gitFile = (name, content) => async (doer) =>
    folderAt(await doer.git('rev-parse', '--absolute-git-dir')).write({ [name]: content });
  const misuses = {
    'a detached HEAD': (doer) => doer.git('checkout', '--detach', 'HEAD~'),
    "the user's branch checked out": (doer) => doer.git('checkout', 'side'),
    'an orphan branch': (doer) => doer.git('checkout', '--orphan', 'fresh'),
    'a rebase': (doer) => doer.attempt('rebase', 'side'),
    'a cherry-pick': (doer) => doer.attempt('cherry-pick', 'side'),
    'an am': async (doer) => {
      const patch = await doer.git('format-patch', '-1', 'side', '-o', '..');
      await doer.attempt('am', patch);
    },
    'a stale index.lock': gitFile('index.lock', ''),
    'a deleted index': gitFile('index', null),
    'assume-unchanged': (doer) => doer.git('update-index', '--assume-unchanged', 'a.txt'),
    'skip-worktree': (doer) => doer.git('update-index', '--skip-worktree', 'a.txt'),
    'a deleted .git file': (doer) => doer.write({ '.git': null }),
    "a .git file that leads to the user's": (doer) => doer.write({ '.git': 'gitdir: ../../.git' }),
    'a deleted .git file and a prune': async (doer) => {
      await doer.write({ '.git': null });
      await doer.git('worktree', 'prune');
    },
    'git init': async (doer) => {
      await doer.write({ '.git': null });
      await doer.git('init');
      await doer.commit({});
    },
  };
  for (const [name, misuse] of Object.entries(misuses)) {
    it(`submits the real files after ${name}, and loses no commit`, async () => {
      const { repo, git, task, filesOf } = await project();
      const { tree, doer } = await task();
      await repo.git('branch', 'side', await repo.commit({ 'a.txt': 'theirs\n' }));
      const earlier = await doer.commit({ 'a.txt': 'ours\n' });
      const before = await repo.snapshot();
      await misuse(doer);
      await doer.write({ 'a.txt': 'final\n', 'c.txt': 'c' });

      const { commit } = await commitWork(git, tree, 'Work');
      assert.equal(await repo.read('task/one', 'a.txt'), 'final\n');
      assert.deepEqual(await filesOf(commit), ['a.txt', 'c.txt', 'src/b.txt']);
      assert.equal(
        await doer.git('status'),
        'On branch task/one\nnothing to commit, working tree clean',
      );
      assert.match(await repo.git('for-each-ref', '--contains', earlier), /task\/one|liza\/saved/);
      assert.deepEqual(await repo.snapshot(), before);
    });
  }

  it('takes no file for deleted that a sparse checkout left out', async () => {
    const { git, task, base } = await project();
    const { tree, doer } = await task();
    await doer.git('sparse-checkout', 'set', '--sparse-index', 'other');
    assert.deepEqual(await commitWork(git, tree, 'Work'), { commit: base });
    assert.equal(await doer.read('src/b.txt'), 'b\n');
  });

  it('concludes a merge once, with both parents, after a kill at any step', async () => {
    const steps = await killAtEachStep({
      async setUp() {
        const context = await project();
        const { tree, doer } = await context.task();
        const parents = [
          await doer.commit({ 'a.txt': 'ours' }),
          await context.repo.commit({ 'a.txt': 'theirs' }),
        ];
        await doer.attempt('merge', 'main');
        await doer.write({ 'a.txt': 'both' });
        const start = () =>
          inProcess('worktrees/task-work', 'commitWork', context.repo.root, [tree, 'Work']);
        return { ...context, tree, parents, start };
      },
      async verify({ repo, git, tree, parents }) {
        const { commit } = await commitWork(git, tree, 'Work');
        assert.equal(await repo.git('log', '-1', '--format=%P', commit), parents.join(' '));
        assert.equal(await repo.read(commit, 'a.txt'), 'both');
      },
    });
    assert.ok(steps > 3);
  });

  it('does not move the branch under a user who has checked it out', async () => {
    const { repo, git, task, base } = await project();
    const { tree, doer } = await task();
    await doer.git('checkout', '--detach');
    await doer.write({ 'a.txt': 'x' });
    await repo.git('checkout', 'task/one');
    await assert.rejects(commitWork(git, tree, 'Work'), /task\/one is checked out in .*my répo,/);
    assert.equal(await repo.git('rev-parse', 'HEAD'), base);
  });

  it('refuses a nested repository, staged or not, until its .git is gone', async () => {
    const { git, task, filesOf } = await project();
    const { tree, doer } = await task();
    await doer.git('init', 'app');
    await folderAt(join(doer.path, 'app')).commit({ 'i.js': '' });
    assert.match((await commitWork(git, tree, 'Work')).refused, /"app" is a nested git repository/);
    await doer.git('add', '--all');
    assert.match((await commitWork(git, tree, 'Work')).refused, /"app" is a nested git repository/);

    await doer.commit({});
    await doer.write({ 'app/.git': null });
    assert.deepEqual(await filesOf((await commitWork(git, tree, 'Work')).commit), [
      'a.txt',
      'app/i.js',
      'src/b.txt',
    ]);
  });

  it('refuses work in a submodule until it is pushed', async () => {
    const { repo, git, task, addSubmodule } = await project();
    await addSubmodule('lib');
    const { tree, doer } = await task();
    const lib = folderAt(join(doer.path, 'lib'));
    await lib.write({ 'node_modules/m': '' });
    assert.deepEqual(await commitWork(git, tree, 'Work'), { commit: await git.tipOf('main') });

    await lib.write({ 'lib.txt': 'v2', node_modules: null });
    assert.match((await commitWork(git, tree, 'Work')).refused, /"lib" has uncommitted edits/);
    const pin = await lib.commit({});
    assert.match(
      (await commitWork(git, tree, 'Work')).refused,
      /"lib" has commits that are not pushed/,
    );
    await lib.git('push', 'origin', 'HEAD:refs/heads/fix');
    const { commit } = await commitWork(git, tree, 'Work');
    assert.equal(await repo.git('rev-parse', `${commit}:lib`), pin);
  });

  it('keeps a changed mode, and does not take a deleted folder for deleted files', async () => {
    const { repo, git, task } = await project();
    const { tree, doer } = await task();
    await chmod(join(doer.path, 'a.txt'), 0o755);
    const { commit } = await commitWork(git, tree, 'Work');
    assert.match(await repo.git('ls-tree', commit, 'a.txt'), /^100755/);
    await rm(doer.path, { recursive: true });
    assert.match((await commitWork(git, tree, 'Work')).refused, /folder was deleted/);
    assert.equal(await git.tipOf(tree.branch), commit);
  });
});
