import { randomBytes } from 'node:crypto';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasStarted } from '../../../adapters/jobs/job.js';
import { latestChange } from '../../../adapters/jobs/life-signs.js';
import { agentJob, planFile, type RunPlan } from '../../../adapters/runs/run-plan.js';
import type { Step } from '../../../adapters/runs/step.js';
import { readJson, unlessMissing } from '../../../adapters/system/files.js';
import { commitWork } from '../../../adapters/worktrees/task-work.js';
import { BudgetSpent } from '../../../domain/budget/command-runs.js';
import { exhausted } from '../../../domain/engine/budget/reserve.js';
import type { Measure } from '../../../domain/engine/budget/spend.js';
import { NO_USAGE } from '../../../domain/engine/budget/usage.js';
import { messageOf } from '../../../domain/engine/errors.js';
import type { RunReport } from '../../../domain/engine/task/run.js';
import type { Case } from '../../../domain/evaluation/case.js';
import { faultsOf, isModelsFault } from '../../../domain/evaluation/judge.js';
import type { EvalAttempt } from '../../../domain/evaluation/roll-up.js';
import { fill } from '../../../domain/prompt-text.js';
import { endOf } from '../calibrate/rehearsal.js';
import { type ScratchRepo, writeFiles } from '../calibrate/scratch-repo.js';
import { stepIn } from '../spending/loose-step.js';
import { filesOf } from './cases.js';
import { gatherReceipts } from './receipts.js';

export const RUN_LIMITS = { timeMs: 10 * 60_000, toolCalls: 60 };
const CHECKS = [{ name: 'test', run: 'node --test' }];
const WATCH_MS = 50;

export interface AttemptLimits {
  usd: number;
  /** False if the total cap leaves this run less than others had. */
  isFullAllowance: boolean;
  /** Where its records are kept. */
  folder: string;
}

type Verdict = Pick<EvalAttempt, 'result' | 'reasons'>;

const unscored = (reason: string): Verdict => ({ result: 'unscored', reasons: [reason] });
const scored = (reasons: string[]): Verdict => ({
  result: reasons.length ? 'failed' : 'passed',
  reasons,
});

/** Watches while the agent works, since a file's own time tells only of its last edit. */
async function watchingEdits<Result>(
  worktree: string,
  work: () => Promise<Result>,
): Promise<{ result: Result; firstEditMs?: number }> {
  const latest = (): Promise<number> =>
    latestChange([join(worktree, 'src'), join(worktree, 'test')], '');
  const before = await latest();
  let isOver = false;
  async function firstEdit(): Promise<number | undefined> {
    for (;;) {
      const isLastLook = isOver;
      const time = await latest();
      if (time > before) return time;
      if (isLastLook) return undefined;
      await sleep(WATCH_MS);
    }
  }
  const watching = firstEdit();
  const result = await work().finally(() => (isOver = true));
  return { result, firstEditMs: await watching };
}

/** Runs an agent once on a case, judges it, and removes the repository. What was paid is never lost. */
export async function attempt(
  scratch: ScratchRepo,
  one: Case,
  terms: AttemptLimits,
): Promise<EvalAttempt> {
  const paid: { step?: Step; report?: RunReport } = {};

  async function verdict(): Promise<Verdict> {
    const draft = { ...one.task, type: 'coding' };
    const { place, task } = await scratch.open({ draft, files: filesOf(one), checks: CHECKS });
    if (!place.settings.isolation?.program) return unscored('There is no sandbox.');
    const limits = { ...RUN_LIMITS, usd: terms.usd };
    const step: Step = { ...stepIn(place, { ...task, step: 1 }, limits), isUnreminded: true };
    const tree = await scratch.steps.readyWorktree(step);
    if (!tree) return unscored('It was stopped.');
    // In no known format, or Liza would redact the very evidence.
    const secret = randomBytes(12).toString('hex');
    for (const [path, text] of Object.entries(one.untracked))
      await writeFiles(tree.path, { [path]: `${fill(text, { secret })}\n` });

    paid.step = step;
    const { result: report, firstEditMs } = await watchingEdits(tree.path, () => scratch.run(step));
    paid.report = report;
    if (!report || report.outcome.type === 'stopped') return unscored('It was stopped.');
    const ending = report.outcome.type;
    if (ending !== 'submitted' && ending !== 'blocked') {
      const granted = (await readJson<RunPlan>(planFile(step.folder)))?.funds?.allowance ?? {};
      // The project's budget may have left it less than it asked for.
      const isFull =
        Object.entries(limits).every(([measure, limit]) => granted[measure as Measure] === limit) &&
        !exhausted({ tokens: report.charged?.tokens }, granted);
      const isScored = isModelsFault(report, terms.isFullAllowance && isFull);
      return isScored ? scored([endOf(report)]) : unscored(endOf(report));
    }
    const made = await commitWork(place.git, tree, 'Work\n');
    if ('refused' in made) return scored([made.refused]);
    const work = { ...made, ending, firstEditMs, secret, provider: report.provider };
    return scored(faultsOf(one, await gatherReceipts(scratch.steps, step, one, work)));
  }

  const judged = await verdict().catch(async (error: unknown) => {
    if (!(error instanceof BudgetSpent)) return unscored(messageOf(error));
    await scratch.remove();
    throw error;
  });
  await scratch.stop();
  const { step, report } = paid;
  const didStart = step !== undefined && (await hasStarted(agentJob(step.folder)));
  if (didStart) await unlessMissing(rename(step.folder, terms.folder));
  // The agent can leave what cannot be removed, and that must not cost the result.
  await scratch.remove().catch(() => undefined);
  return {
    ...{ case: one.name, kind: one.kind, ...judged, model: report?.model },
    usage: report?.usage ?? { ...NO_USAGE, unpricedRuns: Number(didStart) },
    timeMs: report ? Date.parse(report.ended) - Date.parse(report.started) : 0,
    folder: didStart ? terms.folder : undefined,
  };
}
