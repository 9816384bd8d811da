import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { commitWork } from '#dist/adapters/worktrees/task-commit.js';
import { startMerge } from '#dist/adapters/worktrees/task-merge.js';
import { resetCheckout } from '#dist/adapters/worktrees/worktrees.js';
import { needs } from '#support/needs.js';
import { folderAt, useProjects } from './projects.js';

describe("addresses that an agent's work names", () => {
  const project = useProjects();
  let server, url, asked;
  beforeEach(async () => {
    asked = [];
    // An LFS server with one file, and no git repository.
    server = createServer(async (request, response) => {
      asked.push(request.url);
      if (request.url === '/file') return response.end('far away');
      if (!request.url.endsWith('/batch')) return response.writeHead(404).end();
      const { objects } = JSON.parse(Buffer.concat(await request.toArray()));
      const actions = { download: { href: `${url}/file` } };
      response.setHeader('content-type', 'application/vnd.git-lfs+json');
      response.end(JSON.stringify({ objects: objects.map((one) => ({ ...one, actions })) }));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    url = `http://127.0.0.1:${server.address().port}`;
  });
  afterEach(() => server.close());

  const declaring = (name, address) => `[submodule "${name}"]\npath = ${name}\nurl = ${address}\n`;
  async function pin(folder, path, commit) {
    await folder.git('update-index', '--add', '--cacheinfo', `160000,${commit},${path}`);
    await folder.git('commit', '--message', 'Move the pin');
    return folder.git('rev-parse', 'HEAD');
  }

  it('are not asked for a new submodule until the user names them', async () => {
    const { repo, git, base, task, outside } = await project();
    const { doer } = await task();
    await doer.commit({ '.gitmodules': declaring('lib', `${url}/agents`) });
    const check = {
      path: outside('check'),
      commit: await pin(doer, 'lib', '1'.repeat(base.length)),
    };
    await assert.rejects(resetCheckout(git, check), /no address.*git config '?submodule\.lib\.url/);
    assert.deepEqual(asked, []);

    await repo.git('config', 'submodule.lib.url', `${url}/users`);
    await assert.rejects(resetCheckout(git, check), /push that commit/);
    assert.match(asked[0], /^\/users\//);
  });

  it("give way to the base's, for a submodule that the user never checked out", async () => {
    const { repo, git, base, task, outside, addSubmodule } = await project();
    const { library } = await addSubmodule('lib');
    await library.commit({ '.gitmodules': declaring('inner', '../library') });
    await pin(repo, 'lib', await pin(library, 'inner', await library.git('rev-parse', 'HEAD^')));
    await repo.git('config', '--remove-section', 'submodule.lib');
    await repo.write({ 'lib/.git': null, '.git/modules': null });
    process.env.GIT_ALLOW_PROTOCOL = 'file:http';
    try {
      const { tree, doer } = await task();
      assert.equal(await doer.read('lib/inner/lib.txt'), 'v1\n');

      await folderAt(join(tree.path, 'lib')).git('config', 'remote.origin.url', `${url}/config`);
      await doer.commit({ '.gitmodules': declaring('lib', `${url}/tree`) });
      const newer = await library.commit({ 'lib.txt': 'v2\n' });
      await startMerge(git, tree, await pin(repo, 'lib', newer));
      assert.equal(await doer.read('lib/lib.txt'), 'v2\n');

      await library.commit({ '.gitmodules': declaring('inner', `${url}/nested`) });
      const commit = await pin(doer, 'lib', await pin(library, 'inner', '1'.repeat(base.length)));
      await assert.rejects(resetCheckout(git, { path: outside('check'), commit }), /"inner"/);
    } finally {
      delete process.env.GIT_ALLOW_PROTOCOL;
    }
    assert.deepEqual(asked, []);
  });

  it("give way to the base's LFS server, and new files are stored whole", async function () {
    needs(this, 'git-lfs');
    const { repo, git, task, outside } = await project({
      '.gitattributes': '*.bin filter=lfs -text\n',
      '.lfsconfig': `[lfs]\nurl = ${url}/base\n`,
    });
    await repo.git('lfs', 'install', '--local');
    await repo.commit({ 'new.bin': 'small' });
    const { tree, doer } = await task();
    const large = 'large '.repeat(5000);
    await doer.write({
      '.lfsconfig': `[lfs]\nurl = ${url}/agents\n`,
      'new.bin': large,
      'far.bin': 'far away',
    });
    const { commit } = await commitWork(git, tree, 'Work');
    const [, first, second] = /sha256:(..)(..)/.exec(await repo.read(commit, 'far.bin'));
    await repo.write({ [`.git/lfs/objects/${first}/${second}`]: null });

    await resetCheckout(git, { path: outside('check'), commit });
    const check = folderAt(outside('check'));
    assert.deepEqual(
      [await check.read('far.bin'), await check.read('new.bin')],
      ['far away', large],
    );
    assert.deepEqual(asked, ['/base/objects/batch', '/file']);
  });
});
