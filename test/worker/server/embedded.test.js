import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { appendFile, readdir, readFile, readlink, stat } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Worker } from '@temporalio/worker';
import { readJson, readText, writeJson, writeText } from '#dist/adapters/system/files.js';
import { endProcess, identify } from '#dist/adapters/system/process-identity.js';
import { ensureTemporalBinary } from '#dist/worker/server/binary.js';
import { connectClient, connectionOptions } from '#dist/worker/server/connection.js';
import { ensureServer, stopServer } from '#dist/worker/server/embedded.js';
import { currentEndpoint } from '#dist/worker/server/endpoint.js';
import { enterThrowawayHome, until } from '#support/throwaway-home.js';

const quiet = () => {};
const inLizaHome = (...parts) => join(process.env.LIZA_HOME, ...parts);
const serverPid = async () => Number(await readText(inLizaHome('server.pid')));
const STARTER = `import { ensureServer } from '#dist/worker/server/embedded.js';
  console.log((await ensureServer(() => {})).address);`;

async function killServer() {
  const server = identify(await serverPid());
  if (server) await endProcess(server, 0);
}

async function withClient(endpoint, use) {
  const client = await connectClient(endpoint);
  try {
    return await use(client);
  } finally {
    await client.connection.close();
  }
}

const retentionDays = (endpoint) =>
  withClient(endpoint, async ({ workflowService }) => {
    const { config } = await workflowService.describeNamespace({ namespace: 'default' });
    return Number(config.workflowExecutionRetentionTtl.seconds) / 86_400;
  });

