import type { Config } from '../../domain/settings.js';
import { checksOfBase } from './checks-in-force.js';
import { Git } from '../git/git.js';
import { assertProvidersExist } from './choose-agents.js';
import { chooseLine } from './choose-line.js';
import { readMembership } from './membership.js';
import type { Project } from './project.js';
import { storedSettings, type Settings } from '../records/settings.js';

/** Reads the config and detects the rest. `top` is the checkout that the person is in. */
export async function resolveSettings(
  project: Project,
  top: string,
  given?: Config,
): Promise<Settings> {
  const stored = await storedSettings(project);
  const { config, repo, inheritsFrom } = given
    ? { ...stored, config: given }
    : await readMembership(project);
  assertProvidersExist(config);
  const git = new Git(top, config.timeouts.gitMs);
  const { line, lines } = await chooseLine({ project, git }, config, stored);
  const baseBranch = line.base;
  const base = (await git.tipOf(baseBranch)) ?? baseBranch;
  return {
    config: { ...config, integrationBranch: line.branch },
    baseBranch,
    lines,
    repo,
    inheritsFrom,
    ...(await checksOfBase(git, base, { config, baseBranch }, stored)),
    agents: stored?.agents,
    forge: stored?.forge,
    pipeline: stored?.pipeline,
    prompts: stored?.prompts,
    packs: stored?.packs,
    houseRules: stored?.houseRules,
  };
}
