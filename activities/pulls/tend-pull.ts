import { LizaError } from '../../domain/engine/errors.js';
import type { PullResult, PullWait, PullWatch } from '../../domain/pulls/delivery.js';
import type { Task } from '../../domain/engine/task/task.js';
import { noteEvent } from '../../adapters/store/events.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { redacted, sha256 } from '../../adapters/store/texts.js';
import { connectForge } from '../../adapters/forges/index.js';
import { setbackOf } from '../../adapters/http/setback.js';
import { openRepoContext } from '../../adapters/project/repo-context.js';
import { forgeIn, type Dealing } from '../../adapters/pulls/dealing.js';
import { follow } from './follow.js';
import { publish } from './publish.js';
import { Remote } from '../../adapters/forges/remote.js';

export type PullLook = { result: PullResult } | { isResting: boolean; waitMs?: number };

const LONGEST_REST_MS = 15 * 60_000;
const MOST_TOLD = 50;

/** Does what the task's pull request needs now. A service's failure is a wait with a reason. */
export async function tendPull(
  ledger: Ledger,
  task: Task | undefined,
  step: number,
): Promise<PullLook> {
  if (task?.step !== step || task.phase.name !== 'approved' || !task.delivery)
    return { isResting: false };
  const { project } = ledger;
  const place = await openRepoContext(project);
  const { sequence, delivery, pull } = task;
  const { commit } = task.phase;
  const known = ledger.pullWatch(task);
  const watch: PullWatch = {
    ...known,
    sequence,
    step,
    ...(known?.step !== step && { wait: undefined }),
  };
  const saveWatch = (): Promise<void> => ledger.write(`pulls/${task.id}.json`, watch);
  const tell: Dealing['tell'] = async (action, subject, detail) => {
    const key = `${sequence}:${action}:${sha256(subject).slice(0, 12)}`;
    if (watch.told?.includes(key)) return;
    await noteEvent(project, {
      key,
      action,
      task: task.id,
      detail: await redacted(project, detail),
    });
    watch.told = [...(watch.told ?? []), key].slice(-MOST_TOLD);
  };

  const { pollMs } = place.settings.config.pr;
  let found: PullResult | PullWait;
  let waitMs: number | undefined;
  try {
    const settings = forgeIn(place.settings);
    const [forge, remote] = [
      await connectForge(settings),
      new Remote(project, place.git, settings),
    ];
    const dealing = { ...place, task, delivery, commit, forge, remote, watch, saveWatch, tell };
    found = await (pull?.commit === commit ? follow(dealing, pull) : publish(dealing));
    watch.failures = undefined;
  } catch (error) {
    if (!(error instanceof LizaError)) throw error;
    const setback = setbackOf(error, watch.failures, pollMs);
    const { needsPerson } = setback;
    const next = needsPerson ? 'mend that, then liza run' : 'Liza tries again by itself';
    found = {
      reason: await redacted(project, error.message),
      next,
      isResting: needsPerson,
      needsPerson,
    };
    [watch.failures, waitMs] = [setback.failures, setback.waitMs];
  }

  if (!('outcome' in found)) {
    const since = watch.wait?.reason === found.reason ? watch.wait.since : new Date().toISOString();
    watch.wait = { ...found, since };
    if (found.needsPerson)
      await tell('pull_request_stuck', `${step} ${found.reason}`, found.reason);
  }
  if (JSON.stringify(watch) !== JSON.stringify(known)) await saveWatch();
  if ('outcome' in found) return { result: found };
  // The longer nothing has happened, the less a look is worth its calls.
  const age = found.isResting ? Date.now() - Date.parse(watch.wait?.since ?? '') : 0;
  const rest = Math.max(pollMs, Math.min(age / 10, LONGEST_REST_MS));
  return {
    isResting: found.isResting,
    waitMs: Math.ceil(Math.max(waitMs ?? rest, found.isResting ? rest : 1)),
  };
}
