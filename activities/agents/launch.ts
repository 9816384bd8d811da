import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { identityFallback } from '../../adapters/git/commits.js';
import { hookFolderOf, messageHook } from '../../adapters/git/users-hooks.js';
import { hasStarted, jobFiles } from '../../adapters/jobs/job.js';
import { extraSlotNamed } from '../../adapters/project/extra-slots.js';
import { slotVariables } from '../../adapters/project/job-environment.js';
import { folderOf } from '../../adapters/project/membership.js';
import type { Project } from '../../adapters/project/project.js';
import { withoutServiceSecrets } from '../../adapters/project/service-secrets.js';
import { billingOf } from '../../adapters/providers/billing.js';
import { installedVersion } from '../../adapters/providers/cli-version.js';
import { variablesFor } from '../../adapters/providers/env-file.js';
import { providerNamed } from '../../adapters/providers/index.js';
import { chooseAgentFor } from '../../adapters/runs/agent-choice.js';
import { isMetered, meterSpecOf } from '../../adapters/runs/bill.js';
import { parkedProviders } from '../../adapters/runs/parking.js';
import {
  agentJob,
  gitTraceFile,
  promptFile,
  providerOf,
  type RunPlan,
} from '../../adapters/runs/run-plan.js';
import type { Step } from '../../adapters/runs/step.js';
import { sandboxProgram } from '../../adapters/sandbox/isolation.js';
import { runsFolder, stopFileOf, taskFolder } from '../../adapters/store/step-folder.js';
import { fullText, redacted, storedFile } from '../../adapters/store/texts.js';
import { unattendedEnvironment } from '../../adapters/system/environment.js';
import { readText, writeText } from '../../adapters/system/files.js';
import { lizaHome, packagePath, packShelf } from '../../adapters/system/places.js';
import { pinnedTools } from '../../adapters/toolchain/pinned-tools.js';
import { agentId } from '../../domain/engine/names.js';
import { roleIn, type RunRole } from '../../domain/engine/role-pair.js';
import type { StepEvent } from '../../domain/engine/task/events.js';
import type { Conversation } from '../../domain/engine/task/run.js';
import { sideOf } from '../../domain/engine/task/step.js';
import { shellWord } from '../../domain/engine/text.js';
import { hideFromDoers, meetsOtherSide, privatePlaces } from '../acceptance/private-places.js';
import { reviewCheckout } from '../checks/checkout.js';
import { takeSnapshot } from '../damage/snapshot.js';
import { opensRepository } from '../jobs/job-policy.js';
import { needsOf } from '../jobs/provider-needs.js';
import type { JobRequest } from '../jobs/sandbox-request.js';
import { runHook } from '../steps/hooks.js';
import { readyWorktree } from '../steps/worktree.js';
import { callerOf } from './caller.js';
import { doerPrompt } from './prompts/doer.js';
import { passage } from './prompts/prompt.js';
import { reviewerPrompt } from './prompts/reviewer.js';
import { testerPrompt } from './prompts/tester.js';

const MOST_INSTALLATIONS = 3;
const DEFAULT_RUN_MS = 2 * 60 * 60_000;

/** The first review goes on where its agent wrote the tests, and so has read the task already. */
const testersConversation = ({ task, settings }: Step): Conversation | undefined =>
  settings.config.agents.tester ? undefined : task.acceptance?.conversation;

