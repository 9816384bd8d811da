import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import { readPipeline } from '../../../adapters/project/user-config.js';
import { unparkAll } from '../../../adapters/runs/parking.js';
import { planFile } from '../../../adapters/runs/run-plan.js';
import { stepFolder, stopStep } from '../../../adapters/store/step-folder.js';
import { fullText } from '../../../adapters/store/texts.js';
import { removeReviewCheckouts } from '../../../adapters/worktrees/worktrees.js';
import { providerError } from '../../../domain/engine/errors.js';
import { type RunRecord, runRecordOf } from '../../../domain/engine/task/run.js';
import type { StepAddress } from '../../../domain/engine/task/step.js';
import type { Assignment } from '../../../domain/engine/task/task.js';
import { rolePairOf } from '../../../domain/input/pipeline/pipeline.js';
import { allowanceOf } from '../../../domain/plans/funds.js';
import type { Plan } from '../../../domain/plans/plan.js';
import { keptIn, looseTask, stepIn } from '../spending/loose-step.js';
import type { PaidSteps } from '../spending/paid-steps.js';
import { planningPrompt } from './prompt.js';

export const PLANNER = 'planner';

export interface PlannerReply {
  run: RunRecord;
  /** JSON, if the agent gave an answer. */
  output?: string;
  /** Why the run went wrong, if it did. */
  trouble?: string;
  damage?: string;
}

const addressOf = ({ runs }: Plan): StepAddress => ({
  id: 'plan',
  sequence: 1,
  step: runs.length + 1,
});

/** Runs a plan's agent as a task's are run, in a folder of its own and apart from the board. */
export class Planner {
  private readonly place: RepoContext;
  private running?: string;

  constructor(
    place: RepoContext,
    planId: string,
    private readonly steps: PaidSteps,
  ) {
    this.place = keptIn(place, join(place.project.home, 'plans', planId));
  }

  /** Tasks on the board build on merged work, and pull requests on the base branch. */
  private async commitFor({ destination }: Plan): Promise<string> {
    const { git, settings } = this.place;
    const base = (await git.tipOf(settings.baseBranch)) ?? settings.baseBranch;
    const merged = destination === 'board' && (await git.tipOf(settings.config.integrationBranch));
    return merged && (await git.isAncestor(base, merged)) ? merged : base;
  }

  private async taskFor(plan: Plan): Promise<Assignment> {
    const { settings, project } = this.place;
    const usual = rolePairOf(settings.pipeline ?? (await readPipeline(project.root)));
    const pair = { ...usual, doer: { name: PLANNER, displayName: 'Planner' } };
    const { id, sequence, step } = addressOf(plan);
    const task = looseTask({ id, description: '', doneWhen: '', type: 'planning' }, pair, sequence);
    const baseCommit = await this.commitFor(plan);
    // As an orchestration it gets a throwaway checkout, and neither hooks nor a demand to submit.
    return { ...task, step, iteration: step, baseCommit, agenda: [], phase: { name: 'executing' } };
  }

  /** Starts the plan's next run, or adopts it from a command that was killed. Undefined if stopped first. */
  async run(plan: Plan): Promise<PlannerReply | undefined> {
    const { project, settings } = this.place;
    const [task, left] = [await this.taskFor(plan), allowanceOf(plan, settings.config.budget)];
    const step = { ...stepIn(this.place, task), inquiry: planningPrompt(this.place, plan) };
    const folder = (this.running = step.folder);
    const event = await this.steps.runAgent(step, left).finally(() => (this.running = undefined));
    await removeReviewCheckouts(this.place);
    if (event.type !== 'ran') await rm(folder, { recursive: true, force: true });
    if (event.type === 'deferred') throw providerError(event.reason);
    if (event.type !== 'ran') return undefined;
    const { outcome, output, damage } = event.report;
    return {
      run: runRecordOf(event.report),
      output: output && fullText(project, output),
      trouble: 'reason' in outcome ? fullText(project, outcome.reason) : undefined,
      damage,
    };
  }

  hasBegun(plan: Plan): boolean {
    return existsSync(planFile(stepFolder(this.place.project, addressOf(plan))));
  }

  /** A person who asks again wants every provider tried again. */
  unpark(): Promise<void> {
    return unparkAll(this.place.project);
  }

  /** Answers whether a run was under way. */
  async stop(): Promise<boolean> {
    const { running } = this;
    if (running) await stopStep(running);
    return running !== undefined;
  }

  remove(): Promise<void> {
    return rm(this.place.project.home, { recursive: true, force: true, maxRetries: 3 });
  }
}
