import { mkdir, mkdtemp, realpath, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { findConda, installFromConda } from '../../adapters/system/conda.js';
import { findExecutable } from '../../adapters/system/executables.js';
import { lizaHome } from '../../adapters/system/places.js';
import { withLock } from '../../adapters/system/process-lock.js';
import { messageOf, serverError } from '../../domain/engine/errors.js';
import { downloadRelease, pinnedRelease, RELEASE_VERSION } from './release.js';

export type Say = (line: string) => void;

interface Source {
  name: string;
  /** Puts the binary somewhere under `folder`, and answers where. */
  install: (folder: string, deadline: AbortSignal) => Promise<string>;
}

const INSTALL_DEADLINE_MS = 10 * 60_000;
/** Of the server inside the CLI. Older ones keep parts of workflow updates switched off. */
const OLDEST_SERVER = { major: 1, minor: 28, cli: '1.4' };

const cacheFolder = (): string => join(lizaHome(), 'cache', 'temporal');
const cachedBinary = (): string => join(cacheFolder(), 'temporal');

async function isUsable(binary: string): Promise<boolean> {
  const options = { reject: false, stdin: 'ignore', timeout: 60_000 } as const;
  const { stdout } = await execa(binary, ['--version'], options);
  const [, major, minor] = (/\(server (\d+)\.(\d+)/i.exec(stdout) ?? []).map(Number);
  if (major === undefined || minor === undefined) return false;
  return (major - OLDEST_SERVER.major || minor - OLDEST_SERVER.minor) >= 0;
}

async function namedBinary(name: string): Promise<string> {
  const binary = await findExecutable(name);
  if (binary) return resolve(binary);
  throw serverError(
    `LIZA_TEMPORAL_BIN is ${JSON.stringify(name)}, which is not an executable file. ` +
      'Set it to the path of the temporal CLI, or unset it and Liza will get one.',
  );
}

/** Installs nothing. A `temporal` on PATH that is too old, or another program, is passed over. */
export async function findTemporalBinary(): Promise<string | undefined> {
  if (process.env.LIZA_TEMPORAL_BIN) return namedBinary(process.env.LIZA_TEMPORAL_BIN);
  const onPath = await findExecutable('temporal');
  if (onPath && (await isUsable(onPath))) return resolve(onPath);
  return findExecutable(cachedBinary());
}

async function availableSources(): Promise<Source[]> {
  const release: Source = {
    name: `the official release ${RELEASE_VERSION}`,
    install: (folder, deadline) => downloadRelease(pinnedRelease(), folder, deadline),
  };
  const manager = await findConda();
  if (!manager) return [release];
  const wanted = { packages: ['temporalio-cli'], program: 'temporal' };
  const conda: Source = {
    name: 'conda-forge',
    install: (folder, deadline) => installFromConda(manager, wanted, folder, deadline),
  };
  return [conda, release];
}

async function installFrom(source: Source): Promise<void> {
  const drafts = join(cacheFolder(), 'drafts');
  await mkdir(drafts, { recursive: true });
  const deadline = AbortSignal.timeout(INSTALL_DEADLINE_MS);
  try {
    // A folder of its own, because a killed installer's children may still write to theirs.
    const binary = await source.install(await mkdtemp(join(drafts, 'draft-')), deadline);
    if (!(await isUsable(binary))) throw new Error('its binary does not run on this machine');
    await rename(await realpath(binary), cachedBinary());
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new Error(`not done after ${INSTALL_DEADLINE_MS / 60_000} minutes`, { cause: error });
  } finally {
    await rm(drafts, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function install(say: Say): Promise<string> {
  const failures: string[] = [];
  for (const source of await availableSources()) {
    say(`Getting the Temporal CLI from ${source.name}. This happens once.`);
    try {
      await installFrom(source);
      return cachedBinary();
    } catch (error) {
      failures.push(`  From ${source.name}: ${messageOf(error)}`);
    }
  }
  const lines = [
    `Liza needs the Temporal CLI (${OLDEST_SERVER.cli} or later) and could not get it.`,
    ...failures,
    'Do one of these, then try again:',
    '  - put `temporal` on PATH: `brew install temporal`, `conda install -c conda-forge ' +
      'temporalio-cli`, or an archive from https://github.com/temporalio/cli/releases',
    '  - set LIZA_TEMPORAL_BIN to a copy that you have',
    '  - set LIZA_TEMPORAL_MIRROR to a mirror of those releases',
    '  - set TEMPORAL_ADDRESS to a Temporal server that is already running',
  ];
  throw serverError(lines.join('\n'));
}

export async function ensureTemporalBinary(say: Say): Promise<string> {
  return (
    (await findTemporalBinary()) ??
    withLock(
      join(cacheFolder(), 'lock'),
      async () => (await findExecutable(cachedBinary())) ?? install(say),
      ({ pid }) => say(`Waiting for process ${pid}, which is getting the Temporal CLI.`),
    )
  );
}
