import assert from 'node:assert/strict';
import { listFolder, readText, writeText } from '#dist/adapters/system/files.js';
import { ensureServer, stopServer } from '#dist/worker/server/embedded.js';
import { currentEndpoint } from '#dist/worker/server/endpoint.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

describe('the current endpoint', () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(() => home.remove());

  it('is none before a server has started, and asking writes nothing', async () => {
    Object.assign(process.env, { TEMPORAL_ADDRESS: ' ', TEMPORAL_NAMESPACE: 'unused' });
    assert.equal(await currentEndpoint(), undefined);
    assert.equal(await stopServer(async () => false), false);
    assert.deepEqual(await listFolder(home.root), []);
  });

  it('is the server in TEMPORAL_ADDRESS, for which nothing is started', async () => {
    for (const address of ['temporal.example:7233', 'temporal', '[::1]:7233']) {
      process.env.TEMPORAL_ADDRESS = `${address}\r`;
      assert.deepEqual(await currentEndpoint(), { address, namespace: 'default', embedded: false });
    }
    Object.assign(process.env, {
      TEMPORAL_NAMESPACE: 'team',
      LIZA_TEMPORAL_UI: 'https://ui.example/',
    });
    assert.deepEqual(await ensureServer(assert.fail), {
      address: '[::1]:7233',
      namespace: 'team',
      uiUrl: 'https://ui.example',
      embedded: false,
    });
    assert.deepEqual(await listFolder(home.root), []);
  });

  it('explains an address that is not one', async () => {
    for (const address of ['http://temporal:7233', 'temporal:port', 'temporal:70000', ':7233']) {
      process.env.TEMPORAL_ADDRESS = address;
      await assert.rejects(currentEndpoint(), { code: 'server', message: /not a host and port/ });
    }
    Object.assign(process.env, { TEMPORAL_ADDRESS: 'temporal', LIZA_TEMPORAL_UI: 'temporal:8233' });
    await assert.rejects(currentEndpoint(), { code: 'server', message: /not a web address/ });
  });

  it('sets aside a damaged record of the embedded server', async () => {
    for (const damage of ['', '{"pro', '{}', 'null']) {
      await writeText(home.path('liza/server/server.json'), damage);
      assert.equal(await currentEndpoint(), undefined);
      assert.equal(await readText(home.path('liza/server/server.json')), undefined);
    }
  });

  it('loads no Temporal SDK', async () => {
    const loadsSdk = (module) =>
      home
        .node(
          `import { createRequire } from 'node:module';
        await import('#dist/worker/server/${module}.js');
        const loaded = Object.keys(createRequire(process.cwd() + '/').cache);
        console.log(loaded.some((file) => file.includes('@temporalio')));`,
        )
        .nextLine();
    assert.deepEqual(await Promise.all(['endpoint', 'connection'].map(loadsSdk)), [
      'false',
      'true',
    ]);
  });
});
