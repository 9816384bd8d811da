import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { storedSettings } from '../records/settings.js';
import { confinedCommand } from '../sandbox/confine.js';
import { credentialVariables, secretVariables } from '../sandbox/credentials.js';
import { probe, sandboxProgram } from '../sandbox/isolation.js';
import { expandPath, wideTest } from '../sandbox/user-places.js';
import { listFolder } from '../system/files.js';
import type { UsersConfig } from './users-config.js';

const LOGIN = /https?:\/\/[^/@\s]+@|\.extraheader /;
const ABSOLUTE_PATH =
  /"((?:\/|\$\{?HOME)[^"]*)"|'(\/[^']*)'|(?<=^|[\s=])((?:[/~]|\$\{?HOME)[^\s;|&)]*)/g;

/** The programs and key files that the user's commands name, a Python with its environment. */
function namedIn(commands: string[]): string[] {
  const isWide = wideTest(process.env);
  return [...commands.join('\n').matchAll(ABSOLUTE_PATH)]
    .flatMap(([, ...forms]) => expandPath(forms.join(''), process.env, homedir()) ?? [])
    .filter((path) => existsSync(path) && !/^\/(dev|proc)\//.test(path) && !isWide(path))
    .map((path) => (existsSync(join(path, '../../pyvenv.cfg')) ? dirname(dirname(path)) : path));
}

/** Filters keep their keys there. Liza's state stays hidden, and so does a config with a login. */
async function ofGitDir({ commonDir, entries }: UsersConfig): Promise<string[]> {
  const hasLogin = entries.some((it) => it.isLocal && LOGIN.test(`${it.key} ${it.value}`));
  return (await listFolder(commonDir))
    .filter((name) => name !== 'liza' && !(hasLogin && name === 'config'))
    .map((name) => join(commonDir, name));
}

/**
 * The words that run one of `commands` with `tree` to read, and the temp folder that they name.
 * Undefined if the sandbox is off, or if Liza has never run an agent here.
 */
export async function driverSandbox(
  users: UsersConfig,
  tree: string,
  commands: string[],
): Promise<{ words: string[]; scratch: string } | undefined> {
  const settings = await storedSettings({ store: join(users.commonDir, 'liza') });
  if (!settings || settings.config.sandbox === 'off') return undefined;
  const program = sandboxProgram(settings.isolation ?? (await probe()));
  if (!program) return undefined;

  const { env } = process;
  const { read = [], paths = [], variables = [] } = settings.config.sandboxRules?.allow ?? {};
  const expanded = (given: string[]): string[] =>
    given.flatMap((path) => expandPath(path, env, users.root) ?? []);
  const scratch = await mkdtemp(join(tmpdir(), 'liza-driver-'));
  const sandbox = confinedCommand(program, {
    read: [tree, ...(await ofGitDir(users)), ...namedIn(commands), ...expanded(read)],
    write: [scratch, ...expanded(paths)],
  });
  const secret = [...credentialVariables(env, []), ...secretVariables(env)];
  const hidden = secret.filter((name) => !variables.includes(name));
  // A git that the script starts must not make a sandbox in the sandbox.
  const unset = [...hidden, 'GIT_CONFIG_PARAMETERS', 'LIZA_GIT_TOKEN'].flatMap((it) => ['-u', it]);
  return { words: ['/usr/bin/env', ...unset, `TMPDIR=${scratch}`, ...sandbox], scratch };
}
