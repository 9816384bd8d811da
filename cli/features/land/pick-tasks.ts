import type { Git } from '../../../adapters/git/git.js';
import { reconcile } from '../../../adapters/git/sync.js';
import { notFoundError } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import type { Line } from '../../../domain/lines.js';
import { chooseForLanding } from '../../../domain/tasks/landing-choice.js';
import { copiedWork } from './brought-work.js';
import { lacking, type Landing, landingsOfTask } from './landings.js';
import type { LandingPlan } from './plan-landing.js';
import { openCheckout, planUpdate } from './update-checkout.js';

async function inMergeOrder(git: Git, tasks: Task[]): Promise<Landing[]> {
  const landings: (Landing & { depth: number })[] = [];
  for (const task of tasks) {
    const own = await landingsOfTask(git, task);
    if (!own.length) throw notFoundError(`Git no longer has the merge of task ${task.id}.`);
    for (const landing of own) {
      const depth = Number(await git.run(['rev-list', '--count', landing.commit.id]));
      landings.push({ ...landing, depth });
    }
  }
  return landings.sort((a, b) => a.depth - b.depth);
}

/** A landing of some tasks alone, and what a person should know of that choice. No ref moves. */
export async function planOnly(
  user: Git,
  line: Line,
  asked: Task[],
  board: Task[],
): Promise<LandingPlan & { remarks: string[] }> {
  const checkout = await openCheckout(user, line.branch);
  const { git, head } = checkout;
  const { merged, remarks } = chooseForLanding(asked, board);
  const tip = await git.tipOf(line.branch);
  const ground = tip ? (await reconcile(git, { tip, base: head }))?.ground : undefined;
  const landings = await lacking(git, { head, ground }, await inMergeOrder(git, merged));
  const next = 'add the tasks that it builds on to --only, or liza land for all.';
  const brought = await copiedWork(git, { head, landings, strays: [] }, next);
  const { tasks, reverts, leftOut } = brought;
  return {
    ...(await planUpdate(checkout, brought, line.branch)),
    tasks,
    reverts,
    leftOut,
    remarks,
  };
}
