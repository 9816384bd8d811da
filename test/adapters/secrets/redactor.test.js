import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { redactorFor } from '#dist/adapters/secrets/redactor.js';
import { githubToken, noise, privateKey, SAMPLES } from '#support/made-up-secrets.js';
import { createRepository } from '#support/repository.js';

describe('the redactor', () => {
  let original, repo;
  beforeEach(async () => {
    original = { ...process.env };
    repo = await createRepository({ files: { '.env.example': `API_KEY=${noise(20, 'shown')}\n` } });
  });
  afterEach(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, original);
    return repo.remove();
  });
  const redact = async (text) => (await redactorFor(repo.root)).redact(text);

  it('hides the values of variables with secret names', async () => {
    const secrets = {
      ACME_API_KEY: noise(24, 1),
      PGPASSWORD: 'hunter2hunter2',
      db_pass: 'correct-horse-battery-staple',
      SIGNING_SECRET: `/${noise(39, 2)}`,
    };
    Object.assign(process.env, secrets, {
      CACHE_URL: `redis://:${noise(12, 3)}@cache`,
      CLOUD_CREDENTIALS: JSON.stringify({ type: 'service', client_secret: noise(12, 4) }),
    });
    for (const value of [...Object.values(secrets), noise(12, 3), noise(12, 4)]) {
      assert.equal(await redact(`a${value}b, ${value}`), 'a[redacted]b, [redacted]');
    }
  });

  it('leaves alone paths, switches, numbers, words and other names', async () => {
    const harmless = {
      A_KEY: 'dummy',
      B_KEY: 'your-api-key-goes-here',
      C_KEY: 'test-key-123',
      DB_PASSWORD: 'postgres',
      USE_TOKEN: 'true',
      MAX_TOKENS: '100000000',
      APP_CREDENTIALS: '/etc/app/key-2.json',
      TOKEN_URL: 'https://login.acme.io/v2/token',
      SSH_AUTH_SOCK: 'agent.4711.sock',
      GIT_AUTHOR_NAME: 'R2 D2 the 3rd',
      KEYBOARD: 'pc105-intl',
    };
    Object.assign(process.env, harmless);
    const text = Object.values(harmless).join(' ');
    assert.equal(await redact(text), text);
  });

  it('reads untracked env files as people save them, and never a pipe', async () => {
    const values = [1, 2, 3, 4, 5].map((seed) => noise(14, seed));
    execFileSync('mkfifo', [join(repo.root, '.env.pipe')]);
    await repo.write({
      '.env': `\ufeffA_KEY=${values[0]} # live\r\n\r\nexport B_TOKEN = "${values[1]}"\r\n`,
      '.env.local': Buffer.from(`\ufeffC_SECRET='${values[2]}'\n`, 'utf16le'),
      'old.env': Buffer.from(`# caf\xe9\nD_KEY=${values[3]}`, 'latin1'),
      '.envrc': `E_KEY="one1\n${values[4]}"\n`,
    });
    for (const value of values.with(4, `one1\n${values[4]}`)) {
      assert.equal(await redact(value), '[redacted]');
    }
    assert.equal(await redact(noise(20, 'shown')), noise(20, 'shown'));
  });

  it('is kept until an env file changes, and remembers a replaced value', async () => {
    await repo.write({ '.env': `A_KEY=${noise(20, 1)}` });
    assert.equal(await redactorFor(repo.root), await redactorFor(repo.root));
    await repo.write({ '.env': `A_KEY=${noise(21, 2)}` });
    assert.equal(await redact(`${noise(20, 1)} ${noise(21, 2)}`), '[redacted] [redacted]');
  });

  it('hides overlapping secrets as one', async () => {
    process.env.GH_TOKEN = githubToken();
    assert.equal(await redact(`${githubToken()}\n${privateKey()}.`), '[redacted]\n[redacted].');
  });

  it('hides a secret that was streamed in pieces', async () => {
    const line = (content) =>
      JSON.stringify({
        type: 'message',
        timestamp: 'now',
        role: 'assistant',
        content,
        delta: true,
      });
    const [head, middle, tail] = githubToken().match(/.{1,15}/g);
    assert.equal(
      await redact(['It is ', head, middle, `${tail}.`].map(line).join('\n')),
      ['It is ', '[redacted]', '[redacted]', '[redacted].'].map(line).join('\n'),
    );
  });

  it('keeps JSON valid, and no secret in it', async () => {
    const awkward = [`n${noise(12)}`, `${noise(12)}x\\`, `"é\\${noise(12)}<\t>`];
    awkward.forEach((value, at) => (process.env[`KEY_${at}`] = value));
    const redactor = await redactorFor(repo.root);
    const secret = fc.constantFrom(...awkward, ...SAMPLES.map(([, sample]) => sample));
    const edge = fc.constantFrom(' ', '\n', '"', '\\"', '\t', '\x01', '\x1b[1m');
    const text = fc.tuple(fc.string(), edge, secret, edge, fc.string()).map((all) => all.join(''));
    fc.assert(
      fc.property(fc.array(text, { maxLength: 3 }), (texts) => {
        const json = JSON.stringify({ texts, inner: JSON.stringify(texts) });
        const redacted = redactor.redact(json);
        assert.equal(JSON.parse(redacted).texts.length, texts.length);
        assert.ok(!redacted.includes(noise(12)));
      }),
      { seed: 1, numRuns: 500 },
    );
    for (const lookalike of [`\n${noise(12)}`, `${noise(12)}x"`]) {
      assert.equal(JSON.parse(redactor.redact(JSON.stringify(lookalike))), '[redacted]');
    }
  });
});
