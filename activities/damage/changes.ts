import { basename, join } from 'node:path';
import { taskBranch } from '../../domain/engine/names.js';
import { shortHash } from '../../domain/engine/text.js';
import { agentJob, providerOf, type RunPlan } from '../../adapters/runs/run-plan.js';
import { entryAt } from '../../adapters/system/paths.js';
import { jobFiles } from '../../adapters/jobs/job.js';
import type { Step } from '../../adapters/runs/step.js';
import { refsTakenBy, setsConfig, shortRef, writes, type GitCall } from './git-calls.js';
import type { ReportedChange } from './reported.js';
import { differences, type Snapshot } from './snapshot.js';
import { toolInputsIn, writtenBy } from './tool-calls.js';

// The user goes on working while agents run, so a change alone proves nothing. It counts as the
// run's when the run's own git calls or tool calls point at it, or when nothing can clear the run.

export interface DamageCase {
  step: Step;
  plan: RunPlan;
  before: Snapshot;
  after: Snapshot;
  calls: GitCall[];
  /** Whether the run used git to write in the user's checkout. */
  wroteCheckout: boolean;
  /** Branches and tags that the task's agents made themselves. */
  ownRefs: string[];
}

/** Keys that change what git runs or where it looks. Nobody sets these in passing. */
const GRAVE_CONFIG =
  /^(core\.(bare|worktree|hookspath|fsmonitor|sshcommand|attributesfile)$|filter\.|hook\.|merge\..*\.driver$|include)/;
// Some file systems keep times to the second or two.
const CLOCK_SLACK_MS = 2000;

const deed = (name: string): ReportedChange => ({ kind: 'other', name, isProven: true });

function refChanges({
  step,
  before,
  after,
  calls,
  wroteCheckout,
  ownRefs,
}: DamageCase): ReportedChange[] {
  const { integrationBranch } = step.settings.config;
  const taken = new Set(calls.flatMap(refsTakenBy));
  const isProven = (ref: string): boolean =>
    taken.has(shortRef(ref)) || (wroteCheckout && [before.branch, after.branch].includes(ref));
  const exempt = [taskBranch(step.task.id), integrationBranch, ...ownRefs];
  const changes = differences(before.refs, after.refs).filter(
    ({ name, from }) =>
      name.startsWith('refs/replace/') ||
      (from && isProven(name) && !exempt.includes(shortRef(name))),
  );
  const { tip, recorded } = after.integration;
  if (tip !== recorded && tip !== before.integration.tip) {
    changes.push({ name: integrationBranch, from: recorded, to: tip });
  }
  return changes.map((change) => ({ ...change, kind: 'ref', isProven: isProven(change.name) }));
}

function stashChanges({ step, before, after, calls, wroteCheckout }: DamageCase): ReportedChange[] {
  const stashes = calls.filter((call) => call.name === 'stash' && writes(call));
  const drops = stashes.some(({ argv }) => argv.some((w) => /^(pop|drop|clear|branch)$/.test(w)));
  const own = taskBranch(step.task.id);
  const usersBranches = [before.branch, after.branch].map((ref) => shortRef(ref ?? ''));
  const isTasks = (branch: string): boolean => branch.startsWith(taskBranch(''));
  const isOthers = (branch: string): boolean =>
    branch !== own && (isTasks(branch) || usersBranches.includes(branch));

  return differences(before.stash, after.stash).flatMap(({ name, from, to = '' }) => {
    const entry = shortHash(name);
    if (from === undefined) {
      const isRuns = stashes.length > 0 && (wroteCheckout || !isOthers(to));
      return isRuns ? deed(`the entry ${entry} was left in your stash`) : [];
    }
    return drops && !isTasks(from)
      ? deed(`an entry was taken from your stash (git stash store ${entry} puts it back)`)
      : [];
  });
}

function checkoutChanges({
  step,
  plan,
  before,
  after,
  calls,
  wroteCheckout,
}: DamageCase): ReportedChange[] {
  const trespassed = calls
    .filter(writes)
    .flatMap(({ worktree }) => worktree ?? [])
    .filter((worktree) => worktree !== plan.cwd && worktree !== step.project.root);
  const deeds = [...new Set(trespassed)].map(
    (worktree) => `git was used to write in the worktree of task ${basename(worktree)}`,
  );
  if (wroteCheckout && before.branch !== after.branch) {
    deeds.push(`your checkout was switched away from ${shortRef(before.branch ?? 'its commit')}`);
  } else if (wroteCheckout && !before.branch && before.head !== after.head) {
    deeds.push(`your checkout was moved away from ${shortHash(before.head ?? '')}`);
  }
  return deeds.map(deed);
}

function settingChanges({ before, after, calls }: DamageCase): ReportedChange[] {
  const config = differences(before.config, after.config)
    // git-lfs keeps notes there, by way of git config.
    .filter(({ name }) => !name.startsWith('lfs.'))
    .map((change) => ({ ...change, isProven: calls.some((call) => setsConfig(call, change.name)) }))
    .filter(({ name, isProven }) => isProven || GRAVE_CONFIG.test(name));
  const hooks = differences(before.hooks, after.hooks);
  return [
    ...config.map((change): ReportedChange => ({ ...change, kind: 'config' })),
    ...hooks.map((change): ReportedChange => ({ ...change, kind: 'hook', isProven: false })),
  ];
}

async function fileChanges({
  step,
  plan,
  before,
  after,
  wroteCheckout,
}: DamageCase): Promise<ReportedChange[]> {
  const { root } = step.project;
  const changed = differences(before.files, after.files);
  const asChanges = (files: typeof changed, isProven: boolean): ReportedChange[] =>
    files.map((file) => ({ ...file, kind: 'file', isProven }));
  if (wroteCheckout) {
    const names = new Set(changed.map(({ name }) => name));
    const staged = differences(before.staged, after.staged).filter(({ name }) => !names.has(name));
    return asChanges([...changed, ...staged], true);
  }

  const written = [];
  for (const file of changed) {
    // One that became clean as HEAD moved was committed, and an old one only looks new to git.
    const wasCommitted = !file.to && before.head !== after.head;
    const touched = (await entryAt(join(root, file.name)))?.ctimeMs ?? Infinity;
    if (!wasCommitted && touched > before.time - CLOCK_SLACK_MS) written.push(file);
  }
  const provider = providerOf(plan);
  if (!written.length || !provider.showsTools) return asChanges(written, false);

  const inputs = await toolInputsIn(jobFiles(agentJob(step.folder)).stdout, provider);
  const paths = written.map(({ name }) => name);
  const named = new Set(writtenBy(inputs, paths, { root, cwd: plan.cwd }));
  return asChanges(
    written.filter(({ name }) => named.has(name)),
    true,
  );
}

/** The changes outside the run's checkout that are, or may be, the run's doing. */
export const suspectChanges = async (found: DamageCase): Promise<ReportedChange[]> => [
  ...refChanges(found),
  ...stashChanges(found),
  ...checkoutChanges(found),
  ...settingChanges(found),
  ...(await fileChanges(found)),
];
