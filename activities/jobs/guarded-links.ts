import { readlink, rename, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { entryAt } from '../../adapters/system/paths.js';
import { readJson, unlessMissing, writeJson } from '../../adapters/system/files.js';
import type { Symlink, Rule } from '../../adapters/sandbox/rules.js';

// A mount protects what a link leads to, but not the link. Many people keep a CLI's settings as
// links into their dotfiles, in a folder that its runs must write.

const recordOf = (job: string): string => join(job, 'guarded-links.json');

export async function recordLinks(job: string, rules: Rule[]): Promise<void> {
  const links: Symlink[] = [];
  for (const { path, access } of rules) {
    if (access === 'read' && (await entryAt(path))?.isSymbolicLink())
      links.push({ path, target: await readlink(path) });
  }
  if (links.length) await writeJson(recordOf(job), links);
}

/** Puts back each link that is gone or changed, and tells of it. What took its place is kept beside it. */
export async function restoreLinks(job: string): Promise<string[]> {
  const told: string[] = [];
  for (const { path, target } of (await readJson<Symlink[]>(recordOf(job))) ?? []) {
    if ((await readlink(path).catch(() => undefined)) === target) continue;
    const aside = `${path}.replaced-${Date.now()}`;
    await unlessMissing(rename(path, aside));
    await symlink(target, path);
    told.push(
      `Your link ${path} was replaced during a run. Liza put it back, and kept the other as ${aside}.`,
    );
  }
  await rm(recordOf(job), { force: true });
  return told;
}
