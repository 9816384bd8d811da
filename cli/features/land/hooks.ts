import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { simpleGit } from 'simple-git';
import { shellWord } from '../../../domain/engine/text.js';
import { expandPath } from '../../../adapters/sandbox/user-places.js';
import { capture } from '../../../adapters/system/capture.js';
import { neutralEnvironment } from '../../../adapters/system/environment.js';
import { isInside } from '../../../adapters/system/places.js';
import { driverSandbox } from '../../../adapters/git/driver-sandbox.js';
import type { Git } from '../../../adapters/git/git.js';
import { removePath } from '../../../adapters/system/paths.js';
import { usersConfig } from '../../../adapters/git/users-config.js';

// The user's merge hooks. One that is shown the landed tree may run what an agent wrote, as
// `npm install` does, so it runs in the sandbox.

const IN_SANDBOX =
  'It ran in the sandbox, with no network and your checkout read-only, since it may run the landed code.';

/** Git as the user would run it: with their hooks, settings and environment. */
function runAsUser(git: Git, args: string[], extra: Record<string, string> = {}): Promise<string> {
  // GIT_CONFIG_PARAMETERS holds the -c flags of a git that started Liza, which were for it alone.
  const { GIT_CONFIG_PARAMETERS, ...env } = { ...neutralEnvironment(), ...extra };
  const names = Object.keys(env);
  return simpleGit({
    baseDir: git.cwd,
    allowEnvironment: names,
    allowConfig: names.flatMap((name) => (/^GIT_CONFIG_KEY_/.test(name) ? (env[name] ?? []) : [])),
    // Otherwise the ban is inherited by the user's hooks. Liza's own arguments are fixed.
    unsafe: { allowAbbreviatedOptions: true },
    timeout: { block: git.timeoutMs, stdErr: false, stdOut: false },
    // By default a failure that prints nothing, as a hook's may, counts as success.
    errors: (error, { exitCode, stdOut }) =>
      error ?? (exitCode === 0 ? undefined : Buffer.concat(stdOut)),
  })
    .env(env)
    .raw(args);
}

async function withIndexOf<Result>(
  git: Git,
  { tree, scratch }: { tree: string; scratch?: string },
  use: (env: Record<string, string>, folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = scratch ?? (await mkdtemp(join(tmpdir(), 'liza-land-')));
  try {
    const index = join(folder, 'index');
    await git.withIndex(index).run(['read-tree', tree]);
    return await use({ GIT_INDEX_FILE: index }, folder);
  } finally {
    await removePath(folder);
  }
}

/** After the `commit-msg` hook. That is shown only the user's own files, so it needs no sandbox. */
export const editedMessage = (git: Git, message: string): Promise<string> =>
  withIndexOf(git, { tree: 'HEAD' }, async (env, folder) => {
    const file = join(folder, 'MERGE_MSG');
    await writeFile(file, message);
    await runAsUser(git, ['hook', 'run', '--ignore-missing', 'commit-msg', '--', file], env);
    return readFile(file, 'utf8');
  });

/** Runs a hook, if there is one, with `tree` in its index. Rejects with what it printed. */
export async function runHookOn(git: Git, tree: string, hook: string[]): Promise<void> {
  const users = await usersConfig(git);
  // The user's global config is hidden in the sandbox. Entries from no file are Liza's overrides.
  const settings = users.entries.filter(
    ({ key, file }) => file && /^(core\.hookspath$|hook\.)/.test(key),
  );
  const named = settings.filter(({ key }) => key.endsWith('.command')).map(({ value }) => value);
  const given = settings.findLast(({ key }) => key === 'core.hookspath')?.value;
  const folder =
    (given && expandPath(given, process.env, users.root)) || resolve(users.commonDir, 'hooks');
  // In the tree it could be a link to anywhere.
  const outside =
    given && isInside(folder, users.root) ? [] : [folder, join(folder, hook[0] ?? '')];
  const sandbox = await driverSandbox(users, users.root, [...named, ...outside.map(shellWord)]);
  const flags = settings.flatMap(({ key, value }) => ['-c', `${key}=${value}`]);
  const run = ['hook', 'run', '--ignore-missing', ...hook];

  await withIndexOf(git, { tree, scratch: sandbox?.scratch }, async (env) => {
    if (!sandbox) return void (await runAsUser(git, run, env));
    const [program = '', ...words] = [...sandbox.words, 'git', '-C', users.root, ...flags, ...run];
    const options = {
      input: '',
      timeoutMs: git.timeoutMs,
      env: { ...neutralEnvironment(), ...env },
    };
    const { exitCode, stdout, stderr } = await capture(program, words, options);
    if (exitCode !== 0) throw new Error(`${stdout}${stderr}${IN_SANDBOX}`);
  });
}
