import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { messageOf } from '../../domain/engine/errors.js';
import { headline } from '../../domain/engine/text.js';
import { findConda, installFromConda } from '../system/conda.js';
import { findExecutable } from '../system/executables.js';
import { lizaHome } from '../system/places.js';
import { withLock } from '../system/process-lock.js';

/** Puts the program somewhere under `folder`, as `bin/bwrap` of a prefix, and answers where. */
type Installer = (folder: string, deadline: AbortSignal) => Promise<string>;

const INSTALL_DEADLINE_MS = 5 * 60_000;

const cacheFolder = (): string => join(lizaHome(), 'cache', 'bubblewrap');
const prefix = (): string => join(cacheFolder(), 'prefix');

export const findBubblewrap = async (): Promise<string | undefined> =>
  (await findExecutable('bwrap')) ?? findExecutable(join(prefix(), 'bin', 'bwrap'));

/** apt checks the package's signature, and needs no root to download it. */
const fromApt: Installer = async (folder, cancelSignal) => {
  const run = execa({ cwd: folder, stdin: 'ignore', cancelSignal });
  await run('apt-get', ['download', '-qq', 'bubblewrap']);
  await run('dpkg-deb', ['--extract', ...(await readdir(folder)), 'root']);
  return join(folder, 'root/usr/bin/bwrap');
};

async function availableSources(): Promise<Map<string, Installer>> {
  const sources = new Map<string, Installer>();
  const manager = await findConda();
  const wanted = { packages: ['bubblewrap'], program: 'bwrap' };
  if (manager) sources.set('conda-forge', (...to) => installFromConda(manager, wanted, ...to));
  if (await findExecutable('apt-get')) sources.set("the system's packages", fromApt);
  return sources;
}

/** Gets a copy into LIZA_HOME, and answers whether there now is one. */
export const getBubblewrap = (say: (line: string) => void): Promise<boolean> =>
  withLock(join(cacheFolder(), 'lock'), async () => {
    for (const [name, install] of await availableSources()) {
      if (await findBubblewrap()) break;
      say(`Getting bubblewrap, for the sandbox, from ${name}. This happens once.`);
      const drafts = join(cacheFolder(), 'drafts');
      await mkdir(drafts, { recursive: true });
      try {
        const folder = await mkdtemp(join(drafts, 'draft-'));
        const program = await install(folder, AbortSignal.timeout(INSTALL_DEADLINE_MS));
        await execa(program, ['--version'], { stdin: 'ignore' });
        await rm(prefix(), { recursive: true, force: true });
        await rename(dirname(dirname(program)), prefix());
      } catch (error) {
        say(`That failed: ${headline(messageOf(error), 200)}`);
      } finally {
        await rm(drafts, { recursive: true, force: true, maxRetries: 3 });
      }
    }
    return Boolean(await findBubblewrap());
  });
