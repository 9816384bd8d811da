import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ShellPool } from '#dist/adapters/system/shell-pool.js';

describe('a pool of shells', () => {
  const pool = new ShellPool({ PATH: '/usr/bin:/bin' });
  const sh = (script, ...args) => pool.capture(['sh', '-c', script, 'sh', ...args], {}, 60_000);
  // An idle shell would keep the test's process alive.
  after(() => pool.idle.forEach((shell) => shell.stdin.end()));

  it('keeps arguments and variables as text, and each call to itself', async () => {
    const hostile = `a'b "c" $(exit 9) \`x\` \\ ; * ~ é\n`;
    const words = ['sh', '-c', 'printf %s "$1$V"; printf no >&2; exit 3', 'sh', hostile];
    assert.deepEqual(await pool.capture(words, { V: hostile }, 60_000), {
      exitCode: 3,
      stdout: hostile + hostile,
      stderr: 'no',
      timedOut: false,
    });
    assert.equal((await sh('cat; printf "[$V]"')).stdout, '[]');
  });

  it('passes input on as it is, with its NULs and backslashes', async () => {
    for (const input of ['-n', `a\x0012\0\\c \\0101 %s 'b' $(exit 9) é\r\n\n`]) {
      assert.equal((await pool.capture(['cat'], {}, 60_000, input)).stdout, input);
    }
  });

  it('keeps every byte of an output that is no text', async () => {
    const { stdout } = await pool.capture(['printf', '\\377\\0\\351'], {}, 60_000, '', 'latin1');
    assert.equal(stdout, '\xff\0\xe9');
  });

  it('gives long outputs whole to calls that run side by side', async () => {
    const sizes = [0, 1, 65_500, 65_536, 3_000_000, 7];
    const results = await Promise.all(sizes.map((size) => sh('head -c $1 /dev/zero', `${size}`)));
    assert.deepEqual(
      results.map(({ stdout }) => stdout.length),
      sizes,
    );
  });

  it("gives git's own high statuses with its complaint, and not as a kill", async () => {
    const folder = await mkdtemp(join(tmpdir(), 'liza-pool-'));
    try {
      await writeFile(join(folder, 'config.lock'), '');
      const git = (...args) => pool.capture(['git', '-C', folder, ...args], {}, 60_000);
      const locked = await git('config', '--file', 'config', 'a.b', 'c');
      assert.equal(locked.exitCode, 255);
      assert.match(locked.stderr, /could not lock config file/);
      assert.equal((await git('config', '--no-such-flag')).exitCode, 129);
      assert.equal((await sh('exit 254')).exitCode, 254);
    } finally {
      await rm(folder, { recursive: true });
    }
  });

  it('tells a deadline, a kill and a missing program apart, and goes on after each', async () => {
    assert.ok((await pool.capture(['sleep', '600'], {}, 50)).timedOut);
    for (const victim of ['$$', '$PPID'])
      assert.equal((await sh(`kill -9 ${victim}`)).exitCode, undefined);
    await assert.rejects(pool.capture(['no-such-program'], {}, 60_000), { code: 'ENOENT' });
    assert.equal((await sh('echo on')).stdout, 'on\n');
  });
});
