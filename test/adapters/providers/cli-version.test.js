import assert from 'node:assert/strict';
import { mkdtemp, rm, symlink, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installedVersion } from '#dist/adapters/providers/cli-version.js';
import { writeText } from '#dist/adapters/system/files.js';

describe("a CLI's version", () => {
  let root;
  beforeEach(async () => (root = await mkdtemp(join(tmpdir(), 'liza-'))));
  afterEach(() => rm(root, { recursive: true }));

  async function versionOf(path, name, provider) {
    await writeText(join(root, path), '#!/bin/sh\nexit 1\n', 0o755);
    await utimes(join(root, path), 0, 0);
    await symlink(join(root, path), join(root, name));
    return installedVersion({ executable: join(root, name), ...provider }, root);
  }

  it("is its npm package's", async () => {
    const folder = 'node/v20.1.0/lib/node_modules/@openai/codex';
    await writeText(join(root, folder, 'package.json'), '{"version":"0.5.1"}');
    assert.equal(await versionOf(`${folder}/bin/codex.js`, 'codex'), '0.5.1');
  });

  for (const [path, name, version] of [
    ['.local/share/claude/versions/2.1.3', 'claude', '2.1.3'],
    ['homebrew/Caskroom/codex/0.5.1/codex', 'codex', '0.5.1'],
    ['.pyenv/versions/3.12.1/bin/aider', 'aider', 'the build of 1970-01-01T00:00Z'],
  ]) {
    it(`is ${version} for ${path}`, async () => assert.equal(await versionOf(path, name), version));
  }

  it('is unknown in the middle of an update', async () => {
    await writeText(join(root, 'node_modules/codex/package.json'), '{"vers');
    assert.equal(await versionOf('node_modules/codex/cli.js', 'codex'), undefined);
  });

  it("is unknown for a provider of one's own", async () => {
    assert.equal(await versionOf('bin/sh', 'sh', { isCustom: true }), undefined);
  });
});
