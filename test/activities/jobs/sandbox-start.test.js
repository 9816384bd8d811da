import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { describeSandboxed, useSandbox } from '#support/sandbox.js';

describeSandboxed('a sandbox that fails to start', () => {
  const world = useSandbox();

  /** Bubblewrap, but for its first `times` starts. */
  const failing =
    (times, first = '') =>
    async (program) => {
      const path = world.home.path('bwrap');
      const script = `#!/bin/sh
echo >> "$0.starts"
[ $(wc -l < "$0.starts") -gt ${times} ] && exec ${program} "$@"
${first}
echo "bwrap: Can't create file /gone: Read-only file system" >&2; exit 1`;
      await writeFile(path, script, { mode: 0o755 });
      return path;
    };
  const starts = async () => (await readFile(world.home.path('bwrap.starts'))).length;

  it('is made anew, and the job then runs once', async () => {
    assert.equal(await world.ok('echo ran >> ran; cat ran', { wrap: failing(1) }), 'ran');
    assert.equal(await starts(), 2);
  });

  it('is named if it fails again', async () => {
    const { ending } = await world.run('true', { wrap: failing(9) });
    assert.match(ending.reason, /The sandbox failed \(bwrap: Can't create file/);
    assert.equal(await starts(), 2);
  });

  it('is not made anew once the job has printed, since that may have been paid for', async () => {
    const { output } = await world.run('true', { wrap: failing(1, 'echo cost') });
    assert.deepEqual([output, await starts()], ['cost', 1]);
  });
});
