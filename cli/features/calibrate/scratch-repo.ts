import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { recordRef } from '../../../adapters/branches/integration.js';
import { createCommit } from '../../../adapters/git/commits.js';
import { Git } from '../../../adapters/git/git.js';
import { peekProject } from '../../../adapters/project/project.js';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import { findRepository } from '../../../adapters/project/repository.js';
import { readPipeline } from '../../../adapters/project/user-config.js';
import { envFileOf } from '../../../adapters/providers/env-file.js';
import type { Step } from '../../../adapters/runs/step.js';
import { chooseIsolation } from '../../../adapters/sandbox/isolation.js';
import { stopStep } from '../../../adapters/store/step-folder.js';
import { lizaHome } from '../../../adapters/system/places.js';
import { providerError } from '../../../domain/engine/errors.js';
import type { RunReport } from '../../../domain/engine/task/run.js';
import type { Assignment } from '../../../domain/engine/task/task.js';
import { rolePairOf } from '../../../domain/input/pipeline/pipeline.js';
import type { AgentChoice, Check, Config } from '../../../domain/settings.js';
import type { TaskDraft } from '../../../domain/tasks/draft.js';
import { looseTask } from '../spending/loose-step.js';
import type { PaidSteps } from '../spending/paid-steps.js';

export interface AgentSetup {
  choice: AgentChoice;
  config: Config;
  /** The user's checkout, if there is one. */
  root?: string;
}

interface Scene {
  draft: Omit<TaskDraft, 'priority' | 'dependsOn'>;
  /** By path, what the first commit holds. */
  files?: Record<string, string>;
  checks?: Check[];
}

// The user's own git settings must not change what is committed here.
const GIT_SETTINGS = {
  'commit.gpgsign': 'false',
  'core.autocrlf': 'false',
  'core.excludesFile': '/dev/null',
};

export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

/** A throwaway repository, in which one agent is run exactly as a task's agents are. */
export class ScratchRepo {
  readonly folder = join(lizaHome(), 'rehearsals', randomUUID().slice(0, 8));
  isStopped = false;
  private running?: string;

  constructor(
    private readonly setup: AgentSetup,
    readonly steps: PaidSteps,
  ) {}

  async open(scene: Scene): Promise<{ place: RepoContext; task: Assignment }> {
    const { choice, config, root } = this.setup;
    await mkdir(join(this.folder, 'repository'), { recursive: true });
    const top = await realpath(join(this.folder, 'repository'));
    const git = new Git(top);
    await git.run(['init', '--initial-branch=main', '--template=']);
    for (const setting of Object.entries(GIT_SETTINGS)) await git.run(['config', ...setting]);
    await writeFiles(top, scene.files ?? {});
    await git.run(['add', '--all']);
    const tree = await git.run(['write-tree']);
    const baseCommit = await createCommit(git, { tree, parents: [], message: 'Start\n' });
    for (const ref of ['HEAD', 'refs/heads/integration', recordRef('integration')]) {
      await git.run(['update-ref', ref, baseCommit]);
    }
    // A link, so that its values are stored nowhere else.
    const envFile = envFileOf(choice.provider);
    if (root && existsSync(join(root, envFile)))
      await symlink(join(root, envFile), join(top, envFile));

    const project = await peekProject(await findRepository(top));
    const installed = { doer: [choice], reviewer: [choice], roles: {} };
    const own = { integrationBranch: 'integration', hooks: {}, handoff: { max: 0 } };
    const settings = {
      ...{ baseBranch: 'main', setup: [], checks: scene.checks ?? [] },
      config: { ...config, ...own, copyWorktreeEnvFiles: false },
      agents: { doer: choice, reviewer: choice, roles: {}, installed },
      isolation: await chooseIsolation(config),
    };
    const task = looseTask(scene.draft, rolePairOf(await readPipeline(top)));
    return {
      place: { project: { ...project, home: join(top, '..', 'home') }, settings, git },
      task: { ...task, baseCommit, iteration: 1, phase: { name: 'executing' } },
    };
  }

  /** Undefined if it was stopped before the agent started. */
  async run(step: Step): Promise<RunReport | undefined> {
    this.running = step.folder;
    const event = this.isStopped ? undefined : await this.steps.runAgent(step);
    if (event?.type === 'deferred') throw providerError(event.reason);
    return event?.type === 'ran' ? event.report : undefined;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    if (this.running) await stopStep(this.running);
  }

  remove(): Promise<void> {
    this.running = undefined;
    return rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
