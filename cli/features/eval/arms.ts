import type { RepoContext } from '../../../adapters/project/repo-context.js';
import type { Step } from '../../../adapters/runs/step.js';
import { fullText } from '../../../adapters/store/texts.js';
import { commitWork } from '../../../adapters/worktrees/task-work.js';
import { limitsOf } from '../../../domain/engine/budget/limits.js';
import { ROUNDING } from '../../../domain/engine/budget/reserve.js';
import { allowanceLeft, overBudget } from '../../../domain/engine/budget/task-budget.js';
import { dollars } from '../../../domain/engine/budget/usage.js';
import { providerError } from '../../../domain/engine/errors.js';
import type { StepEvent } from '../../../domain/engine/task/events.js';
import { nextStep } from '../../../domain/engine/task/step.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { transition } from '../../../domain/engine/task/transition.js';
import { headline, previewOf } from '../../../domain/engine/text.js';
import { stepIn } from '../spending/loose-step.js';
import type { Sitting } from './sitting.js';

/** The commit that was merged, or why none was. */
export type Delivery = { commit: string } | { refused: string };

type Arm = (sitting: Sitting, place: RepoContext, task: Task) => Promise<Delivery>;

/** One plain run, with the task as its whole prompt. Whatever it leaves counts as merged. */
const bare: Arm = async (sitting, place, task) => {
  const { harness } = sitting;
  const step = stepIn(place, task, { usd: sitting.leftUsd });
  const tree = await sitting.unpaid(step, harness.steps.readyWorktree);
  const inquiry = fullText(place.project, task.description);
  const most = allowanceLeft(task, place.settings.config.budget);
  await sitting.run({ ...step, inquiry, isUnreminded: true }, most);
  return commitWork(place.git, tree, 'Work\n');
};

/** What the merge queue does with one task, when the base has not moved. */
async function merge(sitting: Sitting, step: Step): Promise<StepEvent> {
  const { reviewCommit: commit = '', baseCommit: onto = '' } = step.task;
  const changed = await step.git.changedFiles(onto, commit);
  const checked = await sitting.unpaid(step, () =>
    sitting.harness.steps.runChecks(step, { commit, changed, since: onto, purpose: 'merge' }),
  );
  if (checked.outcome === 'stopped') return { type: 'passed' };
  const result =
    checked.outcome === 'red'
      ? ({ outcome: 'red', report: checked.report } as const)
      : ({ outcome: 'merged', mergeCommit: commit, onto } as const);
  return { type: 'merge-answered', commit, result };
}

async function paidRun(sitting: Sitting, step: Step, task: Task): Promise<StepEvent> {
  const { budget } = step.settings.config;
  const spent = sitting.leftUsd <= ROUNDING && `It used its ${dollars(sitting.terms.usd)}.`;
  if (spent && !sitting.terms.isFullAllowance) throw providerError(spent);
  const reason = spent || overBudget(task, budget);
  if (reason) return { type: 'faulted', reason };
  return { type: 'ran', report: await sitting.run(step, allowanceLeft(task, budget)) };
}

/** It has no default, so that a new kind of step cannot be forgotten here. */
function nextEvent(sitting: Sitting, place: RepoContext, task: Task): Promise<StepEvent> {
  const { steps } = sitting.harness;
  const step = stepIn(place, task, { usd: sitting.leftUsd });
  switch (nextStep(task)) {
    case 'doer':
    case 'tester':
    case 'review':
      return paidRun(sitting, step, task);
    case 'claim':
      return sitting.unpaid(step, steps.claimTask);
    case 'commit':
      return sitting.unpaid(step, steps.commitSubmission);
    case 'check':
      return sitting.unpaid(step, steps.checkSubmission);
    case 'accept':
      return sitting.unpaid(step, steps.runAcceptance);
    case 'retire':
      return sitting.unpaid(step, steps.retireTask);
    case 'merge':
      return merge(sitting, step);
    case 'deliver':
    case 'back-off':
    case undefined:
      throw new Error(`A task of liza eval cannot wait while it is ${task.phase.name}.`);
  }
}

/** The task's own state machine and steps, with nobody to answer a question or to approve. */
const liza: Arm = async (sitting, place, ready) => {
  const limits = limitsOf(place.settings.config);
  let task: Task = { ...ready, phase: { name: 'initial' }, iteration: 0 };
  for (;;) {
    const { phase } = task;
    if (phase.name === 'merged') return { commit: phase.mergeCommit };
    if (phase.name === 'concluded') return { commit: ready.baseCommit ?? '' };
    if (phase.name === 'blocked') {
      const note = task.notes.at(-1);
      const last = note ? ` Its last note: ${headline(note.text, 160)}` : '';
      return { refused: `It was blocked. ${previewOf(phase.reason)}${last}` };
    }
    const event = await nextEvent(sitting, place, task);
    const now = { time: new Date().toISOString(), limits };
    // It does one step at a time.
    task = { ...transition(task, event, now), earlyTester: undefined };
  }
};

export const ARMS = { bare, liza };
