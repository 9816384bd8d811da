import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isBinaryKey } from '#dist/adapters/secrets/key-files.js';
import { redactorFor } from '#dist/adapters/secrets/redactor.js';
import { noise } from '#support/made-up-secrets.js';
import { needs } from '#support/needs.js';

describe('private keys', () => {
  const locked = { cipher: 'aes-256-cbc', passphrase: 'open sesame' };
  const rsa = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const ed = generateKeyPairSync('ed25519');
  const exported = (format) =>
    [
      [rsa, { type: 'pkcs1' }],
      [rsa, { type: 'pkcs8' }],
      [ec, { type: 'sec1' }],
      [ec, { type: 'pkcs8', ...locked }],
      [ed, { type: 'pkcs8' }],
    ].map(([pair, how]) => pair.privateKey.export({ ...how, format }));
  const fence = (word, what) => `-----${word} ${what.join(' ')}-----`;

  let folder, redactor;
  const made = (command, file) => {
    execSync(command, { cwd: folder, stdio: 'pipe' });
    return readFileSync(join(folder, file));
  };
  const certificate = () =>
    made('openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=a', 'cert');
  before(async () => {
    folder = mkdtempSync(join(tmpdir(), 'liza-keys-'));
    redactor = await redactorFor(folder);
  });
  after(() => rmSync(folder, { recursive: true }));

  function assertHidden(text, secrets) {
    assert.ok(
      redactor.find(text).some(({ kind, isDoubtful }) => kind === 'a private key' && !isDoubtful),
      text,
    );
    const shown = redactor.redact(text);
    for (const secret of secrets) assert.ok(!shown.includes(secret), `${secret} in ${shown}`);
    return shown;
  }

  it('are found in every armour, however a program or a transcript holds them', function () {
    needs(this, 'ssh-keygen');
    const pgp = ['PGP', 'PRIVATE', 'KEY', 'BLOCK'];
    const body = noise(640).match(/.{64}/g).join('\n');
    const keys = [
      ...exported('pem'),
      ec.privateKey.export({ type: 'sec1', format: 'pem', ...locked }),
      made("ssh-keygen -q -t ed25519 -N '' -f id", 'id').toString(),
      `${fence('BEGIN', pgp)}\nComment: Made up\n\n${body}\n=AbCd\n${fence('END', pgp)}\n`,
      `PuTTY-User-Key-File-3: ssh-ed25519\n${['Private', 'Lines'].join('-')}: 1\n${noise(48)}\n`,
    ];
    for (const key of keys) {
      const lines = key.trimEnd().split('\n');
      const secrets = lines.filter((line) => /^[\w+/=]{40,}$/.test(line));
      for (const text of [
        key,
        lines.join(' '),
        lines.map((line) => `    # ${line}\r\n`).join(''),
        lines.map((line) => `"${line}\\n"`).join(' +\n    '),
      ]) {
        assertHidden(text, secrets);
      }
      const json = JSON.stringify({ private_key: key });
      for (const text of [
        json,
        JSON.stringify(json),
        json.replaceAll('/', '\\/'),
        JSON.stringify(lines),
      ]) {
        JSON.parse(assertHidden(text, secrets));
      }
    }
  });

  it('are found as JSON Web Keys', () => {
    for (const { privateKey } of [rsa, ec, ed]) {
      const key = privateKey.export({ format: 'jwk' });
      const secrets = [key.d, key.p, key.qi].filter(Boolean);
      for (const indent of [0, 2])
        JSON.parse(assertHidden(JSON.stringify(key, null, indent), secrets));
    }
  });

  it('are found in base64, as a Kubernetes secret holds them', () => {
    const account = JSON.stringify({ type: 'service_account', private_key: exported('pem')[0] });
    for (const key of [...exported('pem'), ...exported('der'), account]) {
      const base64 = Buffer.from(key).toString('base64');
      const lines = base64.match(/.{1,76}/g);
      assertHidden(`data:\n  tls.key: ${base64}\nkind: Secret\n`, [lines[0]]);
      assertHidden(`key: |\n  ${lines.join('\n  ')}\n`, [lines[0]]);
    }
  });

  it('are found in DER and PKCS#12 files', function () {
    needs(this, 'openssl');
    certificate();
    const store = made('openssl pkcs12 -export -in cert -inkey key -passout pass:a -out p', 'p');
    const dsa = made('openssl dsaparam -genkey -noout 1024 | openssl dsa -outform der -out d', 'd');
    for (const bytes of [...exported('der'), store, dsa]) assert.ok(isBinaryKey(bytes));
  });

  it('are not seen in certificates, public keys, parsers or manuals', function () {
    needs(this, 'openssl');
    const [opening, first] = exported('pem')[1].split('\n');
    const closing = fence('END', ['PRIVATE', 'KEY']);
    for (const text of [
      `${opening}\n...\n${closing}\n${certificate()}`,
      `${opening}\n${first}...\n${closing}`,
      `if (text.startsWith('${opening}')) return parsePrivateKeyFromPemEncodedText(text);`,
      rsa.publicKey.export({ type: 'spki', format: 'pem' }),
      JSON.stringify(ec.publicKey.export({ format: 'jwk' })),
    ]) {
      assert.deepEqual(redactor.find(text), [], text);
    }
    for (const bytes of [
      made('openssl x509 -in cert -outform der -out der', 'der'),
      made('openssl pkcs12 -export -nokeys -in cert -passout pass:a -out trust', 'trust'),
      rsa.publicKey.export({ type: 'pkcs1', format: 'der' }),
    ]) {
      assert.ok(!isBinaryKey(bytes));
    }
  });
});
