import { holdsBaseOf } from '../../../adapters/branches/lines.js';
import type { Git } from '../../../adapters/git/git.js';
import { gitError, notFoundError } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { shellWord } from '../../../domain/engine/text.js';
import type { Line } from '../../../domain/lines.js';
import { type Brought, compareLine, copiedWork, linearWork, wholeLine } from './brought-work.js';
import { openCheckout, planUpdate, refusal, type UpdatePlan } from './update-checkout.js';

export type LandingPlan = UpdatePlan & Pick<Brought, 'tasks' | 'reverts' | 'leftOut'>;

/** What landing the line would bring into the current branch. Changes nothing. */
export async function planLanding(
  user: Git,
  line: Line,
  board: () => Task[],
  { isLinear = false } = {},
): Promise<LandingPlan> {
  const checkout = await openCheckout(user, line.branch);
  const { git, branch, head } = checkout;
  const tip = await git.tipOf(line.branch);
  if (!tip) {
    const message = `There is no branch ${line.branch} to land. \`liza run\` makes it.`;
    throw notFoundError(message);
  }
  const compared = await compareLine(git, { head, tip }, board);
  if (!compared) {
    throw refusal(
      `${branch} and ${line.branch} share no history. Switch to the branch that Liza ` +
        'started from, or in a shallow clone run `git fetch --unshallow`',
    );
  }

  const { strays, landings } = compared;
  const isForeign = branch !== line.base && !(await holdsBaseOf(git, line, head));
  if (isForeign && strays.length && landings.length) {
    const ids = [...new Set(landings.map(({ task }) => task))].join(',');
    throw gitError(
      `Nothing was changed: the work on ${line.branch} is for ${line.base}, and builds on commits that ${branch} lacks.\n` +
        `Next: land it from ${line.base}, or copy the tasks alone to ${branch} with liza land --only ${ids}`,
    );
  }
  const next = `git merge ${shellWord(line.branch)}, if you want all that it holds.`;
  const brought = strays.length
    ? await copiedWork(git, compared, next)
    : (isLinear && (await linearWork(git, compared))) || wholeLine(compared);
  const plan = await planUpdate(checkout, brought, line.branch);
  const { tasks, reverts } = plan.outcome === 'nothing' ? { tasks: [], reverts: [] } : brought;
  return { ...plan, tasks, reverts, leftOut: brought.leftOut };
}
