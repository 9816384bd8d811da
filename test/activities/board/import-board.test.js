import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readExport } from '#dist/activities/board/import-board.js';

describe('reading an export', () => {
  let folder;
  before(async () => (folder = await mkdtemp(join(tmpdir(), 'liza-'))));
  after(() => rm(folder, { recursive: true }));
  const read = async (text) => {
    await writeFile(join(folder, 'state.yaml'), text);
    return readExport(join(folder, 'state.yaml'));
  };

  it('takes a BOM, CRLF and keywords in any letter case', async () => {
    const text = '\uFEFFtasks:\r\n  - { id: a, description: A, status: merged, type: Coding }\r\n';
    const [{ status, type }] = await read(text);
    assert.deepEqual([status, type], ['MERGED', 'coding']);
  });

  it('refuses a newer format, and names a task that lacks a field', async () => {
    await assert.rejects(read('version: 2\n'), /format 2\. Upgrade Liza/);
    await assert.rejects(read('tasks: [{ id: a, status: MERGED }]'), /task 1: description/);
  });
});
