import { basename, dirname } from 'node:path';
import { taskBranch } from '../../domain/names.js';
import { listSome, shortHash } from '../../domain/text.js';
import { agentJob, gitTraceFile, providerOf, type RunPlan } from '../agents/run-plan.js';
import { jobFiles } from '../runner/job.js';
import type { Step } from '../steps/once.js';
import { gitCallsIn, toolInputsIn, type GitCall } from './evidence.js';
import { differences, takeSnapshot, type Snapshot } from './snapshot.js';

// The user goes on working while agents run, so a change alone proves nothing. It counts as the
// run's when the run's own git calls or tool calls point at it, or when nothing can clear the run.

const WRITES_CHECKOUT = new Set(
  (
    'add am apply checkout checkout-index cherry-pick clean commit merge mv pull read-tree ' +
    'rebase reset restore revert rm stash switch symbolic-ref update-index update-ref'
  ).split(' '),
);
const MOVES_NAMED_REF = new Set(
  'branch checkout fetch push switch symbolic-ref tag update-ref worktree'.split(' '),
);
/** Keys that change what git runs or where it looks. Nobody sets these in passing. */
const GRAVE_CONFIG =
  /^(core\.(bare|worktree|hookspath|fsmonitor|sshcommand|attributesfile)$|filter\.|merge\..*\.driver$|include)/;

interface Case {
  step: Step;
  before: Snapshot;
  after: Snapshot;
  calls: GitCall[];
  /** Whether the run used git to write in the user's checkout. */
  wroteCheckout: boolean;
}

const shortRef = (ref: string): string => ref.replace(/^refs\/(heads|tags)\//, '');

/** The words of a call that may name a ref that it moves. */
function targetsOf({ name = '', argv }: GitCall): string[] {
  if (!MOVES_NAMED_REF.has(name) || argv.includes('--')) return [];
  const words = argv.slice(argv.indexOf(name) + 1);
  // After `checkout -b new old`, the old branch is only a starting point.
  const creates = name === 'branch' ? -1 : words.findIndex((word) => /^-[bcBC]$/.test(word));
  const targets = creates < 0 ? words : words.slice(creates + 1, creates + 2);
  return targets.map((word) => shortRef(word.replace(/^.*:|^\+/, '')));
}

function refDamage({ step, before, after, calls, wroteCheckout }: Case): string[] {
  const { integrationBranch } = step.settings.config;
  const [old, now] = [new Map(before.refs), new Map(after.refs)];
  const isNamed = (ref: string): boolean =>
    calls.some((call) => targetsOf(call).includes(shortRef(ref)));
  const isCulprit = (ref: string): boolean => {
    if (ref.startsWith('refs/replace/')) return true;
    if (ref === 'refs/stash') {
      return calls.some(({ name, argv }) => name === 'stash' && !argv.includes('list'));
    }
    return old.has(ref) && (isNamed(ref) || (wroteCheckout && ref === before.branch));
  };
  const describe = (ref: string, from?: string, to?: string): string =>
    from
      ? `${shortRef(ref)} was ${to ? `moved to ${shortHash(to)}` : 'deleted'} (it was at ${shortHash(from)})`
      : `${shortRef(ref)} was created`;

  const own = [taskBranch(step.task.id), integrationBranch];
  const found = differences(before.refs, after.refs)
    .filter((ref) => !own.includes(shortRef(ref)) && isCulprit(ref))
    .map((ref) => describe(ref, old.get(ref), now.get(ref)));
  const { tip, recorded } = after.integration;
  if (tip !== recorded && tip !== before.integration.tip) {
    found.push(describe(integrationBranch, recorded, tip));
  }
  if (wroteCheckout && before.branch !== after.branch) {
    found.push(`your checkout was switched away from ${shortRef(before.branch ?? 'its commit')}`);
  }
  return found;
}

function configDamage({ before, after, calls }: Case): string[] {
  const isSet = (key: string): boolean =>
    calls.some(
      ({ name, argv }) =>
        (name === 'config' && argv.some((word) => word.toLowerCase() === key.toLowerCase())) ||
        (name === 'remote' && key.startsWith('remote.') && argv.length > 3),
    );
  const keys = differences(before.config, after.config).filter(
    (key) => GRAVE_CONFIG.test(key) || isSet(key),
  );
  return keys.length ? [`the shared git config changed: ${listSome(keys)}`] : [];
}

async function fileDamage(found: Case, plan: RunPlan): Promise<string[]> {
  const { step, before, after, wroteCheckout } = found;
  const stillDirty = new Set(after.files.map(([path]) => path));
  // Files that became clean as HEAD moved were committed, which is the user's doing or a ref's.
  const changed = differences(before.files, after.files).filter(
    (path) => stillDirty.has(path) || before.head === after.head || wroteCheckout,
  );
  if (wroteCheckout) changed.push(...differences(before.staged, after.staged));

  const provider = providerOf(plan);
  let suspect = [...new Set(changed)];
  if (suspect.length && provider.showsTools && !wroteCheckout) {
    const { root } = step.project;
    const inputs = (await toolInputsIn(jobFiles(agentJob(step.folder)).stdout, provider))
      .map((input) => input.replaceAll(plan.cwd, ''))
      .filter((input) => input.includes(root) || input.includes('../..'));
    suspect = suspect.filter((path) => inputs.some((input) => input.includes(basename(path))));
  }
  return suspect.length ? [`files in your own checkout changed: ${listSome(suspect)}`] : [];
}

/** Says what changed outside the run's checkout. Nothing is put back: that is a person's choice. */
export async function findDamage(step: Step, plan: RunPlan): Promise<string | undefined> {
  const { before } = plan;
  const after = await takeSnapshot(step);
  if (JSON.stringify(before) === JSON.stringify(after)) return undefined;

  const { root } = step.project;
  // A test suite may use git on repositories of its own.
  const calls = (await gitCallsIn(gitTraceFile(step.folder))).filter(
    ({ worktree }) =>
      !worktree ||
      [root, plan.cwd].includes(worktree) ||
      dirname(worktree) === `${root}/.worktrees`,
  );
  const wroteCheckout = calls.some(
    ({ name = '', worktree }) => worktree === root && WRITES_CHECKOUT.has(name),
  );
  const found = { step, before, after, calls, wroteCheckout };
  const damage = [...refDamage(found), ...configDamage(found), ...(await fileDamage(found, plan))];
  if (!damage.length) return undefined;
  return (
    `While ${plan.agent} ran for task ${step.task.id}, something changed outside its worktree: ` +
    `${listSome(damage, 8)}. Liza has undone nothing, and merges nothing until you have looked.`
  );
}
