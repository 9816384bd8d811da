import assert from 'node:assert/strict';
import { z } from 'zod';
import { Client } from '#dist/adapters/http/client.js';
import { Front, reply, TOKEN } from '#support/services/front.js';
import { assertFails } from '#support/services/suite.js';

describe('the HTTP client', () => {
  const servers = [];
  async function serve(answer) {
    const server = await Object.assign(new Front(), { answer }).listen();
    servers.push(server);
    return server;
  }
  const clientOf = ({ url }) =>
    new Client({
      name: 'Hub',
      base: `${url}/api`,
      headers: { 'x-key': TOKEN },
      loginHint: 'Log in',
    });
  const keysAt = ({ calls }) => calls.map(({ headers }) => headers['x-key']);
  afterEach(() => servers.splice(0).forEach((server) => server.close()));

  it('follows a redirect, and gives the token to its own server alone', async () => {
    const other = await serve(({ path }) =>
      path === '/first' ? reply(302, '', { location: '/log' }) : reply(200, 'The log'),
    );
    const own = await serve(({ path }) =>
      reply(302, '', { location: path === '/api/old' ? '/api/new' : `${other.url}/first` }),
    );
    assert.equal((await clientOf(own).send('GET', '/old')).body, 'The log');
    assert.deepEqual(keysAt(own), [TOKEN, TOKEN]);
    assert.deepEqual(keysAt(other), [undefined, undefined]);
  });

  it('follows no redirect of a write, and none without end', async () => {
    const own = await serve(() => reply(307, '', { location: '/api/moved' }));
    await assert.rejects(clientOf(own).send('POST', '/a', { body: {} }), /307.*\/api\/moved/);
    assert.equal(own.calls.length, 1);
    await assertFails(clientOf(own).send('GET', '/a'), 'refused');
  });

  it('asks its own server for the next page, whatever host the link names', async () => {
    const other = await serve(() => reply(200, [9]));
    const link = `<${other.url}/api/items?page=2>; rel="next"`;
    const own = await serve(({ query }) =>
      query.page ? reply(200, [2]) : reply(200, [1], { link }),
    );
    assert.deepEqual(await clientOf(own).list(z.number(), '/items'), [1, 2]);
    assert.deepEqual(other.calls, []);
  });

  it('never repeats a write that may have been carried out', async () => {
    const own = await serve(() => reply(200, {}));
    for (const method of ['POST', 'PUT', 'PATCH', 'DELETE'])
      for (const fault of ['lost', 'error']) {
        own.fail(fault);
        await assertFails(clientOf(own).send(method, '/a', { body: {} }), 'passing');
        assert.equal(own.calls.splice(0).length, 1, `${method} ${fault}`);
      }
  });

  it('tries a read once more, also one that is sent by POST', async () => {
    const own = await serve(() => reply(200, { found: 1 }));
    own.fail('error');
    const { body } = await clientOf(own).send('POST', '/search', { body: {}, isRead: true });
    assert.deepEqual([body, own.calls.splice(0).length], [{ found: 1 }, 2]);
    own.fail('error', { times: Infinity });
    await assertFails(clientOf(own).send('GET', '/a'), 'passing');
    assert.equal(own.calls.length, 2);
  });

  it('refuses pages that go round, or go on without end', async () => {
    const own = await serve(() =>
      reply(200, [1], { link: `<${own.url}/api/a?page=2>; rel="next"` }),
    );
    await assert.rejects(clientOf(own).list(z.number(), '/a'), /Hub gives pages without end/);
    assert.equal(own.calls.length, 2);
    let pages = 0;
    const endless = clientOf(own).all(async () => ({ items: [1], next: String((pages += 1)) }));
    await assert.rejects(endless, /over 500/);
    assert.equal(pages, 501);
  });
});
