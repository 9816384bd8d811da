import type { Ledger } from '../../../adapters/store/ledger.js';
import { Git } from '../../../adapters/git/git.js';
import { compareLine } from '../land/brought-work.js';
import { storedSettings } from '../../../adapters/records/settings.js';
import { listSome } from '../../../domain/engine/text.js';

// How the person's checkout stands to Liza's work. These are hints, so a git that fails gives none.

/** What Liza reads from the checkout itself, or has put there. */
const READ_IN_PLACE = /^(\.liza\/|\.worktrees\/|guardrails\.md$|\.claudeignore$)/i;

/** A task that builds on uncommitted work would be paid for, and done without it. */
export async function uncommittedNotice(top: string): Promise<string | undefined> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all'];
  const changes = await new Git(top).list([...status, '--untracked-files=normal']).catch(() => []);
  const paths = changes.map((entry) => entry.slice(3)).filter((path) => !READ_IN_PLACE.test(path));
  if (!paths.length) return undefined;
  return `Tasks start without your uncommitted changes: ${listSome(paths, 3)}`;
}

/** Whether the integration branch has approved work that neither the base nor the current branch has. */
export async function hasWorkToLand(ledger: Ledger): Promise<boolean> {
  const { project } = ledger;
  const settings = await storedSettings(project);
  if (!settings) return false;
  const git = new Git(project.root);
  async function look(integration: string, base: string): Promise<boolean> {
    const tip = await git.tipOf(integration);
    for (const own of new Set(await Promise.all([git.tipOf(base), git.commitOf('HEAD')]))) {
      if (!tip || !own || (await git.isAncestor(tip, own))) return false;
      const compared = await compareLine(git, { head: own, tip }, () => ledger.allTasks());
      if (!compared?.landings.length) return false;
      if (!compared.conflicts.length && compared.tree === (await git.treeOf(own))) return false;
    }
    return true;
  }
  return look(settings.config.integrationBranch, settings.baseBranch).catch(() => false);
}
