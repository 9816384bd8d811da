import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { chooseIsolation } from '#dist/adapters/sandbox/isolation.js';
import { findExecutable } from '#dist/adapters/system/executables.js';
import { describeSandboxed } from '#support/sandbox.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

describeSandboxed('a machine with no bubblewrap', () => {
  let home, unpack;
  beforeEach(async () => {
    const real = await findExecutable('bwrap');
    home = await enterThrowawayHome();
    process.env.PATH = home.path('bin');
    unpack = (to) => `PATH=/usr/bin:/bin; echo >> "$HOME/calls"; mkdir -p ${to}; cp ${real} ${to}`;
  });
  afterEach(() => home.remove());
  const choose = () => chooseIsolation({ sandbox: 'auto' });

  it('gets it from conda-forge, once', async () => {
    await home.shellScript('micromamba', unpack('"$5/bin"'));
    for (const { program } of await Promise.all([choose(), choose()]))
      assert.ok(program.startsWith(home.path('liza')), program);
    assert.equal(readFileSync(home.path('calls'), 'utf8'), '\n');
  });

  it("gets it from the system's packages if that fails", async () => {
    await home.shellScript('micromamba', 'exit 1');
    await home.shellScript('apt-get', ': > bubblewrap.deb');
    await home.shellScript('dpkg-deb', unpack('"$3/usr/bin"'));
    assert.ok((await choose()).program.startsWith(home.path('liza')));
  });

  it('otherwise refuses, with the line that installs it', async () => {
    await assert.rejects(choose(), /sudo apt install bubblewrap/);
    assert.equal(await chooseIsolation({ sandbox: 'off' }), undefined);
  });
});
