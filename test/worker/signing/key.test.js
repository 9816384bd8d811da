import assert from 'node:assert/strict';
import { chmod, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { keyFile, signingKey } from '#dist/worker/signing/key.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

const PRINT_KEY = `import { signingKey } from '#dist/worker/signing/key.js';
  try { console.log(signingKey().secret.export().toString('hex')); } catch (e) { console.log(e.message); }`;

const modes = () =>
  Promise.all([dirname(keyFile()), keyFile()].map(async (path) => (await stat(path)).mode & 0o777));

describe('the signing key', () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(() => home.remove());

  it('is one and the same for all who race to make it, and private', async () => {
    const keys = await Promise.all([1, 2, 3].map(() => home.node(PRINT_KEY).nextLine()));
    assert.deepEqual(new Set(keys), new Set([(await readFile(keyFile(), 'utf8')).trim()]));
    assert.deepEqual(await readdir(dirname(keyFile())), ['signing.key']);
    assert.deepEqual(await modes(), [0o700, 0o600]);
  });

  it('may be replaced by a careless copy, which is made private', async () => {
    signingKey();
    await writeFile(keyFile(), `\uFEFF${'AB'.repeat(32)}\r\n\r\n`);
    await Promise.all([chmod(keyFile(), 0o644), chmod(dirname(keyFile()), 0o755)]);
    assert.equal(signingKey().secret.export().toString('hex'), 'ab'.repeat(32));
    assert.deepEqual(await modes(), [0o700, 0o600]);
  });

  it('once damaged, is set aside and replaced by a new process, which a running one then follows', async () => {
    const key = signingKey();
    await writeFile(keyFile(), 'abc');
    assert.equal(signingKey(), key);
    const fresh = await home.node(PRINT_KEY).nextLine();
    assert.match(fresh, /^[\da-f]{64}$/);
    assert.equal(signingKey().secret.export().toString('hex'), fresh);
    const [, aside] = (await readdir(dirname(keyFile()))).sort();
    assert.equal(await readFile(`${dirname(keyFile())}/${aside}`, 'utf8'), 'abc');
  });
});
