import assert from 'node:assert/strict';
import { mkdir } from 'node:fs/promises';
import * as files from '#dist/adapters/system/files.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

describe('files', () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(() => home.remove());

  it('reads what is missing as nothing, but reports any other fault', async () => {
    await files.writeText(home.path('file'), 'text');
    assert.equal(await files.readText(home.path('absent')), undefined);
    assert.equal(await files.readJson(home.path('file', 'below')), undefined);
    assert.deepEqual(await files.listFolder(home.path('absent')), []);
    await assert.rejects(files.readText(home.root), { code: 'EISDIR' });
  });

  it('shows a reader only whole versions of a file that is being rewritten', async () => {
    const path = home.path('new', 'folder', 'file');
    const versions = ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(1_000_000));
    await files.writeText(path, versions[0]);
    let isWriting = true;
    const writing = Promise.all(versions.map((text) => files.writeText(path, text)));
    writing.finally(() => (isWriting = false));
    do assert.ok(versions.includes(await files.readText(path)));
    while (isWriting);
    assert.deepEqual(await files.listFolder(home.path('new', 'folder')), ['file']);
  });

  it('leaves no draft behind when a write fails', async () => {
    await mkdir(home.path('folder'));
    await assert.rejects(files.writeJson(home.path('folder'), {}), { code: 'EISDIR' });
    assert.deepEqual(await files.listFolder(home.root), ['folder']);
  });

  it('lets exactly one racer create a file, and keeps what that one wrote', async () => {
    const path = home.path('claim');
    const won = await Promise.all([0, 1, 2, 3, 4].map((racer) => files.createJson(path, racer)));
    assert.equal(won.filter(Boolean).length, 1);
    assert.equal(await files.readJson(path), won.indexOf(true));
  });
});
