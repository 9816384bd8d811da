import { setTimeout as sleep } from 'node:timers/promises';
import { stopEverything } from '../activities/steps/stop-everything.js';
import { exportUpdate, holdBackSignal } from '../workflows/messages.js';
import type { Place } from './base.js';
import { Session } from './session.js';

export async function pause(session: Session, reason?: string): Promise<void> {
  await session.signal(holdBackSignal, { mode: 'paused', reason });
  await session.update(exportUpdate, { rebuild: false });
}

/** Ends every agent and check, and returns once the board shows that. Their work is kept. */
export async function stop(place: Place, reason?: string): Promise<void> {
  let session: Session;
  try {
    session = await Session.open(place);
    await session.signal(holdBackSignal, { mode: 'stopped', reason });
  } finally {
    // Spending must end even if no server or worker can be had.
    await stopEverything(place.ledger);
  }
  await session.update(exportUpdate, { rebuild: false });
  while (session.ledger.record()?.settled === false) await session.whileWatching(sleep(50));
}
