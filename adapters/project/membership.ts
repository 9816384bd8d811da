import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { configError, messageOf } from '../../domain/engine/errors.js';
import type { Config } from '../../domain/settings.js';
import { inherit } from '../../domain/tickets/inheritance.js';
import { FORGES, type RepositoryRoute } from '../../domain/tickets/settings.js';
import { resolveForge } from '../forges/remote.js';
import { Git } from '../git/git.js';
import { type Settings, storedSettings } from '../records/settings.js';
import type { Project } from './project.js';
import { trackerIn } from './services.js';
import { CONFIG_FILE, readConfig, writtenKeys } from './user-config.js';

/** A config, with what it inherits as one of several repositories. */
type Membership = Pick<Settings, 'config' | 'repo' | 'inheritsFrom'>;

export function folderOf(top: string, { path }: RepositoryRoute): string {
  const folder = resolve(top, path.replaceAll('\\', '/').replace(/^~(?=\/|$)/, homedir()));
  return existsSync(folder) ? realpathSync(folder) : folder;
}

const routeTo = (root: string, top: string, { repos }: Config): RepositoryRoute | undefined =>
  repos?.find((route) => folderOf(top, route) === root);

/** Left to each repository, a tracker with no scope would mean each one's own issues. */
export async function withSharedTracker(top: string, config: Config): Promise<Config> {
  const { tracker, repos: [first] = [] } = config;
  if (!first || !FORGES.some((kind) => kind === tracker?.kind)) return config;
  for (const folder of [top, folderOf(top, first)]) {
    if (!existsSync(join(folder, '.git'))) continue;
    const forge = await resolveForge(new Git(folder), config).catch(() => undefined);
    if (forge) return { ...config, tracker: trackerIn({ config, forge }) };
  }
  return config;
}

const readTop = (top: string): Promise<Config> =>
  readConfig(top).catch((error: unknown) => {
    const message = `This repository inherits from ${join(top, CONFIG_FILE)}. ${messageOf(error)}`;
    throw configError(message);
  });

/** `top` is the folder whose config lists this repository. Without it, the last one that did counts. */
export async function readMembership(project: Project, top?: string): Promise<Membership> {
  const { root } = project;
  const own = await readConfig(root);
  const last = (await storedSettings(project))?.inheritsFrom;
  const from = top ?? (last && !own.repos?.length ? resolve(root, last) : root);
  const listing = from === root ? own : await readTop(from);
  const route = routeTo(root, from, listing);
  if (!route) return { config: own };
  if (from === root)
    return { config: { ...own, baseBranch: own.baseBranch ?? route.baseBranch }, repo: route.name };
  const shared = await withSharedTracker(from, listing);
  const repos = listing.repos?.map((one) => ({
    ...one,
    path: relative(root, folderOf(from, one)) || '.',
  }));
  const config = inherit(own, await writtenKeys(root), { ...shared, repos }, route);
  return { config, repo: route.name, inheritsFrom: relative(root, from) };
}
