import { configError } from '../../domain/engine/errors.js';
import { Git } from '../git/git.js';
import { type Settings, storedSettings } from '../records/settings.js';
import type { Project } from './project.js';

/** What an activity works with. */
export interface RepoContext {
  project: Project;
  settings: Settings;
  git: Git;
}

export async function openRepoContext(project: Project): Promise<RepoContext> {
  const settings = await storedSettings(project);
  if (!settings) throw configError('The project has not been started. Run liza run.');
  return { project, settings, git: new Git(project.root, settings.config.timeouts.gitMs) };
}
