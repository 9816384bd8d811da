import { setTimeout as sleep } from 'node:timers/promises';
import { assertNoOtherHome } from '../../adapters/project/other-home.js';
import { stopEverything } from '../../adapters/project/stop-everything.js';
import { assertRoom } from '../../adapters/system/disk.js';
import { messageOf } from '../../domain/engine/errors.js';
import { stopWorker } from '../../worker/control.js';
import { leaveStop } from '../../worker/pending-stop.js';
import { exportUpdate, holdBackSignal } from '../../workflows/shared/messages.js';
import type { Place } from '../shared/base.js';
import { Session } from './session.js';

const TELLING_MS = 1000;

type Order = { mode: 'paused' | 'stopped'; reason?: string };

/** Returns once the board shows the order. A workflow that failed took the first one with it. */
async function confirm(session: Session, order: Order): Promise<void> {
  const { mode } = await session.update(exportUpdate, { rebuild: false });
  if (mode === order.mode || mode === 'stopped') return;
  await session.signal(holdBackSignal, order);
  await session.update(exportUpdate, { rebuild: false });
}

export async function pause(session: Session, reason?: string): Promise<void> {
  const order: Order = { mode: 'paused', reason };
  await session.signal(holdBackSignal, order);
  await confirm(session, order);
}

async function stopOnTheBoard(place: Place, order: Order): Promise<void> {
  const { project, ledger } = place;
  await assertRoom([project.root, project.home]);
  const telling = Session.open(place, { needsRoom: true }).then(async (session) => {
    await session.signal(holdBackSignal, order);
    return session;
  });
  // The project hears first, or it would start the agents again. But spending must end even if no
  // server can be had.
  const isTold = await Promise.race([telling.catch(() => false), sleep(TELLING_MS)]);
  await stopEverything(ledger);
  const session = await telling;
  await confirm(session, order);
  if (!isTold) await stopEverything(ledger);
  while (session.ledger.record()?.settled === false) await session.whileWatching(sleep(50));
}

/**
 * Ends every agent and check, and returns once the board shows that. Their work is kept. If the
 * board cannot be told, the worker is ended too, since it would start them again.
 */
export async function stop(place: Place, reason?: string): Promise<void> {
  await assertNoOtherHome(place.project);
  try {
    await stopOnTheBoard(place, { mode: 'stopped', reason });
  } catch (error) {
    await leaveStop(place.project, reason);
    await stopWorker(place.project);
    await stopEverything(place.ledger);
    place.say(messageOf(error));
    place.say('The stop will be recorded once that is mended. Liza has ended its worker too.');
  }
}