/** Chooses the agent and gets its checkout ready. An event says why there is no run after all. */
export async function planRun(step: Step): Promise<RunPlan | StepEvent> {
  const { task, settings, funds } = step;
  const { phase } = task;
  const roleType = sideOf(task);
  const role = roleIn(task.pair, roleType).name;
  const { config } = settings;
  const extraSlot = step.extraSlot ? await extraSlotNamed(step.project, step.extraSlot) : undefined;
  const parked = await parkedProviders(step.project);
  const chosen = chooseAgentFor(settings, task, roleType, {
    extraSlot: extraSlot?.choice,
    left: funds?.left ?? 1,
    parked,
  });
  if ('wait' in chosen)
    return { type: 'deferred', until: chosen.wait.until, reason: chosen.wait.reason };
  const { provider } = chosen.agent;
  // The workflow then ends the early tester, which has its usual turn later.
  if (meetsOtherSide(step, roleType, provider)) return { type: 'passed' };

  if (roleType === 'tester' || (roleType === 'reviewer' && task.acceptance?.tests))
    await hideFromDoers(step);
  const judged =
    roleType === 'reviewer'
      ? task.reviewCommit
      : (task.agenda ?? roleType === 'tester') && task.baseCommit;
  const site = { ...step, slot: task.earlyTester?.slot ?? step.slot };
  const cwd = judged ? await reviewCheckout(site, judged) : (await readyWorktree(step))?.path;
  const variables = { LIZA_ROLE: role, LIZA_ROLE_TYPE: roleType };
  if (!cwd) return { type: 'passed' };
  if (
    !task.agenda &&
    roleType !== 'tester' &&
    !(await runHook(step, `before_${roleType}`, cwd, variables))
  )
    return { type: 'passed' };
  const conversation =
    phase.name === 'reviewing'
      ? (phase.conversation ?? testersConversation(step))
      : task.conversation;
  const adapter = providerNamed(provider, config.providers);
  const resumes = conversation?.provider === provider && adapter.resumes;
  const sandbox = sandboxProgram(settings.isolation);
  const isKeptOut = sandbox && !opensRepository(step.project, config.sandboxRules);
  return {
    roleType,
    agent: agentId(role, step.slot, task.approvals.length),
    ...chosen.agent,
    choice: chosen.reason,
    billing: (await billingOf(adapter, step.project.root)).kind,
    cliVersion: await installedVersion(adapter, step.project.root),
    funds,
    custom: Object.hasOwn(config.providers, provider) ? config.providers[provider] : undefined,
    iteration: task.iteration,
    cwd,
    resumed: resumes ? conversation : undefined,
    sandbox,
    before: isKeptOut ? undefined : await takeSnapshot(step),
  };
}

/** A folder whose `liza` is this very installation, however it was started. */
async function commandFolder(project: Project): Promise<string> {
  const file = join(project.home, 'bin', 'liza');
  const [node, entry] = [process.execPath, packagePath('bin', 'liza.js')].map(shellWord);
  const line = `[ -x ${node} ] && [ -f ${entry} ] && exec ${node} ${entry} "$@"`;
  // A run that another installation began cannot see this one from its sandbox, and keeps its own.
  const [, ...earlier] = (await readText(file))?.trimEnd().split('\n') ?? [];
  const lines = [...new Set([line, ...earlier])].slice(0, MOST_INSTALLATIONS);
  if (earlier[0] !== line) await writeText(file, `#!/bin/sh\n${lines.join('\n')}\n`, 0o755);
  return dirname(file);
}

/** The places to which a prompt may point. A planner is to look at the other repositories too. */
function quotedPlaces({ project, settings, task, inquiry }: Step, roleType: RunRole): string[] {
  const shared = [join(lizaHome(), 'skills'), packShelf()];
  const own = join(project.root, '.liza');
  if (roleType === 'tester') return [...shared, join(own, 'lessons.md'), join(own, 'context.md')];
  const output = task.output && storedFile(project, task.output);
  const repos = inquiry ? (settings.config.repos ?? []) : [];
  return [
    ...[...shared, runsFolder(project), own, ...(output ? [output] : [])],
    ...repos.map((route) => folderOf(project.root, route)).filter((it) => it !== project.root),
  ];
}

