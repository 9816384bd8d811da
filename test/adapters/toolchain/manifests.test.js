import assert from 'node:assert/strict';
import { isDependencyFolder, isManifest } from '#dist/adapters/toolchain/manifests.js';

describe('manifests', () => {
  it('knows the files that call for set-up again, at any depth', () => {
    const manifests = [
      'package.json',
      'a/uv.lock',
      'a/go.sum',
      'requirements/dev.txt',
      'dev-requirements.txt',
    ];
    const others = ['src/package.js', 'my-package.json', 'go.mod/a.go', 'notes.txt'];
    assert.deepEqual([...manifests, ...others].filter(isManifest), manifests);
  });

  it('never takes a folder that can hold source for a dependency folder', () => {
    const filled = ['node_modules', 'a/node_modules/b.js', 'api/.venv/'];
    const others = ['src/target/x86.rs', 'vendor/a.go', 'lib/venv/a.py', 'node_modules.md'];
    assert.deepEqual([...filled, ...others].filter(isDependencyFolder), filled);
  });
});
