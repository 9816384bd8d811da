import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { useChecks } from '#support/checks.js';
import { needs } from '#support/needs.js';
import { describeSandboxed, plant } from '#support/sandbox.js';

const get = (url) =>
  `node -e 'fetch(process.argv[1]).then((it) => it.text()).then(console.log)' ${url}`;

describeSandboxed('what the base needs', () => {
  const world = useChecks();
  const servers = [];
  afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

  async function serving(answer) {
    const server = createServer((_, reply) => reply.end(answer)).listen(0, '127.0.0.1');
    servers.push(server);
    await once(server, 'listening');
    return {
      server,
      port: server.address().port,
      url: `http://127.0.0.1:${server.address().port}`,
    };
  }

  it('is given to every task, and said once, while a task gets nothing that only it asks for', async () => {
    const [database, other] = [await serving('rows'), await serving('private')];
    const script = `cat ~/fixtures/data; ${get(database.url)}; test -n "$SHOP_TOKEN"`;
    const { on, home, told } = await world.open({ files: { 'test.sh': script } });
    await plant(home.root, { 'fixtures/data': 'data\n', 'fixtures/.env': 'secret' });
    Object.assign(process.env, { SHOP_TOKEN: 'needed', MAIL_TOKEN: 'not needed' });

    for (const changes of [{}, { 'a.js': '' }])
      assert.equal(await on(changes, 'sh -e test.sh'), 'data\nrows');
    const needs = `localhost:${database.port}, ${home.path('fixtures/data')}, SHOP_TOKEN`;
    assert.deepEqual(await told(), [
      `Check "test" needs ${needs} on your base, so the sandbox now allows that.`,
    ]);
    for (const more of ['cat ~/fixtures/.env', get(other.url), 'test -n "$MAIL_TOKEN"'])
      assert.match(await on({ 'test.sh': more }, 'sh -e test.sh'), /^RED/, more);
    assert.equal((await told()).length, 1);
  });

  it('includes what its tests skip themselves without, and nothing that leaves them skipped', async () => {
    const database = await serving('rows');
    const test = `import { test } from 'node:test';
      const isUp = await fetch('${database.url}').then(() => true, () => false);
      test('rows', { skip: !isUp }, () => {});
      test('never', { skip: !process.env.MAIL_TOKEN?.startsWith('live') }, () => {});`;
    const { on, told, installs } = await world.open({ files: { 'a.test.mjs': test } });
    process.env.MAIL_TOKEN = 'not live';
    const run = 'echo >> "$MARKS/installs"; node --test --test-reporter tap a.test.mjs';
    await on({}, run);
    assert.match(await on({ 'a.js': '' }, run), /^# skipped 1$/m);
    assert.deepEqual(await told(), [
      `Check "test" needs localhost:${database.port} on your base, so the sandbox now allows that.`,
    ]);
    assert.equal(installs(), 4);
  });

  it('includes a variable without which a Go test is skipped in silence', async function () {
    needs(this, 'go', '/usr/bin:/bin');
    const test = `package a\nimport ("os"; "testing")
      func TestIt(t *testing.T) { if os.Getenv("SHOP_TOKEN") == "" { t.Skip() }; if Sum != 2 { t.Fail() } }`;
    const files = { 'go.mod': 'module a\n', 'a_test.go': test, 'a.go': 'package a\nvar Sum = 2' };
    const { on } = await world.open({ files });
    process.env.SHOP_TOKEN = 'needed';
    assert.match(await on({}, 'go test ./...'), /^ok/);
    assert.match(await on({ 'a.go': 'package a\nvar Sum = 3' }, 'go test ./...'), /^RED[^]*FAIL/);
  });

  it('includes a host that it reaches, unless the config lists the hosts', async () => {
    const proxy = await serving('');
    proxy.server.on('connect', (_, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nfar'));
    });
    const files = { 'test.sh': get('http://files.test') };
    const { on, settings } = await world.open({ files });
    process.env.HTTPS_PROXY = proxy.url;
    assert.match(await on({ 'a.js': '' }, 'sh test.sh'), /^RED.*\n.*hosts: \["files.test"\]/);
    assert.equal(await on({}, 'sh test.sh'), 'far');
    assert.equal(await on({ 'a.js': '' }, 'sh test.sh'), 'far');

    settings.config.sandboxRules.network = ['listed.test'];
    for (const changes of [{}, { 'a.js': '' }])
      assert.match(await on(changes, 'sh test.sh'), /^RED/);
  });

  it("is learned from the user's own commit when the base holds merged work too", async () => {
    const { on, home } = await world.open({ files: { 'test.sh': 'cat ~/data' } });
    await plant(home.root, { data: 'data' });
    assert.equal(await on({ 'merged.js': '' }, 'sh test.sh', { purpose: 'base' }), 'data');
  });

  it('is never a login, nor what did not make it pass, and hides no flake', async () => {
    const { on, home, told } = await world.open({ files: { 'test.sh': '' } });
    await plant(home.root, { '.aws/credentials': 'secret', data: 'data' });
    assert.match(await on({}, 'cat ~/.aws/credentials'), /^RED.*\n.*To allow it/);
    assert.match(await on({}, 'cat ~/data; false'), /^RED/);
    const flaky = 'test -e "$MARKS/ran" || { touch "$MARKS/ran"; echo Connection refused; false; }';
    assert.match(await on({}, flaky), /^RED/);
    assert.deepEqual(await told(), []);
  });
});
