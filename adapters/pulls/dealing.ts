import { configError } from '../../domain/engine/errors.js';
import type { Task } from '../../domain/engine/task/task.js';
import type { Delivery, PullResult, PullWatch } from '../../domain/pulls/delivery.js';
import type { Pull } from '../../domain/pulls/pull.js';
import type { ForgeSettings } from '../../domain/tickets/settings.js';
import type { Forge } from '../forges/forge.js';
import type { Remote } from '../forges/remote.js';
import type { RepoContext } from '../project/repo-context.js';
import type { Settings } from '../records/settings.js';

/** All that one look at a task's pull request works with. */
export interface Dealing extends RepoContext {
  task: Task;
  delivery: Delivery;
  /** The approved commit. */
  commit: string;
  forge: Forge;
  remote: Remote;
  watch: PullWatch;
  saveWatch(): Promise<void>;
  /** Puts it in the log, once for each `key`. */
  tell(action: string, key: string, detail: string): Promise<void>;
}

export function forgeIn({ forge }: Settings): ForgeSettings {
  if (forge) return forge;
  throw configError('Liza does not know the forge of this pull request. Run liza run.');
}

/** What became of a pull request that is no longer open. */
export async function endOf(dealing: Dealing, pull: Pull): Promise<PullResult> {
  const { git, remote, commit, task } = dealing;
  const { url } = pull;
  if (pull.state === 'closed') return { outcome: 'pull-closed', url };
  const tip = (await remote.fetch(pull.base)) ?? commit;
  // A fast-forward leaves no merge commit.
  const mergeCommit = (await git.commitOf(pull.mergeCommit ?? pull.head)) ?? tip;
  const onto = (await git.commitOf(`${mergeCommit}^`)) ?? mergeCommit;
  const head = await git.commitOf(pull.head);
  const holdsIt = head ? await git.isAncestor(commit, head) : task.pull?.commit === commit;
  const unmerged = holdsIt ? undefined : (head ?? task.pull?.commit ?? onto);
  return { outcome: 'pull-merged', mergeCommit, onto, url, unmerged };
}
