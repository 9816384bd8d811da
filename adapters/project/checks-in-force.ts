import type { Config } from '../../domain/settings.js';
import type { Git } from '../git/git.js';
import type { Settings } from '../records/settings.js';
import type { RepoContext } from './repo-context.js';
import {
  checkIds,
  idsRunBy,
  packagesAt,
  setupIds,
  spareIds,
  withChecks,
  withSetup,
} from '../toolchain/detect.js';

// The base branch settles which of its checks count. Whatever work adds to those counts too.

const wantsNoChecks = ({ checks }: Config): boolean => checks?.length === 0;

async function idsOfMergedWork(git: Git, { config }: Settings): Promise<string[]> {
  const tip = await git.tipOf(config.integrationBranch);
  const packages = tip ? await packagesAt(git, tip) : [];
  return [...checkIds(packages), ...setupIds(packages)];
}

/** The set-up and checks of the base branch, at `commit`. */
export async function checksOfBase(
  git: Git,
  commit: string,
  { config, baseBranch }: Pick<Settings, 'config' | 'baseBranch'>,
  stored?: Settings,
): Promise<Pick<Settings, 'setup' | 'checks' | 'passedOver'>> {
  const packages = await packagesAt(git, commit);
  const required = config.checks?.filter(({ advisory }) => !advisory) ?? [];
  const chosen = idsRunBy(required, packages);
  const leftOut = [
    ...spareIds(packages),
    ...(config.checks ? checkIds(packages) : []),
    ...(config.setup ? setupIds(packages) : []),
  ].filter((id) => !chosen.includes(id));
  // A check that work has added is not dropped when that work reaches the base branch.
  const goesOn =
    stored?.baseBranch === baseBranch &&
    JSON.stringify([config.checks, config.setup]) ===
      JSON.stringify([stored.config.checks, stored.config.setup]);
  const earlier = goesOn ? stored.passedOver : undefined;
  const news = leftOut.filter((id) => earlier && !earlier.includes(id));
  // The user's list still replaces the checks of a package that they added themselves.
  const added = config.checks && stored && news.length ? await idsOfMergedWork(git, stored) : news;
  const passedOver = [...new Set(leftOut)].filter(
    (id) => !(news.includes(id) && added.includes(id)),
  );
  return {
    setup: withSetup(config.setup ?? [], packages, passedOver),
    checks: config.checks ?? withChecks([], packages, passedOver),
    passedOver,
  };
}

/**
 * `place` with the settings that `commit` is held to: its own set-up, and the checks of the base
 * branch, of the commit `since` that it changes, and of itself, in that order.
 */
export async function heldTo<Place extends RepoContext>(
  place: Place,
  commit: string,
  since = commit,
): Promise<Place> {
  const { git, settings } = place;
  const { config, passedOver } = settings;
  if (!passedOver) return place;
  const packages = await packagesAt(git, commit);
  const earlier = since === commit ? [] : await packagesAt(git, since);
  const skipped = wantsNoChecks(config) ? [...passedOver, ...checkIds(packages)] : passedOver;
  const setup = withSetup(config.setup ?? [], packages, skipped);
  const checks = wantsNoChecks(config)
    ? []
    : withChecks(withChecks(settings.checks, earlier, passedOver), packages, passedOver);
  return { ...place, settings: { ...settings, setup, checks } };
}

/** The detected checks of `since` that `commit` has deleted, emptied or made unfit to run. */
export async function lostChecks(
  { git, settings: { config, passedOver } }: RepoContext,
  commit: string,
  since: string,
): Promise<string[]> {
  if (!passedOver || wantsNoChecks(config)) return [];
  const left = new Set(checkIds(await packagesAt(git, commit)));
  return checkIds(await packagesAt(git, since), passedOver).filter((id) => !left.has(id));
}
