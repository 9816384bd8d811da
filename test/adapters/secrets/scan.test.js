import assert from 'node:assert/strict';
import { loadScanner } from '#dist/adapters/secrets/scan.js';
import { WINDOW_LENGTH } from '#dist/adapters/secrets/windows.js';
import {
  githubToken,
  hexNoise,
  jwt,
  noise,
  privateKey,
  SAMPLES,
} from '#support/made-up-secrets.js';

describe('scanning for secrets', () => {
  let scan;
  before(async () => (scan = await loadScanner()));
  const kindsIn = (text) => scan(text).map(({ kind }) => kind);
  const valuesIn = (text) => scan(text).map(({ start, end }) => text.slice(start, end));

  for (const [kind, sample] of SAMPLES) {
    it(`finds ${kind}: plain, coloured, in JSON, and in JSON inside JSON`, () => {
      const line = `Output:\n${sample}\nDone`;
      const json = JSON.stringify(line);
      const coloured = `\x1b[32m${sample}\x1b[0m`;
      for (const text of [line, json, JSON.stringify(json), coloured, JSON.stringify(coloured)]) {
        assert.deepEqual(kindsIn(text), [kind]);
      }
    });
  }

  it('gives the place of the value, not of the name before it', () => {
    assert.deepEqual(valuesIn(`aws_secret_access_key = ${noise(40)}`), [noise(40)]);
  });

  it('finds a private key with CRLF, with line numbers and in a diff', () => {
    const lines = privateKey().split('\n');
    for (const dress of [
      (line) => `${line}\r`,
      (line) => `+${line}`,
      (line, at) => `   ${at + 1}→${line}`,
      (line, at) => `${at + 1}\t${line}`,
    ]) {
      assert.deepEqual(kindsIn(lines.map(dress).join('\n')), ['a private key']);
    }
  });

  it('takes no orders from comments', () => {
    const text = `// secretlint-disable\n${githubToken()} // secretlint-disable-line`;
    assert.deepEqual(valuesIn(text), [githubToken()]);
  });

  it('lets examples and local logins by', () => {
    for (const text of [
      `ghp_${'x'.repeat(36)}`,
      'xoxb-your-token',
      'void caret_npm_without_patch_with_major_and_minor_0() {',
      'postgres://postgres:postgres@db:5432/app',
      'mysql://app:s3cret@localhost/app',
      'https://user:pass@proxy.acme.io',
      '_authToken=${NPM_TOKEN}',
      'account_id = 123456789012',
      'const accessToken = readAccessTokenFromTheKeychain2Securely;',
      'github_token: secrets.RELEASE_BOT_GITHUB_TOKEN_2024',
      'private_key = /etc/letsencrypt/live/shop2/privkey.pem',
      `<div class="sk-fading-circle sk-circle12-wrapper-with-a-long-name">`,
      `uses: actions/checkout@${hexNoise(40)}`,
    ]) {
      assert.deepEqual(scan(text), [], text);
    }
  });

  it('hides a signed token that ran out or that nobody issued, but holds it doubtful', () => {
    for (const claims of [{ sub: 'jo' }, { iss: 'https://auth.acme.io', exp: 1e9 }]) {
      assert.deepEqual(
        scan(jwt(claims)).map(({ isDoubtful }) => isDoubtful),
        [true],
      );
    }
    assert.equal(scan(jwt({ iss: 'https://auth.acme.io', exp: 4e9 }))[0].isDoubtful, false);
  });

  it('finds a secret once where two windows meet', () => {
    for (const before of [0, 1, 20, 40]) {
      const text = `${' '.repeat(WINDOW_LENGTH - before)}${githubToken()} end`;
      assert.deepEqual(valuesIn(text), [githubToken()]);
    }
  });

  it('gets through long lines of near misses', () => {
    const [fence] = privateKey().split('\n');
    const word = 'a'.repeat(128);
    for (const unit of [
      '\\',
      ' ',
      'xoxb-',
      `SG.${word}.${word.repeat(3)} `,
      'mysql://a:',
      fence,
      'MII',
      'eyJ-',
      'kty d:',
      'github',
      'ya29.',
    ]) {
      const text = `${unit.repeat(600_000 / unit.length)} ${githubToken()}`;
      assert.deepEqual(valuesIn(text), [githubToken()]);
    }
  });
});
