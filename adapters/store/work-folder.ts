import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { Task } from '../../domain/engine/task/task.js';
import type { Project } from '../project/project.js';
import { writeText } from '../system/files.js';
import { ensureFolder } from './folders.js';

// Worktrees lie beside the repository. Inside it, the user's test runner and linter would find
// them, and under a folder such as ~/.liza, tools that shun dot folders would find nothing in them.

type Repository = Pick<Project, 'root' | 'id'>;

function canHoldWork(parent: string, root: string): boolean {
  try {
    accessSync(parent, constants.W_OK);
    // Around a repository that is a volume of its own, all else may go with the container.
    return statSync(parent).dev === statSync(root).dev;
  } catch {
    return false;
  }
}

/** Undefined where the repository's parent folder cannot hold it. */
export function workFolderOf({ root, id }: Repository): string | undefined {
  const folder = join(dirname(root), `${id}-worktrees`);
  return existsSync(folder) || canHoldWork(dirname(root), root) ? folder : undefined;
}

/** Where tasks' worktrees can be. New ones go into the first. */
export function taskFolders(project: Repository): string[] {
  const work = workFolderOf(project);
  return [...(work ? [join(work, 'tasks')] : []), join(project.root, '.worktrees')];
}

/** One that is in the repository stays there, since its agent may be at work. */
export function worktreeOf(project: Repository, task: string): string {
  const places = taskFolders(project).map((folder) => join(folder, task));
  return places.findLast((place, at) => !at || existsSync(place)) ?? '';
}

export const isTaskWorktree = (project: Repository, path: string): boolean =>
  taskFolders(project).includes(dirname(path));

/** For checks and reviews. A command that keeps its runs in a home of its own has them there too. */
export function checkoutsFolder(project: Project): string {
  const work = basename(project.home) === project.id ? workFolderOf(project) : undefined;
  return join(work ?? project.home, 'checkouts');
}

export async function ensureWorkFolder(project: Project): Promise<void> {
  const work = workFolderOf(project);
  if (!work) return void (await ensureFolder(project, '.worktrees'));
  // Others may be able to read the parent folder, and not the repository.
  await mkdir(work, { recursive: true, mode: 0o700 });
  // Not `*`, which some linters would apply to the files of each checkout.
  const rules = join(work, '.gitignore');
  if (!existsSync(rules)) await writeText(rules, '/.gitignore\n/tasks/\n/checkouts/\n');
}

/** From the repository's top. Undefined for a task that has none, without a look at the disk. */
export const shownWorktree = (project: Repository, task: Task): string | undefined =>
  task.worktree === 'in-use' || task.keptWorktree !== undefined
    ? relative(project.root, worktreeOf(project, task.id))
    : undefined;
