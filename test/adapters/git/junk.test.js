import assert from 'node:assert/strict';
import { commitWork, refuseJunk } from '#dist/adapters/worktrees/task-work.js';
import { useProjects } from './projects.js';

const conflict = (label = 'theirs', end = '\n') =>
  [`${'<'.repeat(7)} HEAD`, 'a', '='.repeat(7), 'b', `${'>'.repeat(7)} ${label}`, ''].join(end);

describe('refuseJunk', () => {
  const project = useProjects();
  const files = {
    'guide.md': conflict(),
    'src/build/a': 'a',
    '.liza/old': 'x',
    '.gitattributes': '*.lock -diff\n',
  };
  const judge = (git, base, commit) =>
    refuseJunk(git, { base, commit, junkFolders: ['node_modules', 'build'] });

  const cases = {
    'added markers': [{ 'é [x]': conflict() }, /markers are left in "é \[x\]"/],
    'markers with CRLF': [{ a: conflict('theirs', '\r\n') }, /markers/],
    'markers in a file marked -diff': [{ 'yarn.lock': conflict() }, /markers/],
    'half of a conflict': [{ a: `${'>'.repeat(7)} theirs\n` }, /markers/],
    'a real conflict in a guide': [
      { 'guide.md': conflict() + conflict('a'.repeat(40)) },
      /markers/,
    ],
    'a dependency folder': [{ 'p/node_modules/m/node_modules/i': '' }, /: "p\/node_modules"\./],
    "Liza's files": [{ '.liza/state.yaml': '', '.worktrees/x/a': '' }, /state\.yaml.*\.worktrees/],
    'another example in a guide': [{ 'guide.md': conflict() + conflict('other') }],
    'a renamed guide': [{ 'guide.md': null, 'docs/guide.md': conflict() }],
    'a Markdown underline': [{ 'a.md': 'Heading\n=======\n' }],
    'a binary file': [{ 'a.bin': `\0\n${conflict()}` }],
    'source in a tracked folder with a junk name': [{ 'src/build/b': '', build: '' }],
    "Liza's settings": [{ '.liza/config.yaml': '', '.liza/pipeline.yaml': '', '.liza/old': null }],
  };
  for (const [name, [changes, refusal]] of Object.entries(cases)) {
    it(`${refusal ? 'refuses' : 'accepts'} ${name}`, async () => {
      const { repo, git, base } = await project(files);
      const verdict = await judge(git, base, await repo.commit(changes));
      if (refusal) assert.match(verdict, refusal);
      else assert.equal(verdict, undefined);
    });
  }

  it('refuses a gitlink unless .gitmodules lists it', async () => {
    const { repo, git, base, addSubmodule } = await project();
    await addSubmodule();
    assert.equal(await judge(git, base, 'main'), undefined);
    await repo.git('update-index', '--add', '--cacheinfo', `160000,${base},app`);
    assert.match(await judge(git, base, await repo.commit({})), /does not list: "app"\./);
  });

  it('refuses an env file in any commit, until the doer does as it is told', async () => {
    const { git, task, base, filesOf } = await project();
    const { tree, doer } = await task('one', { exclude: ['.env'] });
    const work = { base, junkFolders: [], envFiles: ['.env'] };
    await doer.commit({ '.env': 'secret', c: 'c' });
    const verdict = await refuseJunk(git, { ...work, commit: await doer.commit({ '.env': null }) });
    assert.match(verdict, /env files.*"\.env"/);

    await doer.git(.../`git (.*)`/.exec(verdict)[1].split(' '));
    const { commit } = await commitWork(git, tree, 'Work');
    assert.equal(await refuseJunk(git, { ...work, commit }), undefined);
    assert.deepEqual(await filesOf(commit), ['a.txt', 'c', 'src/b.txt']);
  });

  it('does not blame the task for what the base has since removed', async () => {
    const { repo, git, task } = await project(files);
    const commit = await (await task()).doer.commit({ a: 'a' });
    assert.equal(await judge(git, await repo.commit({ 'guide.md': null }), commit), undefined);
  });
});
