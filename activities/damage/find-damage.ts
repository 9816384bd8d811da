import { join } from 'node:path';
import { gitTraceFile, type RunPlan } from '../../adapters/runs/run-plan.js';
import type { Step } from '../../adapters/runs/step.js';
import { taskFolder } from '../../adapters/store/step-folder.js';
import { isTaskWorktree } from '../../adapters/store/work-folder.js';
import { readJson, writeJson } from '../../adapters/system/files.js';
import { listSome, shortHash } from '../../domain/engine/text.js';
import { suspectChanges } from './changes.js';
import { type GitCall, gitCallsIn, shortRef, writes } from './git-calls.js';
import { type ReportedChange, unreported } from './reported.js';
import { differences, type Stamps, takeSnapshot } from './snapshot.js';

// Each one costs a write, and a checkout that was wrecked has thousands.
const MOST_REMEMBERED = 200;

const LISTS = {
  config: 'the shared git config changed',
  hook: 'git hooks changed',
  file: 'files in your own checkout changed',
};

function describeRef({ name, from, to }: ReportedChange): string {
  if (!from) return `${shortRef(name)} was created`;
  const how = to ? `moved to ${shortHash(to)}` : 'deleted';
  return `${shortRef(name)} was ${how} (it was at ${shortHash(from)})`;
}

function describe(changes: ReportedChange[]): string {
  const of = (kind: string): ReportedChange[] => changes.filter((change) => change.kind === kind);
  const names = (kind: string): string[] => of(kind).map(({ name }) => name);
  const lists = Object.entries(LISTS).flatMap(([kind, title]) =>
    of(kind).length ? `${title}: ${listSome(names(kind))}` : [],
  );
  const deeds = listSome([...of('ref').map(describeRef), ...names('other')], 8);
  return [deeds, ...lists].filter(Boolean).join('; ');
}

/** Adds the refs that this run made to those of the task's earlier runs, and gives the earlier. */
async function ownRefsOf(step: Step, refs: [Stamps, Stamps], calls: GitCall[]): Promise<string[]> {
  const file = join(taskFolder(step.project, step.task), 'refs.json');
  const known = (await readJson<string[]>(file)) ?? [];
  const made = differences(...refs)
    .flatMap(({ name, from }) => (from ? [] : shortRef(name)))
    .filter((ref) => calls.some(({ argv }) => argv.includes(ref)));
  if (made.length) await writeJson(file, [...known, ...made]);
  return known;
}

/** Says what changed outside the run's checkout. Nothing is put back: that is a person's choice. */
export async function findDamage(step: Step, plan: RunPlan): Promise<string | undefined> {
  const { before } = plan;
  if (!before) return undefined;
  const after = await takeSnapshot(step);
  const { root } = step.project;
  // A test suite may use git on repositories of its own.
  const calls = (await gitCallsIn(gitTraceFile(step.folder))).filter(
    ({ worktree }) =>
      !worktree || [root, plan.cwd].includes(worktree) || isTaskWorktree(step.project, worktree),
  );
  const wroteCheckout = calls.some((call) => call.worktree === root && writes(call));
  const ownRefs = await ownRefsOf(step, [before.refs, after.refs], calls);
  const found = await suspectChanges({ step, plan, before, after, calls, wroteCheckout, ownRefs });
  const changes = [
    ...(await unreported(step, before.time, found.slice(0, MOST_REMEMBERED))),
    ...found.slice(MOST_REMEMBERED),
  ];
  if (!changes.length) return undefined;

  const run = `${plan.agent} ran for task ${step.task.id}`;
  const proven = describe(changes.filter(({ isProven }) => isProven));
  const unproven = describe(changes.filter(({ isProven }) => !isProven));
  return [
    proven && `When ${run}, its commands reached outside its worktree: ${proven}.`,
    unproven && `While ${run}, ${unproven}. Liza cannot tell who did that.`,
    'Liza has undone nothing, and merges nothing until you have looked.',
  ]
    .filter(Boolean)
    .join(' ');
}
