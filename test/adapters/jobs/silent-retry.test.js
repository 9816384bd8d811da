import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRetrying } from '#dist/programs/runner/silent-retry.js';

describe('a silent job', () => {
  it('is taken to be retrying only if the notice is the last that it printed', () => {
    const folder = mkdtempSync(join(tmpdir(), 'liza-'));
    const after = (stderr, stdoutTime) => {
      for (const [name, text, time] of [
        ['stderr', stderr, 2],
        ['stdout', 'Waiting\n', stdoutTime],
      ]) {
        writeFileSync(join(folder, name), text);
        utimesSync(join(folder, name), time, time);
      }
      return isRetrying(folder, 'Waiting');
    };
    try {
      assert.equal(isRetrying(folder, 'Waiting'), false);
      assert.equal(after(`${'noise\n'.repeat(9000)}Waiting 9s\n`, 1), true);
      assert.equal(after('Waiting 9s\n', 3), false);
      assert.equal(after('Waiting 9s\nGone on\n', 1), false);
      assert.equal(after('', 1), false);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});
