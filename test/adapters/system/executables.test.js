import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findExecutable } from '#dist/adapters/system/executables.js';

describe('findExecutable', () => {
  it('finds a program by its name or its path', async () => {
    assert.equal(basename(await findExecutable('git')), 'git');
    assert.equal(await findExecutable(process.execPath), process.execPath);
  });

  it('finds neither a missing program nor a file that cannot be run', async () => {
    assert.equal(await findExecutable('liza-has-no-such-program'), undefined);
    assert.equal(await findExecutable(fileURLToPath(import.meta.url)), undefined);
  });
});