describe('the embedded server', () => {
  let home;

  beforeEach(async () => {
    home = await enterThrowawayHome();
    assert.ok(process.env.LIZA_TEMPORAL_BIN, 'These tests need LIZA_TEMPORAL_BIN.');
    await home.shellScript('real', `exec "${await ensureTemporalBinary(quiet)}" "$@"`);
  });

  afterEach(async () => {
    await killServer();
    await home.remove();
  });

  /** The real binary, after `body` has run in the process that becomes the server. */
  async function beforeEachLaunch(body) {
    process.env.LIZA_TEMPORAL_BIN = await home.shellScript(
      'temporal',
      `case "$*" in *--help) ;; *) echo $$ >> "$HOME/launches"; ${body} ;; esac
      exec "$HOME/bin/real" "$@"`,
    );
  }
  const launches = async () =>
    (await readText(home.path('launches'))).trim().split('\n').map(Number);

  it('starts once for all who race, outlives them, and keeps history for ten years', async () => {
    process.env.LIZA_HOME = home.path("l'été ?#%20 $x");
    await beforeEachLaunch(':');
    const starters = [1, 2, 3].map(() => home.node(STARTER));
    const addresses = await Promise.all(starters.map((starter) => starter.nextLine()));
    for (const starter of starters) assert.equal(await starter.exitCode(), 0);

    const endpoint = await ensureServer(assert.fail);
    assert.deepEqual(await currentEndpoint(), endpoint);
    assert.deepEqual(addresses, Array(3).fill(endpoint.address));
    assert.deepEqual(await launches(), [await serverPid()]);
    assert.equal(await retentionDays(endpoint), 3650);
    assert.match(await (await fetch(endpoint.uiUrl)).text(), /<html/);
    assert.equal((await stat(inLizaHome('server'))).mode & 0o777, 0o700);
    assert.ok(existsSync(inLizaHome('server/temporal.db-wal')));
  });

  it("listens on loopback only, away from its starter's folder and keys", async function () {
    if (process.platform !== 'linux') this.skip();
    process.env.SOME_API_KEY = 'secret';
    await ensureServer(quiet);
    await until(async () => (await readText(inLizaHome('server/server.log'))).includes('/metrics'));
    const proc = `/proc/${await serverPid()}`;
    const descriptors = await readdir(`${proc}/fd`);
    const open = await Promise.all(
      descriptors.map((fd) => readlink(`${proc}/fd/${fd}`).catch(quiet)),
    );
    const tables = await Promise.all(
      ['tcp', 'tcp6'].map((name) => readText(`${proc}/net/${name}`)),
    );
    const hosts = tables
      .join('')
      .split('\n')
      .map((row) => row.trim().split(/\s+/))
      .filter((row) => row[3] === '0A' && open.includes(`socket:[${row[9]}]`))
      .map((row) => row[1].split(':')[0]);
    assert.deepEqual(new Set(hosts), new Set(['0100007F']));
    assert.equal(await readlink(`${proc}/cwd`), inLizaHome('server'));
    assert.doesNotMatch(await readFile(`${proc}/environ`, 'utf8'), /secret/);
  });

  it('comes back from kill -9, and a connected worker and client carry on', async () => {
    const endpoint = await ensureServer(quiet);
    const connection = await NativeConnection.connect(connectionOptions(endpoint));
    const workflowBundle = await bundleWorkflowCode({
      workflowsPath: fileURLToPath(new URL('fixtures/workflows.js', import.meta.url)),
      logger: new DefaultLogger('ERROR'),
    });
    const activities = { double: async (number) => number * 2 };
    const worker = await Worker.create({ connection, taskQueue: 'q', workflowBundle, activities });

    const story = async (client) => {
      const handle = await client.workflow.start('doubleWhenTold', {
        taskQueue: 'q',
        workflowId: 'survivor',
        searchAttributes: { LizaProject: ['p'], LizaRolePair: ['r'], LizaStatus: ['s'] },
      });
      await until(async () => (await handle.describe()).historyLength >= 4);
      await killServer();
      assert.equal(await currentEndpoint(), undefined);
      assert.deepEqual(await ensureServer(quiet), endpoint);
      await handle.signal('number', 21);
      assert.equal(await handle.result(), 42);
      await until(async () => (await client.workflow.count('LizaStatus = "s"')).count === 1);
    };
    await worker.runUntil(withClient(endpoint, story)).finally(() => connection.close());
  });

  it('moves only the port that another program has taken', async () => {
    const before = await ensureServer(quiet);
    await killServer();
    const squatter = createServer().listen(Number(new URL(before.uiUrl).port), '127.0.0.1');
    await once(squatter, 'listening');
    const after = await ensureServer(quiet).finally(() => squatter.close());
    assert.equal(after.address, before.address);
    assert.notEqual(after.uiUrl, before.uiUrl);
  });

  it('is adopted and set up when its starter is killed half way', async () => {
    await beforeEachLaunch('until [ -e "$HOME/proceed" ]; do sleep 0.05; done');
    const starter = home.node(STARTER);
    await until(() => readText(home.path('launches')));
    await starter.kill();
    assert.equal(await currentEndpoint(), undefined);

    await writeText(home.path('proceed'), '');
    assert.equal(await retentionDays(await ensureServer(quiet)), 3650);
    assert.deepEqual(await launches(), [await serverPid()]);
  });

  it('starts after a first start was killed with its database half made', async () => {
    await beforeEachLaunch(
      '[ -e "$HOME/died" ] || { touch temporal.db "$HOME/died"; kill -9 $$; }',
    );
    assert.equal(await retentionDays(await ensureServer(quiet)), 3650);
    assert.equal((await launches()).length, 2);
  });

  it('stops only when it is not needed, and a caller in that moment gets a new one', async () => {
    const endpoint = await ensureServer(quiet);
    const first = await serverPid();
    assert.equal(await stopServer(async () => true), false);
    assert.ok(identify(first));

    let latecomer;
    const isNeeded = async () => {
      latecomer = ensureServer(quiet);
      return false;
    };
    assert.equal(await stopServer(isNeeded), true);
    assert.equal(identify(first), undefined);
    assert.deepEqual(await latecomer, endpoint);
    assert.ok(identify(await serverPid()));

    await killServer();
    assert.equal(await stopServer(async () => false), false);
    assert.equal(existsSync(inLizaHome('server.pid')), false);
  });

  it('neither trusts nor ends a process that has reused its pid', async () => {
    await ensureServer(quiet);
    await killServer();
    const bystander = home.node('process.stdin.resume()');
    const record = await readJson(inLizaHome('server/server.json'));
    record.process = { pid: bystander.pid, started: 'before the reboot' };
    await writeJson(inLizaHome('server/server.json'), record);

    assert.equal(await currentEndpoint(), undefined);
    assert.equal(await stopServer(async () => false), false);
    assert.ok(identify(bystander.pid));
  });

  it('keeps the end of a log that has grown too long', async () => {
    await ensureServer(quiet);
    const log = inLizaHome('server/server.log');
    await appendFile(log, `${'a warning\n'.repeat(500_000)}the last line\n`);
    await ensureServer(quiet);
    const text = await readText(log);
    assert.ok(text.length < 1_100_000);
    assert.match(text, /^a warning\n.*the last line\n/s);
  });

  it('switches the news feed off where the binary has one', async () => {
    process.env.LIZA_TEMPORAL_BIN = await home.shellScript(
      'temporal',
      'case "$*" in *--help) echo --ui-disable-news-fetch ;; *) echo "$*" > "$HOME/flags" ;; esac',
    );
    await assert.rejects(ensureServer(quiet), /ended as it started\. It logged nothing/);
    assert.match(await readText(home.path('flags')), / --ui-disable-news-fetch/);
  });

  it('sets a damaged database aside, whether that shows at the start or later', async () => {
    const asides = async () =>
      (await readdir(inLizaHome('server'))).filter((name) => /db\.damaged-\w+$/.test(name)).sort();
    await writeText(inLizaHome('server/temporal.db'), 'no database at all '.repeat(100));
    assert.equal(await retentionDays(await ensureServer(quiet)), 3650);
    const [aside] = await asides();
    assert.equal(await readText(inLizaHome('server', aside)), 'no database at all '.repeat(100));

    const first = identify(await serverPid());
    await appendFile(inLizaHome('server/server.log'), 'database disk image is malformed (11)\n');
    for (let time = 0; time < 2; time++) await ensureServer(quiet);
    assert.notDeepEqual(identify(first.pid), first);
    assert.equal((await asides()).length, 2);
  });

  it('ends a server whose record is damaged before it starts another on that database', async () => {
    await ensureServer(quiet);
    const first = identify(await serverPid());
    await writeText(inLizaHome('server/server.json'), '');
    assert.equal(await retentionDays(await ensureServer(quiet)), 3650);
    assert.notDeepEqual(identify(first.pid), first);
  });

  it('explains a LIZA_HOME that is not a folder', async () => {
    await writeText(process.env.LIZA_HOME, 'a file');
    await assert.rejects(ensureServer(quiet), { code: 'filesystem', message: /Make LIZA_HOME a/ });
  });
});
