import assert from 'node:assert/strict';
import { landingsIn } from '#dist/adapters/project/revive.js';
import { createCommit, mergeTrees } from '#dist/adapters/git/commits.js';
import { readCommits } from '#dist/adapters/git/history.js';
import { commitWork } from '#dist/adapters/worktrees/task-work.js';
import { folderAt, useProjects } from './projects.js';

describe("the user's git settings", () => {
  const project = useProjects();

  async function projectWith(settings, files) {
    const made = await project(files);
    for (const setting of Object.entries(settings)) await made.repo.git('config', ...setting);
    return made;
  }

  it('change neither the colour nor the paths of a patch', async () => {
    const { repo, git, base } = await projectWith({
      'color.diff': 'always',
      'diff.noprefix': 'true',
      'diff.mnemonicPrefix': 'true',
      'diff.srcPrefix': 'old/',
      'diff.dstPrefix': 'new/',
    });
    await repo.write({ 'a.txt': 'edited\n' });
    assert.match(await git.run(['diff', base]), /^diff --git a\/a.txt b\/a.txt\n/);
  });

  it('hide no merged task from an import', async () => {
    const { git, mergeTask } = await projectWith({
      'grep.patternType': 'fixed',
      'trailer.separators': '=',
    });
    const merge = await mergeTask('one', { 'c.txt': 'c' });
    const settings = { baseBranch: 'main', config: { integrationBranch: 'integration' } };
    assert.deepEqual([...(await landingsIn({ git, settings }))], [['one', merge]]);
  });

  it('garble no message, as it is written or as it is read', async () => {
    const { repo, git, base } = await projectWith({ 'i18n.commitEncoding': 'ISO-8859-1' });
    const tree = await git.treeOf(base);
    const ours = await createCommit(git, { tree, parents: [base], message: 'Café' });
    assert.equal(await repo.git('log', '-1', '--encoding=UTF-8', '--format=%s', ours), 'Café');
    await repo.git('config', 'i18n.logOutputEncoding', 'ISO-8859-1');
    assert.equal((await readCommits(git, '-1', ours))[0].subject, 'Café');
  });

  it('keep no file from being committed for its line ends', async () => {
    const { repo, git, task } = await projectWith({
      'core.autocrlf': 'true',
      'core.safecrlf': 'true',
    });
    const { tree, doer } = await task();
    await doer.write({ 'unix.txt': 'a\n', 'mixed.txt': 'a\r\nb\n' });
    const { commit } = await commitWork(git, tree, 'Work');
    assert.equal(await repo.read(commit, 'unix.txt'), 'a\n');
    assert.equal(await repo.read(commit, 'mixed.txt'), 'a\nb\n');
  });

  it('take no file for deleted', async () => {
    const { git, task, filesOf } = await projectWith({
      'core.splitIndex': 'true',
      'feature.manyFiles': 'true',
    });
    const { tree, doer } = await task();
    await doer.write({ 'c.txt': 'c' });
    const { commit } = await commitWork(git, tree, 'Work');
    assert.deepEqual(await filesOf(commit), ['a.txt', 'c.txt', 'src/b.txt']);
    assert.equal(await git.at(tree.path).run(['rev-parse', '--shared-index-path']), '');
  });

  it('add nothing to the config when a worktree is made', async () => {
    const { repo, task } = await projectWith({ 'worktree.useRelativePaths': 'true' });
    const before = await repo.git('config', '--local', '--list');
    await task();
    assert.equal(await repo.git('config', '--local', '--list'), before);
  });

  it('do not change what a merge makes of renames', async () => {
    const { repo, git, task } = await projectWith({
      'diff.renames': 'false',
      'merge.directoryRenames': 'true',
    });
    const { doer } = await task();
    const moved = await repo.commit({ 'src/b.txt': null, 'lib/b.txt': 'b\n' });
    const edited = await doer.commit({ 'src/b.txt': 'edited\n' });
    assert.equal(
      await repo.read((await mergeTrees(git, moved, edited)).tree, 'lib/b.txt'),
      'edited\n',
    );
    const added = await doer.commit({ 'src/new.txt': 'new\n' });
    assert.deepEqual((await mergeTrees(git, moved, added)).conflicts, ['lib/new.txt']);
  });

  it("let no task pass off another's commits as its own", async () => {
    const { git, task } = await projectWith({ 'core.logAllRefUpdates': 'false' });
    const [lender, borrower] = [await task('lender'), await task('borrower')];
    await borrower.doer.git('merge', await lender.doer.commit({ 'c.txt': 'c' }));
    assert.match((await commitWork(git, borrower.tree, 'Work')).refused, /of task\/lender/);
  });

  it('hide no moved pin of a submodule that is set to be ignored', async () => {
    const { repo, git, task, addSubmodule } = await project();
    const { library } = await addSubmodule('lib');
    await repo.git('config', '--file=.gitmodules', 'submodule.lib.ignore', 'all');
    const base = await repo.commit({
      '.gitmodules': await folderAt(repo.root).read('.gitmodules'),
    });
    const { tree, doer } = await task();
    const pin = await library.commit({ 'lib.txt': 'v2\n' });
    await doer.git('-C', 'lib', 'fetch', 'origin');
    await doer.git('-C', 'lib', 'checkout', pin);

    const { commit } = await commitWork(git, tree, 'Move the pin');
    assert.equal(await repo.git('rev-parse', `${commit}:lib`), pin);
    assert.deepEqual(await git.changedFiles(base, commit), ['lib']);
  });

  it('run no hook that the config names', async () => {
    const { repo, git, task } = await project();
    await repo.git('config', 'hook.veto.command', 'false');
    for (const event of ['reference-transaction', 'post-index-change', 'post-checkout'])
      await repo.git('config', '--add', 'hook.veto.event', event);
    const { tree, doer } = await task();
    await doer.write({ 'c.txt': 'c' });
    assert.equal(await repo.read((await commitWork(git, tree, 'Work')).commit, 'c.txt'), 'c');
  });
});
