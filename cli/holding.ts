import { setTimeout as sleep } from 'node:timers/promises';
import { stopEverything } from '../activities/steps/stop-everything.js';
import { exportUpdate, holdBackSignal } from '../workflows/messages.js';
import type { Place } from './base.js';
import { Session } from './session.js';

const TELLING_MS = 1000;

export async function pause(session: Session, reason?: string): Promise<void> {
  await session.signal(holdBackSignal, { mode: 'paused', reason });
  await session.update(exportUpdate, { rebuild: false });
}

/** Ends every agent and check, and returns once the board shows that. Their work is kept. */
export async function stop(place: Place, reason?: string): Promise<void> {
  const telling = Session.open(place).then(async (session) => {
    await session.signal(holdBackSignal, { mode: 'stopped', reason });
    return session;
  });
  // The project hears first, or it would start the agents again. But spending must end even if no
  // server can be had.
  await Promise.race([telling.catch(() => undefined), sleep(TELLING_MS)]);
  await stopEverything(place.ledger);
  const session = await telling;
  await session.update(exportUpdate, { rebuild: false });
  while (session.ledger.record()?.settled === false) await session.whileWatching(sleep(50));
}
