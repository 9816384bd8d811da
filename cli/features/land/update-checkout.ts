import { join } from 'node:path';
import { createCommit, scratchCommit, type TreeMerge } from '../../../adapters/git/commits.js';
import type { Git } from '../../../adapters/git/git.js';
import { layoutOf } from '../../../adapters/git/layout.js';
import { stateInReftable } from '../../../adapters/git/worktree-state.js';
import { entryAt, namePaths } from '../../../adapters/system/paths.js';
import { gitError, LizaError, messageOf } from '../../../domain/engine/errors.js';
import { editedMessage, runHookOn } from './hooks.js';
import { overlappingEdits } from './local-edits.js';

interface Checkout {
  git: Git;
  branch: string;
  head: string;
}

export type UpdatePlan = {
  /** The user's current branch, and `from` its commit. `to` is the commit that comes in. */
  branch: string;
  from: string;
  to: string;
  files: string[];
  stat: string;
} & (
  | { outcome: 'nothing' }
  | { outcome: 'fast-forward' }
  | { outcome: 'merge'; tree: string; message: string }
  | { outcome: 'conflict'; paths: string[] }
  | { outcome: 'local-edits'; paths: string[] }
);

const UNFINISHED: [file: string, command: string, giveUp: string][] = [
  ['rebase-apply/applying', 'am', '--abort'],
  ['rebase-apply', 'rebase', '--abort'],
  ['rebase-merge', 'rebase', '--abort'],
  ['MERGE_HEAD', 'merge', '--abort'],
  ['CHERRY_PICK_HEAD', 'cherry-pick', '--abort'],
  ['REVERT_HEAD', 'revert', '--abort'],
  ['BISECT_START', 'bisect', 'reset'],
];

export const refusal = (causeAndFix: string): LizaError =>
  gitError(`${causeAndFix}, then run \`liza land\` again.`);

/** The user's checkout, once it is known to be at rest on a branch. */
export async function openCheckout(anywhere: Git, source?: string): Promise<Checkout> {
  const { root, gitDir } = await layoutOf(anywhere);
  const git = anywhere.at(root);
  const refs = await stateInReftable({ git, gitDir, path: root });
  for (const [file, command, giveUp] of UNFINISHED) {
    if (!refs.has(file) && !(await entryAt(join(gitDir, file)))) continue;
    throw refusal(`A git ${command} is in progress. Finish it or run \`git ${command} ${giveUp}\``);
  }
  if (await git.run(['ls-files', '--unmerged'])) {
    throw refusal('Some files have unresolved conflicts. Resolve those that `git status` lists');
  }
  const [branch, head] = await Promise.all([git.currentBranch(), git.commitOf('HEAD')]);
  if (!branch) throw refusal('HEAD is detached. Pick a branch with `git switch <branch>`');
  if (!head) throw refusal(`${branch} has no commit yet. Switch to a branch that has one`);
  if (branch === source)
    throw refusal(
      `You are on ${branch} itself. Go to your own branch with \`git switch <branch>\``,
    );
  return { git, branch, head };
}

/** How the checkout would come to hold `tree`, the merge of `to` from `source`. Changes nothing. */
export async function planUpdate(
  { git, branch, head: from }: Checkout,
  { to, tree, conflicts }: TreeMerge & { to: string },
  source: string,
): Promise<UpdatePlan> {
  const files = await git.changedFiles(from, tree);
  if (!files.length && !conflicts.length) {
    return { branch, from, to, files, stat: '', outcome: 'nothing' };
  }
  const stat = await git.run(['diff-tree', '-r', '-M', '--stat', '--stat-count=100', from, tree]);
  const plan = { branch, from, to, files, stat };
  if (conflicts.length) return { ...plan, outcome: 'conflict', paths: conflicts };
  const paths = await overlappingEdits(git, tree);
  if (paths.length) return { ...plan, outcome: 'local-edits', paths };
  if ((await git.isAncestor(from, to)) && tree === (await git.treeOf(to))) {
    return { ...plan, outcome: 'fast-forward' };
  }
  return { ...plan, outcome: 'merge', tree, message: `Merge branch '${source}' into ${branch}\n` };
}

/** A commit with the very tree that `land` will give the branch. */
export const commitToCheck = async (git: Git, plan: UpdatePlan): Promise<string> =>
  plan.outcome === 'merge'
    ? scratchCommit(git, plan.tree, [plan.from, plan.to], plan.message)
    : plan.to;

/** Made apart from the checkout, because `git merge` makes none while anything is staged. */
async function commitMerge(git: Git, plan: UpdatePlan & { outcome: 'merge' }): Promise<string> {
  const stoppedBy =
    (hook: string) =>
    (error: unknown): never => {
      throw refusal(`Your ${hook} hook stopped the merge.\n${messageOf(error).trim()}\nMend that`);
    };
  await runHookOn(git, plan.tree, ['pre-merge-commit']).catch(stoppedBy('pre-merge-commit'));
  const message = await editedMessage(git, plan.message).catch(stoppedBy('commit-msg'));
  return createCommit(git, { tree: plan.tree, parents: [plan.from, plan.to], message });
}

const editsInTheWay = (paths: string[]): LizaError =>
  refusal(`Landing would overwrite your edits to ${namePaths(paths)}. Commit or move them`);

function assertUnmoved({ branch, head }: Checkout, plan: UpdatePlan): void {
  if (branch === plan.branch && head === plan.from) return;
  throw refusal(
    'Nothing was changed: your checkout has moved since the landing was checked. Look at your branch',
  );
}

/** Carries out a plan, and returns the new HEAD. */
export async function land(
  user: Git,
  plan: UpdatePlan,
  say: (remark: string) => void = () => undefined,
): Promise<string> {
  const checkout = await openCheckout(user);
  const { git, branch, head } = checkout;
  if (plan.outcome === 'nothing') return head;
  if (plan.outcome === 'local-edits') throw editsInTheWay(plan.paths);
  if (plan.outcome === 'conflict') {
    throw refusal(`${plan.branch} conflicts in ${namePaths(plan.paths)}. Run \`liza sync\``);
  }
  if (branch === plan.branch && (await git.isAncestor(plan.to, head))) return head;
  assertUnmoved(checkout, plan);
  const paths = await overlappingEdits(git, plan.outcome === 'merge' ? plan.tree : plan.to);
  if (paths.length) throw editsInTheWay(paths);

  const commit = plan.outcome === 'merge' ? await commitMerge(git, plan) : plan.to;
  // Hooks and a signer can take their time.
  assertUnmoved(await openCheckout(git), plan);
  // Each flag overrides a setting that would stash, squash or overwrite.
  const flags = ['--ff-only', '--no-autostash', '--no-squash', '--no-overwrite-ignore', '--quiet'];
  const env = { GIT_REFLOG_ACTION: 'liza land' };
  const merge = ['-c', 'hook.post-merge.enabled=false', 'merge', ...flags, commit];
  await git.run(merge, { env }).catch((error: unknown) => {
    throw refusal(`git could not update ${branch}.\n${messageOf(error).trim()}\nMend that`);
  });
  await runHookOn(git, commit, ['post-merge', '--', '0']).catch((error: unknown) => {
    const next = 'Once you have read what landed: git hook run post-merge -- 0';
    say(`Your post-merge hook failed.\n${messageOf(error).trim()}\n${next}`);
  });
  return commit;
}
