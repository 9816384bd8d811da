import { gitError, messageOf } from '../../domain/engine/errors.js';
import { pathOfEntry } from '../system/paths.js';
import type { Git } from './git.js';
import { type UsersConfig, usersConfig } from './users-config.js';

interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** For commits that only keep work safe or feed a computation: a signer must not stop those. */
  unsigned?: boolean;
  author?: { name: string; email: string; date: string };
}

export type TreeMerge = { tree: string; conflicts: string[] };

const AS_LIZA = {
  GIT_AUTHOR_NAME: 'Liza',
  GIT_AUTHOR_EMAIL: 'liza@localhost',
  GIT_COMMITTER_NAME: 'Liza',
  GIT_COMMITTER_EMAIL: 'liza@localhost',
};

interface Committer {
  hasIdentity: boolean;
  signs: boolean;
}

const committers = new WeakMap<UsersConfig, Committer>();

/** Git is asked again once its config has changed, or every time if that depends on the checkout. */
async function committerOf(git: Git): Promise<Committer> {
  const config = await usersConfig(git.at(git.origin));
  const varies = config.entries.some(({ key }) =>
    /^(includeif\.|extensions\.worktreeconfig)/.test(key),
  );
  const known = !varies && committers.get(config);
  if (known) return known;
  const [author, committer, signing] = await Promise.all([
    git.lookUp(['var', 'GIT_AUTHOR_IDENT']),
    git.lookUp(['var', 'GIT_COMMITTER_IDENT']),
    git.lookUp(['config', '--type=bool', 'commit.gpgsign']),
  ]);
  const found = { hasIdentity: Boolean(author && committer), signs: signing === 'true' };
  committers.set(config, found);
  return found;
}

/** Variables that let a process commit where the user has set no identity. No config is written. */
export const identityFallback = async (git: Git): Promise<Record<string, string>> =>
  (await committerOf(git)).hasIdentity ? {} : { ...AS_LIZA };

/** Writes a commit object and moves no ref. */
export async function createCommit(git: Git, commit: NewCommit): Promise<string> {
  const { hasIdentity, signs } = await committerOf(git);
  const env = hasIdentity ? {} : AS_LIZA;
  const { author } = commit;
  const signed = signs && !commit.unsigned;
  const parents = commit.parents.flatMap((parent) => ['-p', parent]);
  try {
    // The config may name a signer by a relative path, which an agent's tree must not answer.
    const writer = signed ? git.at(git.origin) : git;
    return await writer.run(['commit-tree', ...(signed ? ['-S'] : []), ...parents, commit.tree], {
      input: commit.message,
      env: author
        ? {
            ...env,
            GIT_AUTHOR_NAME: author.name,
            GIT_AUTHOR_EMAIL: author.email,
            GIT_AUTHOR_DATE: author.date,
          }
        : env,
    });
  } catch (error) {
    if (!signed) throw error;
    throw gitError(
      `commit.gpgsign is on, and signing failed. Unlock your signing key. ${messageOf(error)}`,
    );
  }
}

/** A commit that only feeds a computation or carries data, and that no branch will ever hold. */
export const scratchCommit = (
  git: Git,
  tree: string,
  parents: string[],
  message = '',
): Promise<string> =>
  git.run(['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), tree], {
    env: AS_LIZA,
    input: message,
  });

/** Merges two trees from a base of the caller's choice, for which git 2.38 has no flag. */
export async function mergeFrom(
  git: Git,
  { base, ours, theirs }: { base: string; ours: string; theirs: string },
): Promise<TreeMerge> {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  if (base === theirs) return { tree: ours, conflicts: [] };
  const root = await scratchCommit(git, base, []);
  const side = (tree: string): Promise<string> => scratchCommit(git, tree, [root]);
  return mergeTrees(git, ...(await Promise.all([side(ours), side(theirs)])));
}

/** Applies the change between two commits to a third, as a cherry-pick or a revert does. */
export async function applyChange(
  git: Git,
  change: { from: string; to: string },
  onto: string,
): Promise<TreeMerge> {
  const [base, ours, theirs] = await Promise.all([
    git.treeOf(change.from),
    git.treeOf(onto),
    git.treeOf(change.to),
  ]);
  return mergeFrom(git, { base, ours, theirs });
}

/** Merges two commits in the object database alone: no checkout, index or ref changes. */
export async function mergeTrees(git: Git, ours: string, theirs: string): Promise<TreeMerge> {
  const { tree, conflicts } = await mergeWithStages(git, ours, theirs);
  return { tree, conflicts };
}

/** `stages` are the sides of each conflict, as `update-index --index-info` reads them. */
export async function mergeWithStages(
  git: Git,
  ours: string,
  theirs: string,
): Promise<TreeMerge & { stages: string[] }> {
  const flags = ['--write-tree', '--no-messages', '-z'];
  const { exitCode, stdout, stderr } = await git.attempt(['merge-tree', ...flags, ours, theirs]);
  const [tree, ...stages] = stdout.split('\0').filter(Boolean);
  if (exitCode > 1 || !tree) {
    throw gitError(`git cannot merge ${theirs} into ${ours}: ${stderr}`);
  }
  const conflicts = [...new Set(stages.map(pathOfEntry))];
  // Git can report a conflict, such as a split directory rename, and name no file.
  return { tree, stages, conflicts: exitCode === 1 && !conflicts.length ? ['.'] : conflicts };
}
