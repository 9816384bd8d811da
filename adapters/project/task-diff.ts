import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../../domain/engine/task/task.js';
import { Git } from '../git/git.js';
import type { Project } from './project.js';
import { storedSettings } from '../records/settings.js';
import { readClaim, treeOf } from './claims.js';

type Form = '--stat' | '--patch';

const DIFF = ['diff', '--no-ext-diff'];

/** An index of its own shows new files too, and leaves the working agent's index alone. */
async function worktreeDiff(
  project: Project,
  task: Task,
  base: string,
  form: Form,
): Promise<string> {
  const tree = treeOf(project, task.id, await readClaim(project, task.id));
  const git = new Git(tree.path);
  // Not in the temp folder, where a job could swap it.
  const folder = await mkdtemp(join(project.store, 'diff-'));
  const env = { GIT_INDEX_FILE: join(folder, 'index') };
  try {
    await git.run(['read-tree', 'HEAD'], { env });
    const junk = tree.junkFolders.map((name) => `--exclude=${name}/`);
    const others = await git.list(['ls-files', '-z', '-o', '--exclude-standard', ...junk], { env });
    const input = others.filter((path) => !tree.exclude.includes(path)).join('\0');
    const add = [
      '--literal-pathspecs',
      'add',
      '-N',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
    ];
    if (input) await git.attempt(add, { env, input });
    // To look into a submodule, git would obey a config that the agent can write.
    return await git.run(
      [...DIFF, '--ignore-submodules=dirty', '--submodule=short', form, base, '--'],
      { env },
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** What the task merged, has in its worktree, or left under a saved ref. */
export async function taskDiff(project: Project, task: Task, form: Form): Promise<string> {
  const git = new Git(project.root);
  const { phase, baseCommit } = task;
  // A forge may have rebased the commits, and then only the last is its merge commit.
  if (phase.name === 'merged' && !(task.delivery && baseCommit)) {
    return git.run([...DIFF, form, phase.onto, phase.mergeCommit, '--']);
  }
  if (!baseCommit) return '';
  const hasWorktree = existsSync(join(treeOf(project, task.id).path, '.git'));
  if (hasWorktree) return worktreeDiff(project, task, baseCommit, form);
  const work = task.away?.work ?? task.savedRefs.at(-1) ?? task.reviewCommit;
  return work ? git.run([...DIFF, form, baseCommit, work, '--']) : '';
}

export async function unlandedDiff(project: Project, form: Form): Promise<string> {
  const settings = await storedSettings(project);
  const git = new Git(project.root);
  const tip = settings && (await git.tipOf(settings.config.integrationBranch));
  return tip ? git.run([...DIFF, form, `refs/heads/${settings.baseBranch}...${tip}`, '--']) : '';
}
