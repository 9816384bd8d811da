import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { NativeConnection } from '@temporalio/worker';
import { execa } from 'execa';
import { readText, writeText } from '#dist/adapters/system/files.js';
import {
  connectClient,
  connectionOptions,
  ensureSearchAttributes,
  isNotReady,
  refusalIn,
} from '#dist/worker/server/connection.js';
import { ensureServer, stopServer } from '#dist/worker/server/embedded.js';
import { externalEndpoint } from '#dist/worker/server/endpoint.js';
import { SignedClient, envelope, signedValue } from '#dist/worker/signing/signed-client.js';
import { Registry } from '#dist/worker/signing/registry.js';
import { startGateway } from '#support/grpc-gateway.js';
import { needs } from '#support/needs.js';
import { enterThrowawayHome, until } from '#support/throwaway-home.js';

const [PERMISSION_DENIED, UNIMPLEMENTED, INTERNAL, UNAUTHENTICATED] = [7, 12, 13, 16];
const external = (address, namespace = 'default') => ({ address, namespace, embedded: false });

describe('connections to Temporal', () => {
  let serverHome, home, embedded, opened;

  before(async () => {
    serverHome = await enterThrowawayHome();
    assert.ok(process.env.LIZA_TEMPORAL_BIN, 'These tests need LIZA_TEMPORAL_BIN.');
    embedded = await ensureServer(() => {});
  });
  after(async () => {
    await stopServer(async () => false);
    await serverHome.remove();
  });
  beforeEach(async () => {
    home = await enterThrowawayHome();
    opened = [];
  });
  afterEach(async () => {
    for (const thing of opened.reverse()) await thing.close();
    await home.remove();
  });

  async function connect(endpoint) {
    const client = await connectClient(endpoint);
    opened.push(client.connection);
    return client;
  }

  async function gateway(options) {
    opened.push(await startGateway(embedded.address, options));
    return opened.at(-1).address;
  }

  /** A server that takes connections, and does no more with them than `greet` does. */
  async function deafServer(greet) {
    const server = createServer((socket) => {
      opened.push({ close: () => socket.destroy() });
      greet(socket.on('error', () => {}));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    opened.push(server);
    return `127.0.0.1:${server.address().port}`;
  }

  async function newNamespace(namespace) {
    const { workflowService } = await connect(embedded);
    const workflowExecutionRetentionPeriod = { seconds: 86_400 };
    await workflowService.registerNamespace({ namespace, workflowExecutionRetentionPeriod });
    return namespace;
  }

  /** Signed by the certificate named `ca`, or by itself if it is that one. */
  async function certificate(name) {
    const key = `-newkey rsa:2048 -nodes -keyout ${name}.key -subj /CN=${name}`;
    const openssl = (line) => execa('openssl', line.split(' '), { cwd: home.root });
    if (name === 'ca') {
      await openssl(`req -x509 ${key} -out ca.pem`);
    } else {
      await writeText(home.path('extensions'), `subjectAltName=DNS:${name}\n`);
      await openssl(`req -new ${key} -out request`);
      const signer = '-CA ca.pem -CAkey ca.key -CAcreateserial -extfile extensions';
      await openssl(`x509 -req -in request ${signer} -out ${name}.pem`);
    }
    const read = (suffix) => readText(home.path(name + suffix));
    return { cert: await read('.pem'), key: await read('.key') };
  }

  it("reaches the embedded server whatever the user's keys and proxy", async () => {
    const proxy = `http://${await deafServer((socket) => socket.destroy())}`;
    Object.assign(process.env, { TEMPORAL_API_KEY: 'key', TEMPORAL_TLS: 'true' });
    Object.assign(process.env, { grpc_proxy: proxy, no_grpc_proxy: 'nowhere.example' });
    assert.equal(await ensureSearchAttributes(await connect(embedded)), true);
  });

  it('gives up on a server that never answers, with the fix', async () => {
    await assert.rejects(connect(external(await deafServer((socket) => socket.resume()))), {
      code: 'server',
      message: /at 127\.0\.0\.1:\d+ does not answer .* check TEMPORAL_ADDRESS/,
    });
  });

  it('explains a missing namespace', async () => {
    await assert.rejects(connect(external(embedded.address, 'absent')), {
      code: 'server',
      message: /no namespace "absent".*namespace create --namespace absent/,
    });
  });

  it('sends the API key, and explains a refusal without showing the key', async () => {
    const refuse = ({ authorization }) => authorization !== 'Bearer right' && UNAUTHENTICATED;
    const endpoint = external(await gateway({ refuse }));
    Object.assign(process.env, { TEMPORAL_API_KEY: 'wrong', TEMPORAL_TLS: 'False' });
    await assert.rejects(connect(endpoint), { message: /^(?!.*wrong).*refused.*TEMPORAL_API_KEY/ });
    process.env.TEMPORAL_API_KEY = 'right';
    assert.equal((await (await connect(endpoint)).workflow.count()).count, 0);
  });

  it('tells a refusal from an outage, and names what the server must allow', async () => {
    let status;
    const refuse = (headers) => headers[':path'].endsWith('/UpdateWorkflowExecution') && status;
    const { workflow } = await connect(external(await gateway({ refuse })));
    const refusal = () => workflow.getHandle('any').executeUpdate('start').catch(refusalIn);
    for (status of [PERMISSION_DENIED, UNIMPLEMENTED])
      assert.match((await refusal()).message, /refused a call \(Refused\).*1\.28.*updates/);
    status = INTERNAL;
    assert.equal(await refusal(), undefined);
  });

  it('sends nothing to a workflow that is behind, until it has caught up', async () => {
    const namespace = await newNamespace('behind');
    const client = await connect(external(embedded.address, namespace));
    const project = { id: 'behind', home: home.root };
    const registry = new Registry(project, client);
    const [workflowId, taskQueue] = ['behind/project', 'behind'];
    const args = [signedValue(['start', workflowId, 'slow', taskQueue, ''], {})];
    const handle = await client.workflow.start('slow', { workflowId, taskQueue, args });
    const { workflowService: server } = client;
    async function nextTry() {
      const poll = { namespace, taskQueue: { name: taskQueue } };
      const { taskToken } = await client.withDeadline(Date.now() + 60_000, () =>
        server.pollWorkflowTaskQueue(poll),
      );
      return { namespace, taskToken };
    }
    const knocks = async () =>
      (await handle.fetchHistory()).events.filter(
        (one) => one.workflowExecutionSignaledEventAttributes,
      ).length;
    for (let failed = 0; failed < 2; failed++)
      await server.respondWorkflowTaskFailed(await nextTry());
    assert.ok(await handle.executeUpdate('start').catch(isNotReady));

    let trouble;
    const signedClient = new SignedClient(registry, (told) => (trouble = told));
    const sending = signedClient.update(envelope(workflowId, 'start', {})).catch((error) => error);
    assert.match(await until(() => trouble), /cannot catch up.*overloaded.*worker\.log/);
    assert.equal(await knocks(), 0);
    await server.respondWorkflowTaskCompleted(await nextTry());
    await until(knocks);
    await handle.terminate();
    assert.equal((await sending).name, 'WorkflowNotFoundError');
  });

  it('takes a profile of the temporal CLI when asked to, under the variables', async () => {
    const refuse = (headers) =>
      (headers.authorization !== 'Bearer right' ||
        headers['x-team-name'] !== 'ours' ||
        headers.gone) &&
      UNAUTHENTICATED;
    const address = await gateway({ refuse });
    delete process.env.XDG_CONFIG_HOME;
    const folder = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
    const file = home.path(folder, 'temporalio/temporal.toml');
    const toml = `\uFEFF[profile.default]
      address = "elsewhere:7233"
      [profile.work]
      address = "${address}"
      api_key = "right"
      tls = { disabled = true, server_name = "temporal.example", server_ca_cert_path = "no/such.pem" }
      grpc_meta = { X-Team-Name = "theirs", gone = "soon" }`;
    await writeText(file, toml.replaceAll('\n', '\r\n'));
    assert.equal(externalEndpoint(), undefined);
    process.env.TEMPORAL_CONFIG_FILE = file;
    assert.equal(externalEndpoint().address, 'elsewhere:7233');
    Object.assign(process.env, { TEMPORAL_CONFIG_FILE: '', TEMPORAL_PROFILE: 'work' });
    await assert.rejects(connect(externalEndpoint()), /refused/);
    Object.assign(process.env, {
      TEMPORAL_GRPC_META_X_TEAM_NAME: 'ours',
      TEMPORAL_GRPC_META_GONE: '',
    });
    assert.equal((await (await connect(externalEndpoint())).workflow.count()).count, 0);

    Object.assign(process.env, {
      TEMPORAL_TLS: 'True',
      TEMPORAL_TLS_SERVER_CA_CERT_DATA: '-----BEGIN X',
    });
    const { tls } = connectionOptions(externalEndpoint());
    assert.deepEqual(
      [tls.serverNameOverride, `${tls.serverRootCACertificate}`],
      ['temporal.example', '-----BEGIN X'],
    );
    process.env.TEMPORAL_PROFILE = 'play';
    assert.throws(externalEndpoint, /no profile "play".*\(default, work\)/);
    await writeText(file, '[profile.play]\napi_key = "secret');
    assert.throws(externalEndpoint, { message: /^(?!.*secret).*line 2 is not TOML.*$/ });
  });

  it('connects a client and a worker by mutual TLS', async function () {
    needs(this, 'openssl');
    const ca = (await certificate('ca')).cert;
    const tls = { ...(await certificate('temporal.example')), ca, requestCert: true };
    const endpoint = external(await gateway({ tls: { ...tls, rejectUnauthorized: true } }));
    const { key } = await certificate('client');
    await writeText(home.path('saved.pem'), `\uFEFF${ca.replaceAll('\n', '\r\n')}`);
    Object.assign(process.env, {
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: home.path('saved.pem'),
      TEMPORAL_TLS_CERT: home.path('client.pem'),
      TEMPORAL_TLS_CLIENT_KEY_DATA: key,
      TEMPORAL_TLS_SERVER_NAME: 'temporal.example',
    });
    assert.equal((await (await connect(endpoint)).workflow.count()).count, 0);
    const native = await NativeConnection.connect(connectionOptions(endpoint));
    opened.push(native);
    assert.ok((await native.workflowService.getSystemInfo({})).serverVersion);
  });

  it('turns TLS on for an API key, and leaves it off with no setting', () => {
    assert.equal(connectionOptions(external('temporal')).tls, false);
    process.env.TEMPORAL_API_KEY = 'key';
    assert.ok(connectionOptions(external('temporal')).tls);
  });

  for (const [settings, message] of [
    [{ TEMPORAL_TLS: 'maybe' }, /TEMPORAL_TLS is "maybe"/],
    [{ TEMPORAL_TLS_CA: 'no/such.pem' }, /TEMPORAL_TLS_CA cannot be read/],
    [{ TEMPORAL_TLS_CA_DATA: 'LS0tLS1' }, /PEM format/],
    [{ TEMPORAL_TLS_CA: 'a', TEMPORAL_TLS_CA_DATA: 'b' }, /Keep one/],
    [{ TEMPORAL_TLS_CLIENT_KEY_DATA: '-----BEGIN KEY' }, /only one is set/],
    [{ TEMPORAL_TLS_DISABLE_HOST_VERIFICATION: '1' }, /set TEMPORAL_TLS_SERVER_NAME/],
  ]) {
    it(`explains what is wrong with ${JSON.stringify(settings)}`, () => {
      Object.assign(process.env, settings);
      assert.throws(() => connectionOptions(external('temporal')), { code: 'server', message });
    });
  }

  it('registers the missing search attributes, also when two workers do so at once', async () => {
    const client = await connect(external(embedded.address, await newNamespace('fresh')));
    const racers = [ensureSearchAttributes(client), ensureSearchAttributes(client)];
    assert.deepEqual(await Promise.all(racers), [true, true]);
    const searchAttributes = { LizaProject: ['p'], LizaRolePair: ['r'], LizaStatus: ['s'] };
    const options = { taskQueue: 'q', workflowId: 'w', searchAttributes };
    const handle = await client.workflow.start('any', options);
    assert.deepEqual((await handle.describe()).searchAttributes.LizaStatus, ['s']);
  });

  it("tells whether the attributes are there, without an operator's rights", async () => {
    const refuse = (headers) => headers[':path'].includes('OperatorService') && PERMISSION_DENIED;
    const address = await gateway({ refuse });
    const bare = await connect(external(address, await newNamespace('locked')));
    assert.equal(await ensureSearchAttributes(bare), false);
    assert.equal(await ensureSearchAttributes(await connect(external(address))), true);
  });
});
