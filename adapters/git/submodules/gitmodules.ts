import type { Git } from '../git.js';

export interface SubmoduleEntry {
  name: string;
  url?: string;
  update?: string;
}

/** By path: what `.gitmodules` says in `commit`, or else in the working tree. */
export async function declaredSubmodules(
  git: Git,
  commit?: string,
): Promise<Map<string, SubmoduleEntry>> {
  const file = commit ? `--blob=${commit}:.gitmodules` : '--file=.gitmodules';
  const settings = new Map<string, string>();
  for (const entry of (await git.lookUp(['config', '-z', file, '--list']))?.split('\0') ?? []) {
    const [key = '', ...value] = entry.split('\n');
    settings.set(key, value.join('\n'));
  }
  const declared = new Map<string, SubmoduleEntry>();
  for (const [key, path] of settings) {
    const name = /^submodule\.(.+)\.path$/.exec(key)?.[1];
    // Git refuses such a name too: it would lead out of `modules`.
    if (!name || name.split('/').includes('..')) continue;
    const [url, update] = ['url', 'update'].map((it) => settings.get(`submodule.${name}.${it}`));
    declared.set(path, { name, url, update });
  }
  return declared;
}
