import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './prepare.js';

const VERSION = '1.25.5';
const DEADLINE_MS = 5 * 60_000;

/** The Gitea that the tests run. Undefined if there is no way to get one: those tests then skip. */
export async function giteaBinary(cache = join(ROOT, '.cache')) {
  if (process.env.LIZA_TEST_GITEA_BIN) return process.env.LIZA_TEST_GITEA_BIN;
  const binary = join(cache, `gitea-${VERSION}`);
  if (existsSync(binary)) return binary;
  const { findConda, installFromConda } = await import('../dist/adapters/system/conda.js');
  const manager = await findConda();
  if (!manager) {
    console.error('To test against Gitea, install micromamba or set LIZA_TEST_GITEA_BIN.');
    return undefined;
  }
  const { withLock } = await import('../dist/adapters/system/process-lock.js');
  // Two installs into one folder can leave a damaged program, which every later run would use.
  await withLock(`${binary}-lock`, async () => {
    if (existsSync(binary)) return;
    console.error('Getting Gitea from conda-forge. This happens once.');
    const folder = `${binary}-draft`;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const wanted = { packages: ['--no-deps', `gitea=${VERSION}`], program: 'gitea' };
    renameSync(
      await installFromConda(manager, wanted, folder, AbortSignal.timeout(DEADLINE_MS)),
      binary,
    );
    rmSync(folder, { recursive: true, force: true });
  });
  return binary;
}
