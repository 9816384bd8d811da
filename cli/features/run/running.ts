import type { Settings } from '../../../adapters/records/settings.js';
import { assertPolicyCanBeMet } from '../../../adapters/runs/agent-choice.js';
import type { TaskDraft } from '../../../domain/tasks/draft.js';
import { sendTasks, vetTasks } from '../../client/adding.js';
import { pause } from '../../client/holding.js';
import { Session } from '../../client/session.js';
import { announce, start, type StartOptions } from '../../client/starting.js';
import type { Outcome, Place } from '../../shared/base.js';
import { switchFlag } from '../../shared/flags.js';
import { uncommittedNotice } from './checkout.js';
import {
  follower,
  type FollowFlags,
  followInDashboard,
  suitsDashboard,
  watchCtrlC,
} from './following.js';
import { type Outset, runReport } from './run-report.js';

export const followFlags = {
  detach: switchFlag('Return at once, and keep working.', { char: 'd' }),
  plain: switchFlag('Print lines of progress, and show no dashboard.'),
};

export interface ProjectRun {
  settings: Settings;
  options: StartOptions;
  outset: Outset;
  drafts: TaskDraft[];
  /** Called once nothing can refuse the drafts, before they are added. */
  makeWay?: (session: Session) => Promise<void>;
}

/** Adds the drafts, starts the project, and follows it unless the flags say to detach. */
export async function runAndFollow(
  place: Place,
  { settings, options, outset, drafts, makeWay }: ProjectRun,
  flags: FollowFlags & Record<'detach' | 'plain' | 'json', boolean>,
): Promise<Outcome & { result: object }> {
  const tasks = await vetTasks(place, drafts, settings);
  for (const { pair } of tasks) assertPolicyCanBeMet(settings, pair);
  await announce(place, settings, options.until);
  const work = [...drafts, ...outset.open];
  // A review takes the uncommitted files with it.
  const notice =
    !work.some(({ handIn }) => handIn) && (await uncommittedNotice(place.repository.top));
  if (notice) place.say(notice);

  const session = await Session.open(place, { forAgents: true });
  const follow = await follower(session, flags);
  const isInterrupted = watchCtrlC();

  await makeWay?.(session);
  const added = tasks.length ? await sendTasks(session, tasks) : [];
  if (added[0]) place.say(`Task: ${added[0]}`);
  if (!isInterrupted()) await start(session, settings, options);
  const isWatched = !flags.detach && !isInterrupted();
  const left =
    isWatched && suitsDashboard(flags) ? await followInDashboard(session, flags) : undefined;
  if (isWatched && !left) await follow(isInterrupted);
  if ((flags.detach && !isInterrupted()) || left === 'early') {
    const text = 'Liza is working in the background. Next: liza tui, liza status, or liza logs -f';
    return { result: { detached: true, added }, text };
  }
  if (isInterrupted() || left === 'interrupted') {
    place.say('Pausing.');
    await pause(session, 'Ctrl-C');
  }
  return runReport(session.ledger, outset);
}
