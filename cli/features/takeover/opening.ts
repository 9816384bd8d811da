import { dirname } from 'node:path';
import { withSite } from '../../../adapters/git/worktree-registry.js';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import { withoutServiceSecrets } from '../../../adapters/project/service-secrets.js';
import { billingOf } from '../../../adapters/providers/billing.js';
import { variablesFor } from '../../../adapters/providers/env-file.js';
import { allProviders } from '../../../adapters/providers/index.js';
import { chooseAgentFor, type ChosenAgent } from '../../../adapters/runs/agent-choice.js';
import { planFile, type RunPlan } from '../../../adapters/runs/run-plan.js';
import type { Visit } from '../../../adapters/runs/takeover-meter.js';
import { stepFolder } from '../../../adapters/store/step-folder.js';
import { worktreeOf } from '../../../adapters/store/work-folder.js';
import { neutralEnvironment } from '../../../adapters/system/environment.js';
import { findExecutable } from '../../../adapters/system/executables.js';
import { readJson } from '../../../adapters/system/files.js';
import { openTaskTree } from '../../../adapters/worktrees/task-commit.js';
import { gitError } from '../../../domain/engine/errors.js';
import { taskBranch } from '../../../domain/engine/names.js';
import type { Task } from '../../../domain/engine/task/task.js';

/** What a person who takes a task over is given. */
export interface Opening {
  cwd: string;
  command: string[];
  env: Record<string, string>;
  /** Says what is opened, and why it is not the doer's conversation. */
  notice: string;
  /** Absent for a shell. */
  visit?: Visit;
}

/** With its own git directory back, and in it all that a sandboxed doer committed. */
async function worktreeFor({ project, git }: RepoContext, id: string): Promise<string> {
  const path = worktreeOf(project, id);
  if (await withSite(git, path, (site) => openTaskTree(site, taskBranch(id)))) return path;
  throw gitError(
    `${path} is gone. liza unblock-task ${id} restores it from its branch, and lets the doer go on.`,
  );
}

async function doerOf(
  { project, settings }: RepoContext,
  task: Task,
): Promise<ChosenAgent | undefined> {
  const run = task.runs.findLast(({ roleType }) => roleType === 'doer');
  // The plan has the model as it was asked for, and the provider's options.
  if (run)
    return (
      (await readJson<RunPlan>(planFile(stepFolder(project, { ...task, step: run.step })))) ?? run
    );
  const chosen = chooseAgentFor(settings, task, 'doer', { left: 1, parked: new Map() });
  return 'agent' in chosen ? chosen.agent : undefined;
}

export async function openingFor(
  place: RepoContext,
  task: Task,
  wantsShell: boolean,
): Promise<Opening> {
  const { project, settings } = place;
  const cwd = await worktreeFor(place, task.id);
  // As for a run: git must not find the repository above, nor an install rewrite the shared config.
  const env = {
    ...neutralEnvironment(),
    PWD: cwd,
    GIT_CEILING_DIRECTORIES: dirname(cwd),
    HUSKY: '0',
  };
  const shell = (why: string): Opening => ({
    cwd,
    command: [process.env.SHELL || '/bin/sh'],
    env,
    notice: `${why}This is a shell in ${cwd}.`,
  });
  const doer = wantsShell ? undefined : await doerOf(place, task);
  if (!doer) return shell('');
  const { provider: name, model, effort, options, vendor } = doer;
  const provider = allProviders(settings.config.providers).find((one) => one.name === name);
  if (!provider?.interactive) return shell(`The provider ${name} has no interactive mode. `);

  const conversation = task.conversation?.provider === name ? task.conversation : undefined;
  const launch = provider.interactive.launch({ cwd, conversation, model, effort, options });
  const [program = name] = launch.command;
  if (!(await findExecutable(program))) return shell(`${program} is not on your PATH. `);
  const lack = provider.resumes
    ? 'The doer left no conversation'
    : `Runs of ${name} cannot be resumed`;
  // The provider's own file may name the folder that holds its conversations.
  const whole = {
    ...withoutServiceSecrets(settings, env),
    ...(await variablesFor(project.root, name)),
    ...launch.env,
  };
  const folder = provider.sessionLog?.folder(whole, cwd);
  const { kind: billing } = await billingOf(provider, project.root);
  const { id, step, iteration } = task;
  return {
    cwd,
    command: launch.command,
    env: whole,
    notice: conversation
      ? `This is the doer's ${name} conversation, in ${cwd}.`
      : `${lack}, so this is a new ${name} conversation, in ${cwd}.`,
    visit: {
      ...{ task: id, step, started: new Date().toISOString() },
      plan: {
        roleType: 'doer',
        agent: 'person',
        provider: name,
        model,
        vendor,
        billing,
        iteration,
        cwd,
      },
      log: folder === undefined ? undefined : { folder, cwd, sessionId: conversation?.id },
    },
  };
}
