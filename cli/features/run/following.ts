import { setTimeout as sleep } from 'node:timers/promises';
import { ensureWorker } from '../../../worker/control.js';
import { hasTerminal, openDashboard } from './dashboard.js';
import { ProgressPrinter } from '../../client/progress.js';
import type { Session } from '../../client/session.js';

const WATCH_WORKER_MS = 1000;
const ECHO_MS = 2000;

export interface FollowFlags {
  verbose: boolean;
  quiet: boolean;
  watch: boolean;
}

/** A second Ctrl-C ends this process at once. Under npm or npx, the first one arrives twice. */
export function watchCtrlC(): () => boolean {
  let first: number | undefined;
  process.on('SIGINT', () => {
    first ??= Date.now();
    if (Date.now() - first > ECHO_MS) process.exit(130);
  });
  return () => first !== undefined;
}

function isOver({ ledger }: Session, { watch }: FollowFlags): boolean {
  const { settled, isFollowing } = ledger.record() ?? {};
  return Boolean(settled && !(watch && isFollowing));
}

export const suitsDashboard = (flags: FollowFlags & { json: boolean; plain: boolean }): boolean =>
  hasTerminal() && !process.env.CI && !(flags.json || flags.quiet || flags.verbose || flags.plain);

/** Returns when the dashboard closes, which it does with the run unless somebody is using it. */
export async function followInDashboard(
  session: Session,
  flags: FollowFlags,
): Promise<'at-the-end' | 'early' | 'interrupted'> {
  const dashboard = openDashboard(session.project.root);
  let how;
  while (!(how = await Promise.race([dashboard.closed, sleep(WATCH_WORKER_MS)]))) {
    if (isOver(session, flags)) dashboard.tellRunIsOver();
    // The dashboard shows a worker that cannot be started.
    else await ensureWorker(session.project).catch(() => undefined);
  }
  if (isOver(session, flags)) return 'at-the-end';
  return how === 'quit' ? 'early' : how;
}

/** Shows what happens from now on. The function that it gives returns when the project's run is over. */
export async function follower(
  session: Session,
  flags: FollowFlags,
): Promise<(isInterrupted: () => boolean) => Promise<void>> {
  const progress = new ProgressPrinter(session.ledger, session.say, flags);
  await progress.skipThePast();
  let watchedAt = Date.now();
  return (isInterrupted) =>
    progress.until(async () => {
      if (isInterrupted() || isOver(session, flags)) return true;
      if (Date.now() - watchedAt < WATCH_WORKER_MS) return false;
      watchedAt = Date.now();
      await session.watchWorker();
      return false;
    });
}
