import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { identify } from '#dist/adapters/system/process-identity.js';
import { eventually, scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';

// It stands in for the system's program: it notes its arguments, and runs the last as its command.
const INHIBITOR =
  '#!/bin/sh\n. "$SAY"\nmark "asked $1"; mark inhibitor\nfor last; do :; done\nexec "$last"\n';

describe('idle sleep', () => {
  it('is held off while work is pending, and no longer', () =>
    scenario({ doer: `mark working; wait_for go; ${WRITE_AND_SUBMIT}` }, async (world) => {
      const { bin, ok, mark, marked, isMarked } = world;
      for (const name of ['systemd-inhibit', 'caffeinate']) {
        await writeFile(join(bin, name), INHIBITOR, { mode: 0o755 });
      }
      const run = ok('run', 'A');
      await marked('working');
      const pid = await eventually('an inhibitor', async () => {
        const latest = await marked('inhibitor');
        return identify(latest) && latest;
      });
      assert.ok(isMarked('asked --what=idle') || isMarked('asked -i'));
      await mark('go');
      await run;
      await eventually('the inhibitor to end', () => !identify(pid));
    }));
});
