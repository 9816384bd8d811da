import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '#dist/adapters/git/git.js';
import { land } from '#dist/cli/features/land/update-checkout.js';
import { planLanding } from '#dist/cli/features/land/plan-landing.js';
import { folderAt, useProjects } from './projects.js';

describe('landing', () => {
  const project = useProjects();
  const plan = (git) => planLanding(git, { branch: 'integration', base: 'main' }, () => []);
  const taskIds = async (git) => (await plan(git)).tasks.map(({ id }) => id);
  const hook = (repo, name, script) =>
    writeFile(join(repo.root, '.git/hooks', name), `#!/bin/sh\n${script}`, { mode: 0o755 });

  it('shows what it will bring, fast-forwards from a subfolder, and then has nothing', async () => {
    const { repo, mergeTask, base } = await project();
    const git = new Git(join(repo.root, 'src'));
    const commits = [
      await mergeTask('one', { 'é x': '1\n' }),
      await mergeTask('two', { c: '2\n' }),
    ];
    const before = await repo.snapshot();
    const planned = await plan(git);
    assert.deepEqual(await repo.snapshot(), before);
    assert.deepEqual(planned, {
      outcome: 'fast-forward',
      branch: 'main',
      from: base,
      to: commits[1],
      tasks: [
        { id: 'one', subject: 'Merge one', commit: commits[0] },
        { id: 'two', subject: 'Merge two', commit: commits[1] },
      ],
      reverts: [],
      leftOut: [],
      files: ['c', 'é x'],
      stat: ' c   | 1 +\n é x | 1 +\n 2 files changed, 2 insertions(+)',
    });
    assert.equal(await land(git, planned), commits[1]);
    assert.equal(await land(git, planned), commits[1]);
    assert.equal(await repo.git('status', '-sb'), '## main');
    assert.equal((await plan(git)).outcome, 'nothing');
  });

  for (const outcome of ['fast-forward', 'merge']) {
    it(`keeps staged, unstaged and untracked edits through a ${outcome}`, async () => {
      const { repo, git, mergeTask } = await project();
      const to = await mergeTask('one', { 'src/new': 'new' });
      if (outcome === 'merge') await repo.commit({ own: 'own' });
      await repo.git('config', 'merge.autoStash', 'true');
      await repo.git('config', 'branch.main.mergeOptions', '--squash');
      await repo.write({ 'a.txt': 'staged\r\n' });
      await repo.git('add', 'a.txt');
      await repo.write({ 'a.txt': 'and more', 'src/b.txt': 'unstaged', 'src/note': 'untracked' });
      const [before, status] = [await repo.snapshot(), await repo.git('status', '--short')];

      const planned = await plan(git);
      assert.equal(planned.outcome, outcome);
      const head = await land(git, planned);
      const { 'src/new': landed, ...files } = (await repo.snapshot()).files;
      assert.equal(landed.bytes, 'new');
      assert.deepEqual(files, before.files);
      assert.equal(await repo.git('status', '--short'), status);
      assert.equal(await repo.read('', 'a.txt'), 'staged\r\n');
      assert.equal(await repo.git('rev-parse', 'main'), head);
      assert.ok(await git.isAncestor(to, head));
      assert.equal(await repo.git('stash', 'list'), '');
    });
  }

  it('names every kind of edit that is in the way, and changes nothing', async () => {
    const tracked = { staged: '', unstaged: '', deleted: '', hidden: '', '.gitignore': '*.log' };
    const { repo, git, mergeTask } = await project(tracked);
    const paths = [
      '[u]',
      'deleted',
      'file',
      'folder/mine',
      'hidden',
      'staged',
      'unstaged',
      'x.log',
    ];
    const incoming = [
      'staged',
      'unstaged',
      'deleted',
      'hidden',
      '[u]',
      'x.log',
      'file/a',
      'folder',
    ];
    await mergeTask('one', {
      '.gitignore': '',
      ...Object.fromEntries(incoming.map((path) => [path, 'theirs'])),
    });
    const early = await plan(git);
    await repo.write({
      ...Object.fromEntries(paths.map((path) => [path, 'mine'])),
      deleted: null,
      u: '',
    });
    await repo.git('add', 'staged');
    await repo.git('update-index', '--assume-unchanged', 'hidden');
    const before = await repo.snapshot();

    const planned = await plan(git);
    assert.deepEqual([planned.outcome, planned.paths], ['local-edits', paths]);
    for (const it of [planned, early]) await assert.rejects(land(git, it), /overwrite your edits/);
    assert.deepEqual(await repo.snapshot(), before);
  });

  it('changes nothing on a conflict, or when the branch moved after the plan', async () => {
    const { repo, git, mergeTask } = await project();
    await mergeTask('one', { 'a.txt': 'theirs' });
    const early = await plan(git);
    await repo.commit({ 'a.txt': 'mine' });
    const before = await repo.snapshot();
    const planned = await plan(git);
    assert.deepEqual([planned.outcome, planned.paths], ['conflict', ['a.txt']]);
    await assert.rejects(land(git, planned), /conflicts in "a.txt". Run `liza sync`/);
    await assert.rejects(land(git, early), /has moved since/);
    assert.deepEqual(await repo.snapshot(), before);
  });

  it('finishes a landing that wrote the files but did not move the branch', async () => {
    const { repo, git, mergeTask } = await project();
    const to = await mergeTask('one', { 'a.txt': 'new', 'src/b.txt': null, c: 'c' });
    await repo.git('read-tree', '-m', '-u', 'HEAD', to);
    assert.equal(await land(git, await plan(git)), to);
    assert.equal(await repo.git('status', '--short'), '');
  });

  it('brings only what came after a squash, with or without a sync between', async () => {
    const { repo, git, mergeTask, squash, sync } = await project();
    await mergeTask('one', { 'a.txt': 'one', b: 'b' });
    await squash();
    await repo.commit({ 'a.txt': 'edited', b: null });
    assert.equal((await plan(git)).outcome, 'nothing');
    await mergeTask('two', { c: 'c' });
    await repo.git('cherry-pick', `${await mergeTask('three', { d: 'd' })}^2`);
    const unsynced = await plan(git);
    assert.deepEqual([unsynced.outcome, unsynced.files], ['merge', ['c']]);
    assert.deepEqual(await taskIds(git), ['two']);

    await sync();
    assert.deepEqual(await taskIds(git), ['two']);
    await repo.commit({ 'a.txt': 'edited again' });
    await land(git, await plan(git));
    const files = await Promise.all(['a.txt', 'b', 'c', 'd'].map(folderAt(repo.root).read));
    assert.deepEqual(files, ['edited again', undefined, 'c', 'd']);
  });

  const strays = {
    'that the base dropped': async ({ repo, mergeTask }) => {
      await repo.commit({ stray: '' }, 'Stray');
      await mergeTask('one', { one: '1' });
      await repo.git('reset', '--hard', 'HEAD~');
    },
    'that the base rewrote before a sync': async ({ repo, mergeTask, sync }) => {
      const old = await repo.commit({ stray: '', own: '' }, 'Stray');
      await mergeTask('one', { one: '1' });
      await repo.git('rm', 'stray');
      await repo.git('commit', '--amend', '--message', 'Mended');
      await sync(old);
    },
    'put on the branch by hand': async ({ repo, mergeTask }) => {
      await mergeTask('one', { one: '1' });
      await repo.git('switch', 'integration');
      await repo.commit({ stray: '' }, 'Stray');
      await repo.git('switch', 'main');
    },
    'made after a landing that was undone': async ({ repo, git, base, mergeTask, sync }) => {
      await mergeTask('one', { one: '1' });
      await land(git, await plan(git));
      await repo.commit({ stray: '' }, 'Stray');
      await sync();
      await repo.git('reset', '--hard', base);
    },
  };
  for (const [how, arrange] of Object.entries(strays)) {
    it(`leaves out and names a commit ${how}, and lands each task once`, async () => {
      const made = await project();
      const { repo, git, mergeTask, filesOf, sync } = made;
      await arrange(made);
      await mergeTask('two', { two: '2' });
      const planned = await plan(git);
      assert.deepEqual(await taskIds(git), ['one', 'two']);
      assert.deepEqual(
        planned.leftOut.map(({ subject }) => subject),
        ['Stray'],
      );
      await land(git, planned);
      assert.equal((await plan(git)).outcome, 'nothing');

      await repo.commit({ two: 'edited' });
      assert.equal((await sync()).outcome, 'ready');
      await mergeTask('three', { three: '3' });
      assert.deepEqual(await taskIds(git), ['three']);
      await land(git, await plan(git));
      const files = (await filesOf('main')).filter((file) => !/txt|own/.test(file));
      assert.deepEqual(files, ['one', 'three', 'two']);
      assert.doesNotMatch(await repo.git('log', '--format=%s', 'main'), /Stray/);
    });
  }

  for (const how of ['squash', 'cherry-pick']) {
    it(`brings the revert of a task that the branch got by a ${how}`, async () => {
      const { repo, git, mergeTask, revertTask, squash, filesOf } = await project();
      const one = await mergeTask('one', { one: 'first' });
      const two = await mergeTask('two', { two: 'second' });
      await (how === 'squash' ? squash() : repo.git('cherry-pick', '-x', '--mainline=1', two));
      await revertTask('two', two);
      if (how !== 'squash') await revertTask('one', one);
      const planned = await plan(git);
      assert.ok(planned.reverts.some(({ id }) => id === 'two'));
      await land(git, planned);
      const kept = how === 'squash' ? ['one'] : [];
      assert.deepEqual(await filesOf('main'), ['a.txt', ...kept, 'src/b.txt']);
    });
  }

  it('takes an amended merge for a stray, and names the stray that a task needs', async () => {
    const { repo, git, mergeTask } = await project();
    await mergeTask('one', { one: '1' });
    await repo.git('switch', 'integration');
    await repo.write({ 'a.txt': 'slipped in' });
    await repo.git('commit', '--all', '--amend', '--no-edit');
    await repo.git('switch', 'main');
    assert.equal((await plan(git)).outcome, 'nothing');
    await mergeTask('two', { 'a.txt': 'built on that' });
    await assert.rejects(plan(git), /task two does not apply[^]*\(Merge one\)/);
  });

  it('lands on another branch only if that holds what the work was built on', async () => {
    const { repo, git, base, mergeTask } = await project();
    await repo.commit({ unfinished: '' });
    await mergeTask('one', { one: '1' });
    await repo.git('switch', '--create', 'older', base);
    await assert.rejects(plan(git), /is for main[^]*liza land --only one/);
    await repo.git('switch', '--create', 'newer', 'main');
    assert.equal((await plan(git)).outcome, 'fast-forward');
  });

  it('does not move a branch that went back while a hook ran', async () => {
    const { repo, git, base, mergeTask } = await project();
    await mergeTask('one', { c: 'c' });
    await repo.commit({ own: 'own' });
    await hook(repo, 'commit-msg', `git update-ref refs/heads/main ${base}`);
    await assert.rejects(land(git, await plan(git)), /has moved since/);
    assert.equal(await repo.git('rev-parse', 'main'), base);
  });

  it("runs the user's hooks, and stops when one refuses in silence", async () => {
    const { repo, git, mergeTask } = await project();
    await mergeTask('one', { c: 'c' });
    await repo.commit({ own: 'own' });
    await hook(repo, 'pre-merge-commit', 'exit 1');
    const before = await repo.snapshot();
    await assert.rejects(land(git, await plan(git)), {
      name: 'LizaError',
      message: /pre-merge-commit hook stopped/,
    });
    assert.deepEqual(await repo.snapshot(), before);

    await hook(repo, 'pre-merge-commit', 'git diff --cached --name-only > .git/seen');
    await hook(repo, 'commit-msg', 'printf "\\nChange-Id: 1\\n" >> "$1"');
    await hook(repo, 'post-merge', 'echo merged >> .git/seen; exit 1');
    await land(git, await plan(git));
    assert.equal(await folderAt(repo.root).read('.git/seen'), 'c\nmerged\n');
    assert.equal(
      await repo.git('log', '-1', '--format=%B'),
      "Merge branch 'integration' into main\n\nChange-Id: 1",
    );
  });

  it("lands whatever the user's environment sets for git", async () => {
    const { git, mergeTask } = await project();
    const to = await mergeTask('one', { c: 'c' });
    const original = process.env;
    process.env = {
      ...original,
      EDITOR: 'false',
      PAGER: 'cat',
      GIT_SSH_COMMAND: 'false',
      GIT_DIR: '/nowhere',
    };
    Object.assign(process.env, {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'core.pager',
      GIT_CONFIG_VALUE_0: 'cat',
    });
    try {
      assert.equal(await land(git, await plan(git)), to);
    } finally {
      process.env = original;
    }
  });

  it('says how to get out of each state that it cannot land in', async () => {
    const { repo, git, mergeTask } = await project();
    const refuses = (message) => assert.rejects(plan(git), { name: 'LizaError', message });
    await refuses(/no branch integration.*liza run/);
    await mergeTask('one', { 'a.txt': 'theirs' });
    await repo.commit({ 'a.txt': 'mine' });
    for (const command of ['merge', 'rebase', 'cherry-pick']) {
      await folderAt(repo.root).attempt(command, 'integration^2');
      await refuses(new RegExp(`in progress.*git ${command} --abort`));
      await repo.git(command, '--abort');
    }
    await repo.git('checkout', '--detach');
    await refuses(/detached.*git switch/);
    await repo.git('checkout', 'integration');
    await refuses(/on integration itself.*git switch/);
  });
});
