import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { decodeJson } from '../../domain/json.js';
import type { Project } from '../project/project.js';
import { sha256 } from '../store/texts.js';
import { findExecutable } from '../system/executables.js';
import { listFolder, readText, writeText } from '../system/files.js';
import { entryAt } from '../system/paths.js';

// A project's package manager need not be installed, and its Node need not be the shell's.

const PIN = /^(pnpm|yarn|bun)@(\d+\.\d+\.\d+(?:-[a-z\d.]+)?)(\+|$)/;
const PNPM_BY_LOCKFILE: Record<string, string> = { '5': '7', '6': '8' };
const PYTHON_MANAGERS = { 'uv.lock': 'uv', 'poetry.lock': 'poetry' };

/** Agents write the checkout, so a name there may be a pipe. */
const textIn = async (checkout: string, name: string): Promise<string> =>
  (await entryAt(join(checkout, name)))?.isFile()
    ? ((await readText(join(checkout, name))) ?? '')
    : '';

/** The npm package of the manager, if the one on PATH cannot serve. */
async function nodeManager(checkout: string): Promise<{ name: string; spec: string } | undefined> {
  const declared = decodeJson<{ packageManager?: unknown }>(
    await textIn(checkout, 'package.json'),
  )?.packageManager;
  const [, pinned, version] = PIN.exec(typeof declared === 'string' ? declared : '') ?? [];
  const lockfiles = { pnpm: 'pnpm-lock.yaml', bun: 'bun.lock', yarn: 'yarn.lock' };
  const name =
    pinned ?? Object.entries(lockfiles).find(([, file]) => existsSync(join(checkout, file)))?.[0];
  if (!name) return undefined;
  // pnpm changes to the pinned version by itself. Yarn 1 does so only for one that is committed.
  if (name === 'yarn' && version && !version.startsWith('1.'))
    return { name, spec: `@yarnpkg/cli-dist@${version}` };
  if (await findExecutable(name)) return undefined;
  const format =
    /^lockfileVersion: '?(\d+)/m.exec(
      name === 'pnpm' ? await textIn(checkout, lockfiles.pnpm) : '',
    )?.[1] ?? '';
  return {
    name,
    spec: `${name}@${version ?? (name === 'pnpm' ? (PNPM_BY_LOCKFILE[format] ?? '10') : '1')}`,
  };
}

const fromPip = (name: string): string =>
  `own=\${XDG_CACHE_HOME:-$HOME/.cache}/liza/${name}
[ -x "$own/bin/${name}" ] || { python3 -m venv "$own" && "$own/bin/pip" install -q ${name}; } >&2 || exit
exec "$own/bin/${name}" "$@"`;

async function shim({ home }: Project, name: string, script: string): Promise<string> {
  const folder = join(home, 'tools', sha256(script).slice(0, 12));
  if (!existsSync(join(folder, name)))
    await writeText(join(folder, name), `#!/bin/sh\n${script}\n`, 0o755);
  return folder;
}

/** nvm and fnm switch in the user's shell. Other version managers do it in their own shims. */
async function nodeFolder(checkout: string): Promise<string[]> {
  const pins = await Promise.all(['.nvmrc', '.node-version'].map((name) => textIn(checkout, name)));
  const wanted = /^v?(\d+(?:\.\d+){0,2})$/.exec(pins.find(Boolean)?.trim() ?? '')?.[1];
  const fits = (version: string): boolean => `${version}.`.startsWith(`v${wanted}.`);
  if (!wanted || fits(process.version)) return [];
  const { NVM_DIR = join(homedir(), '.nvm'), FNM_DIR = join(homedir(), '.local/share/fnm') } =
    process.env;
  const shelves = {
    [join(NVM_DIR, 'versions/node')]: 'bin',
    [join(FNM_DIR, 'node-versions')]: 'installation/bin',
  };
  for (const [shelf, bin] of Object.entries(shelves)) {
    const versions = (await listFolder(shelf))
      .filter(fits)
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    if (versions[0]) return [join(shelf, versions[0], bin)];
  }
  return [];
}

/** Folders for the front of a job's PATH. What they fetch comes from the user's own registry, in the job. */
export async function pinnedTools(project: Project, checkout: string): Promise<string[]> {
  const folders = await nodeFolder(checkout);
  const manager = await nodeManager(checkout);
  if (manager)
    folders.push(
      await shim(
        project,
        manager.name,
        `exec npm exec --yes --prefer-offline --package=${manager.spec} -- ${manager.name} "$@"`,
      ),
    );
  for (const [lockfile, name] of Object.entries(PYTHON_MANAGERS))
    if (existsSync(join(checkout, lockfile)) && !(await findExecutable(name)))
      folders.push(await shim(project, name, fromPip(name)));
  return folders;
}
