import assert from 'node:assert/strict';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { resolveForge } from '#dist/adapters/forges/remote.js';
import { needs } from '#support/needs.js';

describe('a remote that names an alias of ssh', () =>
  it('has the forge that the alias stands for', async function () {
    needs(this, 'ssh');
    const { HOME } = process.env;
    const home = (process.env.HOME = await mkdtemp(join(tmpdir(), 'liza-')));
    try {
      await mkdir(join(home, '.ssh'));
      await writeFile(join(home, '.ssh/config'), 'Host github.com-work\n  HostName github.com\n');
      const git = { lookUp: async () => 'git@github.com-work:acme/app.git' };
      const forge = await resolveForge(git, {});
      assert.deepEqual(forge, { kind: 'github', repo: 'acme/app', remote: 'origin' });
    } finally {
      process.env.HOME = HOME;
      await rm(home, { recursive: true });
    }
  }));
