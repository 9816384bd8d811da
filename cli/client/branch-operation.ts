import { saveSettings, type Settings } from '../../adapters/records/settings.js';
import { limitsOf } from '../../domain/engine/budget/limits.js';
import type { BranchOperation, SyncResult } from '../../domain/engine/merge.js';
import { syncUpdate, type OperationRequest } from '../../workflows/shared/messages.js';
import type { Outcome, Place } from '../shared/base.js';
import { ProgressPrinter } from './progress.js';
import { settingsForRun } from './starting.js';
import { Session } from './session.js';
import { withSnakeCase } from '../shared/snake-case.js';

/** Has the merge queue do something for a person, and shows its progress meanwhile. */
export async function sendOperation(
  place: Place,
  settings: Settings,
  request: Partial<OperationRequest>,
  flags: { verbose: boolean; quiet: boolean },
): Promise<SyncResult> {
  // A run that is going on keeps its worker's environment, and its --concurrency.
  const record = request.operation && place.ledger.record();
  const isRunning = record?.mode === 'running';
  if (isRunning) settings.config.maxAgents = record.limits.maxAgents;
  const session = await Session.open(place, { forAgents: !isRunning });
  const progress = new ProgressPrinter(session.ledger, place.say, flags);
  await progress.skipThePast();
  await saveSettings(session.project, settings);

  let isOver = false;
  const defaults = {
    limits: limitsOf(settings.config),
    bringBase: true,
    allowRedBase: false,
    accept: false,
  };
  const sending = session
    .update(syncUpdate, { ...defaults, ...request })
    .finally(() => (isOver = true));
  return (await Promise.all([sending, progress.until(() => isOver)]))[0];
}

export const notDone = (result: Exclude<SyncResult, { outcome: 'synced' }>): Outcome => ({
  result,
  text: `Nothing was changed. ${result.outcome === 'held' ? `${result.hold.reason}\n→ ${result.hold.next}` : 'It was stopped.'}`,
  needsPerson: true,
});

/** Undefined if what a landing would leave passes the checks. */
export async function checkLanding(
  place: Place,
  check: Omit<BranchOperation & { type: 'check' }, 'type'>,
  flags: { verbose: boolean; quiet: boolean },
): Promise<Outcome | undefined> {
  const settings = await settingsForRun(place, false);
  const result = await sendOperation(
    place,
    settings,
    { operation: { type: 'check', ...check } },
    flags,
  );
  return result.outcome === 'synced' ? undefined : notDone(withSnakeCase(result));
}
