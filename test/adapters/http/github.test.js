import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { apiOf, connectGitHub } from '#dist/adapters/http/github.js';
import { Front, reply, TOKEN } from '#support/services/front.js';

describe('logging in to GitHub', () => {
  let folder, server, env;
  const standIn = (script) =>
    writeFile(join(folder, 'gh'), `#!/bin/sh\necho "$@" > "$HOME/asked"\n${script}\n`, {
      mode: 0o755,
    });
  beforeEach(async () => {
    folder = await mkdtemp(join(tmpdir(), 'liza-gh-'));
    env = { PATH: folder, HOME: folder };
    server = await Object.assign(new Front(), { answer: () => reply(200, {}) }).listen();
  });
  afterEach(() => {
    server.close();
    return rm(folder, { recursive: true });
  });

  it("uses gh's token for that host", async () => {
    await standIn(`echo ${TOKEN}`);
    await (await connectGitHub(env, server.url)).client.send('GET', '/user');
    const [{ path, headers }] = server.calls;
    assert.deepEqual([path, headers.authorization], ['/api/v3/user', `Bearer ${TOKEN}`]);
    assert.equal(
      await readFile(join(folder, 'asked'), 'utf8'),
      `auth token --hostname ${new URL(server.url).host}\n`,
    );
  });

  it('leaves gh alone when a variable holds a token', async () => {
    await standIn('echo from-gh');
    for (const name of ['GITHUB_TOKEN', 'GH_TOKEN'])
      assert.equal((await connectGitHub({ ...env, [name]: TOKEN }, server.url)).token, TOKEN);
    assert.equal(existsSync(join(folder, 'asked')), false);
  });

  it('names both ways to log in when gh is missing or logged out', async () => {
    const message = /GITHUB_TOKEN, which GitHub without a gh login needs, is not set/;
    await assert.rejects(connectGitHub(env, server.url), { fault: 'login', message });
    await standIn('echo no token found; exit 1');
    await assert.rejects(connectGitHub(env, server.url), { fault: 'login', message });
  });
});

describe("GitHub's API", () => {
  it('is at a host of its own in the cloud, and under a path elsewhere', () => {
    assert.deepEqual(
      ['https://github.com', 'https://acme.ghe.com', 'https://git.example.com'].map(apiOf),
      ['https://api.github.com', 'https://api.acme.ghe.com', 'https://git.example.com/api/v3'],
    );
  });
});
