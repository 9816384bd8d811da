import assert from 'node:assert/strict';
import { join } from 'node:path';
import { recordRef } from '#dist/adapters/branches/integration.js';
import { lastSyncRef } from '#dist/adapters/branches/lines.js';
import { chooseLine } from '#dist/adapters/project/choose-line.js';
import { newTask } from '#support/tasks.js';
import { useProjects } from '../git/projects.js';

describe('lines of work', () => {
  const newProject = useProjects();

  async function world() {
    const { repo, git } = await newProject();
    const project = { root: repo.root, store: join(repo.root, '.git/liza') };
    const state = { stored: undefined };
    const choose = (config) =>
      chooseLine({ project, git }, { integrationBranch: 'integration', ...config }, state.stored);

    /** As a run does: chooses the line, stores it, and makes its branch. */
    async function run(config) {
      const { line, lines } = await choose(config);
      state.stored = { lines, baseBranch: line.base, config: { integrationBranch: line.branch } };
      for (const ref of [`refs/heads/${line.branch}`, recordRef(line.branch), lastSyncRef(line)])
        await repo.git('update-ref', ref, `refs/heads/${line.base}`);
      return `${line.base} ${line.branch}`;
    }
    const begin = (id) =>
      repo.write({
        [`.git/liza/ledger/open/${id}.json`]: JSON.stringify({ ...newTask(id), iteration: 1 }),
      });
    return { repo, state, choose, run, begin };
  }

  for (const ref of ['heads/integration', 'heads/Integration/2', 'remotes/origin/integration']) {
    it(`takes a free name beside refs/${ref}`, async () => {
      const { repo, run } = await world();
      await repo.git('update-ref', `refs/${ref}`, 'HEAD');
      await repo.git('update-ref', 'refs/remotes/fork/integration-main', 'HEAD');
      assert.equal(await run(), 'main integration-main-2');
      assert.equal(await run(), 'main integration-main-2');
    });
  }

  it("starts from the team's own integration branch", async () => {
    const { repo, run } = await world();
    await repo.git('switch', '-c', 'integration');
    assert.equal(await run(), 'integration integration-integration');
  });

  it('gives each base its own, also from settings that list none or were lost', async () => {
    const { repo, state, run } = await world();
    assert.equal(await run(), 'main integration');
    delete state.stored.lines;
    await repo.git('branch', 'fix/é');
    assert.equal(await run({ baseBranch: 'fix/é' }), 'fix/é integration-fix-é');
    assert.equal(await run({ baseBranch: 'main' }), 'main integration');
    state.stored = undefined;
    assert.equal(await run({ baseBranch: 'fix/é' }), 'fix/é integration-fix-é');
  });

  it('follows a base through renames, with a detached HEAD too', async () => {
    const { repo, run, begin } = await world();
    await run();
    await begin('a');
    await repo.git('switch', '--detach');
    await repo.git('branch', '-m', 'main', 'second');
    await repo.git('branch', '-m', 'second', 'third');
    assert.equal(await run(), 'third integration');
  });

  it('keeps begun work off another base, unless that took in the one it began from', async () => {
    const { repo, choose, run, begin } = await world();
    await repo.git('switch', '-c', 'try');
    const wip = await repo.commit({ wip: '' });
    await run();
    await repo.git('switch', 'main');
    await repo.git('branch', '-D', 'try');
    assert.equal((await choose()).line.branch, 'integration-main');

    await begin('a');
    await assert.rejects(choose(), new RegExp(`on a\\..*git branch try ${wip.slice(0, 10)}`));
    await repo.git('branch', 'try', wip);
    await assert.rejects(choose({ baseBranch: 'main' }), /Set base_branch back to try/);
    await repo.git('merge', 'try');
    await repo.git('branch', '-d', 'try');
    assert.equal(await run(), 'main integration');
  });
});
