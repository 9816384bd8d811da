import type { Site } from '../../adapters/runs/step.js';
import { runAgent } from '../agents/run-agent.js';
import { reviewCheckout } from '../checks/checkout.js';
import { runCommand, type Command, type CommandResult } from '../checks/command.js';
import { commitSubmission } from '../steps/git-steps.js';
import { readyWorktree } from '../steps/worktree.js';

/** What `plan`, `eval`, `calibrate` and `providers test` do apart from the board, as a task would. */
export const COMMAND_STEPS = {
  runAgent,
  readyWorktree,
  commitSubmission,
  runOnCommit: async (
    site: Site,
    commit: string,
    command: Omit<Command, 'checkout'>,
  ): Promise<CommandResult> =>
    runCommand(site, { ...command, checkout: await reviewCheckout(site, commit) }),
};

export type CommandSteps = typeof COMMAND_STEPS;

export interface CommandActivities {
  /** The step's prompt and its result stay with the command, whose process is the worker. */
  performCommandStep(input: { id: string }): Promise<void>;
}
