import assert from 'node:assert/strict';
import { mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { readUserFile } from '#dist/adapters/system/user-file.js';

const TEXT = 'name: café 🙂\nnext: 1\n';

describe('readUserFile', () => {
  let folder, path;
  beforeEach(async () => {
    folder = await mkdtemp(join(tmpdir(), 'liza-'));
    path = join(folder, 'file.yaml');
  });
  afterEach(() => rm(folder, { recursive: true }));

  const read = (content, limit) => writeFile(path, content).then(() => readUserFile(path, limit));
  const refusal = (message) => ({ name: 'LizaError', message });

  for (const [form, content] of Object.entries({
    'UTF-8 with a BOM': `\uFEFF${TEXT}`,
    CRLF: TEXT.replaceAll('\n', '\r\n'),
    CR: TEXT.replaceAll('\n', '\r'),
    'UTF-16 LE': Buffer.from(`\uFEFF${TEXT}`, 'utf16le'),
    'UTF-16 BE': Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16(),
  })) {
    it(`reads ${form} like a clean file`, async () => assert.equal(await read(content), TEXT));
  }

  it('refuses UTF-16 without a BOM, and says how to save it', async () => {
    for (const bytes of [Buffer.from(TEXT, 'utf16le'), Buffer.from(TEXT, 'utf16le').swap16()])
      await assert.rejects(read(bytes), refusal(/Save it as plain UTF-8/));
  });

  it('tells a missing file from an empty one', async () => {
    assert.equal(await readUserFile(path), undefined);
    assert.equal(await read(''), '');
    assert.equal(await readUserFile(join(path, 'below')), undefined);
  });

  it('reads a pipe', async () => {
    await execa('mkfifo', [path]);
    const [text] = await Promise.all([readUserFile(path), writeFile(path, TEXT)]);
    assert.equal(text, TEXT);
  });

  it('refuses a folder', () => assert.rejects(readUserFile(folder), refusal(/is a folder/)));

  it('does not take a broken link for a missing file', async () => {
    await symlink('nowhere', path);
    await assert.rejects(readUserFile(path), refusal(/link that leads to no file/));
  });

  it('refuses binary data', () =>
    assert.rejects(read(Buffer.from('PK\x03\x04\0\0')), refusal(/binary data/)));

  it('names the line that is not UTF-8', () =>
    assert.rejects(read(Buffer.from('a\ncafé\n', 'latin1')), refusal(/:2: this is not UTF-8/)));

  it('reads up to the limit and no further', async () => {
    assert.equal(await read('12345', 5), '12345');
    await assert.rejects(read('123456', 5), refusal(/larger than 5 bytes/));
  });
});
