import { basename, join } from 'node:path';
import { execa } from 'execa';
import { findExecutable } from './executables.js';

export async function findConda(): Promise<string | undefined> {
  return (await Promise.all(['micromamba', 'mamba', 'conda'].map(findExecutable))).find(Boolean);
}

/** `manager` is micromamba, mamba or conda. What it downloads stays inside `folder`. */
export async function installFromConda(
  manager: string,
  { packages, program }: { packages: string[]; program: string },
  folder: string,
  deadline: AbortSignal,
): Promise<string> {
  const prefix = join(folder, 'env');
  const channel = ['--override-channels', '-c', 'conda-forge'];
  const { failed, stdout, stderr, shortMessage } = await execa(
    manager,
    ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...packages],
    {
      stdin: 'ignore',
      reject: false,
      cancelSignal: deadline,
      env: {
        MAMBA_ROOT_PREFIX: join(folder, 'root'),
        CONDA_PKGS_DIRS: join(folder, 'packages'),
        XDG_CACHE_HOME: join(folder, 'cache'),
        CONDA_REGISTER_ENVS: 'false',
        MAMBA_REGISTER_ENVS: 'false',
      },
    },
  );
  if (!failed) return join(prefix, 'bin', program);
  const output = (stderr || stdout || shortMessage || '').trim().split(/\s*\n\s*/);
  throw new Error(`${basename(manager)} failed: ${output.slice(-3).join(' ')}`);
}
