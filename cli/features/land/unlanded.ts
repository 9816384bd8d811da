import { madeLines } from '../../../adapters/branches/lines.js';
import { Git } from '../../../adapters/git/git.js';
import { storedSettings } from '../../../adapters/records/settings.js';
import type { Ledger } from '../../../adapters/store/ledger.js';
import { compareLine } from './brought-work.js';
import type { Landing } from './landings.js';

/** What an integration branch has merged, and its base has not had. */
export interface Unlanded {
  branch: string;
  base: string;
  /** Ids, in the order in which they were merged. */
  tasks: string[];
  /** Tasks that were reverted after they had landed. */
  reverts: string[];
}

export const hasWork = ({ tasks, reverts }: Unlanded): boolean => tasks.length + reverts.length > 0;

/** One for each line of work, as `liza land` would count it. No ref moves. */
export async function unlandedOf(ledger: Ledger): Promise<Unlanded[]> {
  const git = new Git(ledger.project.root);
  const lines = [];
  for (const { branch, base } of await madeLines(git, await storedSettings(ledger.project))) {
    const [tip, baseTip] = await Promise.all([git.tipOf(branch), git.tipOf(base)]);
    // A base that is gone has handed its work to the branch that the person is on, if to any.
    const head = baseTip ?? (await git.commitOf('HEAD'));
    if (!tip || !head) continue;
    const compared = (await git.isAncestor(tip, head))
      ? undefined
      : await compareLine(git, { head, tip }, () => ledger.allTasks());
    const idsOf = (wanted: Landing['kind']): Set<string> =>
      new Set(compared?.landings.filter(({ kind }) => kind === wanted).map(({ task }) => task));
    const [tasks, reverts] = [idsOf('task'), idsOf('revert')];
    lines.push({
      ...{ branch, base },
      tasks: [...tasks].filter((id) => !reverts.has(id)),
      reverts: [...reverts].filter((id) => !tasks.has(id)),
    });
  }
  return lines;
}

export const waitingToLand = async (ledger: Ledger): Promise<Unlanded[]> =>
  (await unlandedOf(ledger)).filter(hasWork);
