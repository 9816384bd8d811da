import assert from 'node:assert/strict';
import { createHash, generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { secretsGate } from '#dist/activities/gates/secrets.js';
import { Submission } from '#dist/activities/gates/submission.js';
import { Git } from '#dist/adapters/git/git.js';
import { githubToken, noise, privateKey } from '#support/made-up-secrets.js';
import { createRepository } from '#support/repository.js';

describe('the secrets gate', () => {
  const old = `${githubToken('old')}\n${privateKey('old')}\n`;
  let repo, base;
  beforeEach(async () => {
    const files = { 'old.txt': old, [`${githubToken('folder')}/a`]: '' };
    repo = await createRepository({ files });
    base = await repo.git('rev-parse', 'HEAD');
  });
  afterEach(() => repo.remove());

  async function judge(settings) {
    const gates = { pairs: {}, secretsAllowed: [], ...settings };
    const site = { project: repo, git: new Git(repo.root), settings: { config: { gates } } };
    const commit = await repo.git('rev-parse', 'HEAD');
    return secretsGate.judge(await Submission.of(site, { pair: { name: 'coding' } }, base, commit));
  }
  const subjects = async (settings) =>
    (await judge(settings)).findings.map(({ subject }) => subject).sort();

  it('names the file, line and kind of a secret that a later commit took out', async () => {
    const commit = await repo.commit({ 'a b.js': `// é\n\nconst token = '${githubToken()}';\n` });
    await repo.commit({ 'a b.js': null });
    assert.deepEqual((await judge()).findings, [
      {
        subject: 'a b.js',
        needs: 'rewrite',
        detail:
          `Line 3 (commit ${commit.slice(0, 8)}) holds a GitHub token. Take it out, and have the ` +
          'code read it from the environment. If it is a made-up test fixture, a person can ' +
          'allow its path with gates.secrets_allowed.',
      },
    ]);
    assert.deepEqual(await judge({ secrets: 'off' }), { findings: [], outcome: 'exempt' });
  });

  it('looks in messages, names, binary, UTF-16 and -diff files, and quotes nothing', async () => {
    const token = githubToken();
    const files = {
      '.gitattributes': '*.lock -diff\n',
      'a.lock': token,
      'b.bin': Buffer.from(`\0\xff\xe9${token}\0`, 'latin1'),
      'c.ps1': Buffer.from(`\ufeff${token}`, 'utf16le'),
      'd\n.pem': privateKey(),
      empty: '',
      [`e-${token}`]: 'Nothing',
    };
    await repo.commit(files, `Use ${token}`);
    const expected = ['a.lock', 'b.bin', 'c.ps1', 'commits', 'd\n.pem', 'e-[redacted]'];
    assert.deepEqual(await subjects(), expected);
    assert.ok(!JSON.stringify(await judge()).includes(noise(10)));
  });

  it('looks in merges and the branches that they bring', async () => {
    await repo.git('switch', '-c', 'side');
    await repo.commit({ side: githubToken(1) });
    await repo.commit({ side: null });
    await repo.git('switch', 'main');
    await repo.commit({ clean: 'Nothing' });
    await repo.git('merge', '--no-commit', '--no-ff', 'side');
    await repo.commit({ merged: githubToken(2) });
    await repo.commit({ merged: null });
    assert.deepEqual(await subjects(), ['merged', 'side']);
  });

  it('does not blame the doer for what the base holds, even when it moves', async () => {
    assert.deepEqual(await subjects(), []);
    await repo.commit({
      'old.txt': `More\n${old}`,
      'moved.json': JSON.stringify(old),
      [`${githubToken('folder')}/b`]: '',
    });
    assert.deepEqual(await subjects(), []);
    await repo.commit({ 'old.txt': `${old}${privateKey('new')}` });
    assert.deepEqual(await subjects(), ['old.txt']);
  });

  it('stops a key in a binary file, unless the base has that file', async () => {
    const der = () =>
      generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'der' });
    const known = der();
    base = await repo.commit({ 'old.der': known });
    await repo.commit({ 'old.der': null, 'moved.der': known, 'logo.png': der() });
    assert.deepEqual(await subjects(), ['logo.png']);
  });

  it('reads the file behind an LFS pointer', async () => {
    const oid = createHash('sha256').update(githubToken()).digest('hex');
    await repo.write({
      [`.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`]: githubToken(),
    });
    await repo.commit({
      'data.csv': `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 40\n`,
    });
    assert.deepEqual(await subjects(), ['data.csv']);
  });

  it("stops an agent CLI's login that has no shape, also once it is renewed", async () => {
    process.env.CODEX_HOME = join(repo.root, '.git/codex');
    try {
      for (const name of ['first', 'renewed']) {
        const login = { tokens: { refresh_token: noise(40, name), account_id: noise(40, 'id') } };
        await repo.write({ '.git/codex/auth.json': JSON.stringify(login) });
        await repo.commit({ [name]: `x = ${noise(40, name)}`, account: noise(40, 'id') });
        assert.ok((await subjects()).includes(name));
      }
      assert.deepEqual(await subjects(), ['first', 'renewed']);
    } finally {
      delete process.env.CODEX_HOME;
    }
  });

  it('skips allowed paths, but not a copy elsewhere', async () => {
    await repo.commit({ 'fixtures/.key': privateKey(), 'src/key': privateKey() });
    assert.deepEqual(await subjects({ secretsAllowed: ['fixtures/**'] }), ['src/key']);
  });

  it("counts the user's own values if they cannot be there by chance", async () => {
    await repo.write({ '.env': `ACME_KEY=${noise(24)}\nDB_PASSWORD=summer2024\n` });
    await repo.commit({ 'a.js': noise(24), 'b.js': 'summer2024' });
    const { findings } = await judge();
    assert.equal(findings.length, 1);
    assert.match(findings[0].detail, /holds the value of ACME_KEY\./);
  });
});
