import { branchState } from '../../../adapters/branches/integration.js';
import { syncedRef } from '../../../adapters/branches/lines.js';
import { fetchedRef, Remote } from '../../../adapters/forges/remote.js';
import { readCommits } from '../../../adapters/git/history.js';
import { planSync } from '../../../adapters/git/sync.js';
import { groundOf, treeOnto, withMerged } from '../../../adapters/hand-in/change.js';
import type { HandInSource } from '../../../adapters/hand-in/source.js';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import { forgeIn } from '../../../adapters/pulls/dealing.js';
import { gitError, validationError } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { count } from '../../../domain/engine/text.js';

interface NewWork {
  from: string;
  /** Of the person's new commits, oldest first. */
  messages: string[];
  /** What the source holds that is not the person's, and stays out. */
  notice?: string;
}

/** Where the integration branch will be once a run has brought the base branch in. */
async function comingTip(place: RepoContext, base: string): Promise<string> {
  const { baseBranch, config } = place.settings;
  const { integrationBranch } = config;
  const { recorded, tip = base } = await branchState(place, integrationBranch);
  const lastBase = await place.git.commitOf(syncedRef(place, integrationBranch));
  const sides = { tip: recorded ?? tip, base, lastBase };
  const plan = await planSync(place.git, { ...sides, baseBranch, integrationBranch });
  return plan.outcome === 'ready' ? plan.commit : sides.tip;
}

async function remoteTip({ project, git, settings }: RepoContext): Promise<string> {
  const forge = forgeIn(settings);
  const tip = await new Remote(project, git, forge).fetch(settings.baseBranch);
  if (tip) return tip;
  const fix = 'Push it, or set base_branch in .liza/config.yaml.';
  const message = `The remote ${forge.remote} has no branch ${settings.baseBranch}. ${fix}`;
  throw gitError(message);
}

/** What the source adds, given its `earlier` tasks. Refuses a conflict, or nothing new. */
export async function findNewWork(
  place: RepoContext,
  source: HandInSource,
  { earlier, isForPull }: { earlier: Task[]; isForPull: boolean },
): Promise<NewWork> {
  const { git } = place;
  const { baseBranch, config } = place.settings;
  const remote = config.forge?.remote ?? 'origin';
  const base = (await git.tipOf(baseBranch)) ?? baseBranch;
  const tip = isForPull ? await remoteTip(place) : await comingTip(place, base);
  const name = isForPull ? `${remote}/${baseBranch}` : config.integrationBranch;
  const fetched = [
    `${baseBranch}@{upstream}`,
    `refs/remotes/${remote}/${baseBranch}`,
    fetchedRef(baseBranch),
  ];
  const upstream = await Promise.all(fetched.map((ref) => git.commitOf(ref)));
  const isBaseTheWork = isForPull && source.name === baseBranch;
  const others = [tip, ...(isBaseTheWork ? [] : [base]), ...upstream.flatMap((id) => id ?? [])];
  const ground = await groundOf(git, source, others);

  const merged = [];
  for (const { phase, handIn, delivery } of earlier) {
    if (!handIn || phase.name !== 'merged' || phase.revertCommit) continue;
    // What went to the integration branch is still new to a pull request.
    if (isForPull && !delivery) continue;
    // Git collects a change once its refs are pruned.
    if (!(await git.commitOf(handIn.commit)) || !(await git.commitOf(handIn.from))) continue;
    if (!(await git.isAncestor(phase.mergeCommit, ground))) merged.push(handIn);
  }
  const from = await withMerged(git, source, ground, merged);

  const beyond = async (...ends: string[]): Promise<number> =>
    Number(await git.run(['rev-list', '--count', source.head, '--not', ...ends, '--']));
  const foreign = (await beyond(tip)) - (await beyond(...others));
  const catchUp = isForPull ? `Push ${baseBranch}` : `Pull ${baseBranch}`;
  const advice = foreign ? `${catchUp}, whose newer commits it builds on` : undefined;
  const change = { source: source.name, from, commit: source.tree };
  if ((await treeOnto(git, change, { tip, name, advice })) === (await git.treeOf(tip))) {
    const why =
      source.name === baseBranch && !isForPull
        ? `Commits on ${baseBranch} need no review: liza sync brings them in.`
        : `None of its own changes is missing from ${name}.`;
    throw validationError(`${source.name} has nothing new to review. ${why}`);
  }
  const known = [...others, ...merged.map(({ commit }) => commit)];
  const commits = await readCommits(
    git,
    '--no-merges',
    source.head,
    ...known.map((id) => `^${id}`),
  );
  return {
    from,
    messages: commits.map(({ message }) => message.trim()).filter(Boolean),
    notice: foreign
      ? `Left out: ${count(foreign, 'commit')} of the base that ${name} lacks. ${catchUp} if the work needs that.`
      : undefined,
  };
}