export async function launchOf(step: Step, plan: RunPlan): Promise<JobRequest> {
  const { project, task, folder } = step;
  const { roleType, cwd, resumed } = plan;
  const { timeouts } = step.settings.config;
  const role = roleIn(task.pair, roleType);
  const nudge = 'nudge' in task.phase ? task.phase.nudge : undefined;
  const caller = await callerOf(step, roleType);
  const { reviewCommit, criteria, items, boardFile } = caller;
  const trace = gitTraceFile(folder);
  await mkdir(dirname(trace), { recursive: true });

  const hook = caller.git && (await messageHook(step));
  const variables = {
    ...slotVariables(project, step.slot),
    ...(await identityFallback(step.git)),
    LIZA_ROLE: role.name,
    LIZA_ROLE_TYPE: caller.roleType,
    LIZA_ROLE_PAIR: task.pair.name,
    ...(boardFile && { LIZA_BOARD: boardFile }),
    ...(task.agenda && {
      LIZA_WAKE: task.agenda.map(({ wake, subject }) => `${wake} ${subject}`).join('\n'),
    }),
    ...(hook && {
      LIZA_COMMIT_HOOK: hook,
      LIZA_COMMIT_MESSAGE: fullText(project, task.message ?? ''),
      LIZA_BASE_COMMIT: task.baseCommit ?? '',
    }),
    ...(roleType === 'tester' && { LIZA_BASE_COMMIT: task.baseCommit ?? '' }),
    LIZA_TASK: task.id,
    LIZA_RECALL: [task, ...(task.forkOf?.sharesContext ? [task.forkOf] : [])]
      .map((one) => taskFolder(project, one))
      .join(delimiter),
    LIZA_ITERATION: String(task.iteration),
    LIZA_AGENT_ID: plan.agent,
    ...(reviewCommit && {
      LIZA_REVIEW_COMMIT: reviewCommit,
      LIZA_CRITERIA: String(criteria),
      LIZA_DECLARED_ITEMS: String(items),
    }),
    // If the worktree's .git goes missing, git must not find the user's repository above it.
    GIT_CEILING_DIRECTORIES: dirname(cwd),
    GIT_TRACE2_EVENT: trace,
    GIT_TRACE2_EVENT_BRIEF: '1',
  };
  const promptFor = { doer: doerPrompt, reviewer: reviewerPrompt, tester: testerPrompt }[roleType];
  const request = {
    // A tester needs a doer's tools.
    roleType: roleType === 'tester' ? 'doer' : roleType,
    cwd,
    variables,
    prompt: await redacted(
      project,
      plan.asksHandoff ? passage('hand-over') : await promptFor(step, nudge, resumed),
    ),
    mailbox: jobFiles(agentJob(folder)).mailbox,
    model: plan.model,
    effort: plan.effort,
    options: plan.options,
    capUsd: plan.funds?.allowance.usd,
    earlierUsd: resumed?.usage.costUsd,
    sessionId: resumed?.id,
    isSandboxed: Boolean(plan.sandbox),
    guards: { mustClose: !task.agenda && !step.isUnreminded },
    writablePaths: [dirname(trace)],
    path: [await commandFolder(project), ...(await pinnedTools(project, cwd)), process.env.PATH]
      .filter(Boolean)
      .join(delimiter),
  };
  if (!existsSync(promptFile(folder))) await writeText(promptFile(folder), request.prompt);
  const provider = providerOf(plan);
  // A run that is under way has its variables, and a slip in the file must not cut Liza off from it.
  const isUnderWay = await hasStarted(agentJob(folder));
  const own = isUnderWay ? {} : await variablesFor(project.root, plan.provider);
  const inherited = { ...withoutServiceSecrets(step.settings, unattendedEnvironment(cwd)), ...own };
  const { command, stdin, env, defaults, prepare } = provider.launch({ ...request, inherited });
  const whole = {
    ...defaults,
    ...inherited,
    ...variables,
    PATH: request.path,
    ...env,
  };
  // It lies among the other checkouts', which are hidden beside a tester.
  const ownGitDir = task.earlyTester && caller.git?.GIT_DIR;
  const places = {
    checkout: cwd,
    writable: request.writablePaths,
    readable: [
      ...quotedPlaces(step, roleType),
      ...(hook ? [hookFolderOf(hook), hook] : []),
      ...(ownGitDir ? [ownGitDir] : []),
    ],
    hidden: await privatePlaces(step, plan, whole),
    isBlind: roleType === 'tester',
  };
  return {
    env: { ...whole, ...(isUnderWay ? {} : await prepare?.(whole)) },
    sandboxRequest: plan.sandbox
      ? { ...places, program: plan.sandbox, provider: await needsOf(plan, whole, Object.keys(own)) }
      : undefined,
    spec: {
      command,
      cwd,
      stdin,
      stopFile: stopFileOf(folder),
      deadlineMs: timeouts.runMs ?? role.executionMs ?? DEFAULT_RUN_MS,
      idleMs: timeouts.idleMs,
      retryNotice: provider.silentRetry?.notice,
      budget: {
        timeMs: plan.funds?.allowance.timeMs,
        until: plan.funds?.until,
        meter: isMetered(plan) ? meterSpecOf(plan, step.settings.config) : undefined,
      },
      sessionLogs: provider.sessionLog?.folder(whole, cwd),
      lifeSigns: [cwd, ...(provider.logPaths?.(request) ?? [])],
      mailbox: { caller, closingGraceMs: timeouts.closingGraceMs },
    },
  };
}
