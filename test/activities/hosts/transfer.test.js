import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Git } from '#dist/adapters/git/git.js';
import { fetchTransfer, sendTransfer } from '#dist/activities/hosts/transfer.js';
import { githubToken, noise } from '#support/made-up-secrets.js';
import { createRepository } from '#support/repository.js';

describe('a transfer between hosts', () => {
  const trip = { task: { sequence: 1 }, since: 1 };
  let repo, remote, other;
  const postOf = (git) => ({ git, remote: remote.cwd, project: 'shop' });
  beforeEach(async () => {
    repo = await createRepository({ files: { 'base.txt': 'In the clear' } });
    [remote, other] = ['remote', 'other'].map((name) => new Git(join(repo.root, '.git', name)));
    for (const { cwd } of [remote, other]) await repo.git('init', '--bare', cwd);
  });
  afterEach(() => repo.remove());

  it('brings work whole, and shows the remote none of its files, names or messages', async () => {
    const tip = await repo.git('rev-parse', 'HEAD');
    const secrets = [githubToken(), noise(30, 'no rule knows it'), githubToken('name')];
    await repo.commit({ key: secrets[0], [secrets[2]]: '' }, `Use ${secrets[1]}`);
    const work = await repo.commit({ key: null });
    const load = { content: { work }, tip, commits: [work, undefined] };
    const transfer = await sendTransfer(postOf(new Git(repo.root)), trip, 'back', load);

    const everything = await remote.run(['cat-file', '--batch-all-objects', '--batch']);
    assert.match(everything, /In the clear/);
    for (const secret of [...secrets, transfer.split('.')[1]])
      assert.ok(!everything.includes(secret));
    assert.equal(await remote.commitOf(work), undefined);

    assert.deepEqual(await fetchTransfer(postOf(other), { ...trip, transfer }, 'back'), { work });
    assert.equal(await other.run(['show', `${work}^:key`]), secrets[0]);
  });

  it('travels before there is any work', async () => {
    const load = { content: 'é', tip: await repo.git('rev-parse', 'HEAD'), commits: [] };
    const transfer = await sendTransfer(postOf(new Git(repo.root)), trip, 'out', load);
    assert.equal(await fetchTransfer(postOf(other), { ...trip, transfer }, 'out'), 'é');
  });
});
