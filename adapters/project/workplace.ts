import { LizaError } from '../../domain/engine/errors.js';
import { Git } from '../git/git.js';
import type { Project } from './project.js';
import { storedSettings, type Settings } from '../records/settings.js';

/** What an activity works with. */
export interface Workplace {
  project: Project;
  settings: Settings;
  git: Git;
}

export async function workplaceOf(project: Project): Promise<Workplace> {
  const settings = await storedSettings(project);
  if (!settings) throw new LizaError('config', 'The project has not been started. Run liza run.');
  return { project, settings, git: new Git(project.root, settings.config.timeouts.gitMs) };
}
