import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { trustedTip } from '../../adapters/branches/integration.js';
import { Git } from '../../adapters/git/git.js';
import type { Project } from '../../adapters/project/project.js';
import { openRepoContext } from '../../adapters/project/repo-context.js';
import type { Settings } from '../../adapters/records/settings.js';
import type { Isolation } from '../../adapters/sandbox/isolation.js';
import { type BoardEvent, EventReader } from '../../adapters/store/events.js';
import { listFolder, readJson, writeJson } from '../../adapters/system/files.js';
import type { StepEvent } from '../../domain/engine/task/events.js';
import type { StepAddress } from '../../domain/engine/task/step.js';
import { type Briefing, takeBriefing } from './briefing.js';
import { withProviders } from './fitness.js';
import { textsIn } from './texts.js';
import { fetchTransfer, type Post, sendTransfer, type TransferRoute } from './transfer.js';
import { putAwayStale, restoreWork, workOf } from './worktree.js';

/** What a host that has joined does before and after each step. */
export interface AwayActivities {
  receiveStep(trip: TransferRoute & { transfer: string }): Promise<void>;
  returnStep(trip: TransferRoute & { event: StepEvent }): Promise<string>;
}

/** What a step leaves for the home, beside its result. */
export interface Yield {
  texts: string[];
  events: BoardEvent[];
  work?: string;
  retired?: { savedRef?: string };
}

export interface HostServices {
  providers: string[];
  isolation?: Isolation;
}

/** A task that has a worktree here, and the last step that it came for. */
type HostedTask = StepAddress & { since: number };

export const HOST_REMOTE = 'origin';

const inTurn = pLimit(1);
const folderOf = ({ store }: Project): string => join(store, 'hostedTasks');
const fileOf = (project: Project, id: string): string => join(folderOf(project), `${id}.json`);

export async function hostedTasksOf(project: Project): Promise<HostedTask[]> {
  const names = (await listFolder(folderOf(project))).filter((name) => name.endsWith('.json'));
  const found = await Promise.all(
    names.map((it) => readJson<HostedTask>(join(folderOf(project), it))),
  );
  return found.filter((hosted) => hosted !== undefined);
}

/** Ends the agents of a task that has gone elsewhere, unless it has come back meanwhile. */
export const evictTask = (project: Project, hosted: HostedTask): Promise<boolean> =>
  inTurn(async () => {
    const file = fileOf(project, hosted.id);
    if ((await readJson<HostedTask>(file))?.step !== hosted.step) return false;
    await putAwayStale(await openRepoContext(project), hosted);
    await rm(file, { force: true });
    return true;
  });

function ownSettings(settings: Settings, { providers, isolation }: HostServices): Settings {
  const hooks = { ...settings.config.hooks, after_merge: undefined };
  return {
    ...withProviders(settings, providers),
    config: { ...settings.config, hooks },
    // Without a sandbox of its own, the host keeps the home's program, and its jobs fail.
    isolation: settings.isolation && isolation?.program ? isolation : settings.isolation,
  };
}

export function awayActivities(project: Project, means: HostServices): AwayActivities {
  const post: Post = { git: new Git(project.root), remote: HOST_REMOTE, project: project.id };
  const reader = new EventReader(project);
  let unsent: BoardEvent[] = [];
  return {
    async receiveStep(trip) {
      const { task, since } = trip;
      const briefing = await fetchTransfer<Briefing>(post, trip, 'out');
      await takeBriefing(project, { ...briefing, settings: ownSettings(briefing.settings, means) });
      await inTurn(async () => {
        const { id, sequence, step } = task;
        const known = await readJson<HostedTask>(fileOf(project, id));
        if (known?.sequence === sequence && known.step >= step) return;
        if (known?.sequence !== sequence || known.since !== since)
          await restoreWork(await openRepoContext(project), task);
        await writeJson(fileOf(project, id), { id, sequence, step, since } satisfies HostedTask);
      });
    },

    async returnStep({ event, ...trip }) {
      const place = await openRepoContext(project);
      const { id } = trip.task;
      const retired = event.type === 'retired' ? { savedRef: event.savedRef } : undefined;
      const work = retired
        ? retired.savedRef && (await place.git.commitOf(retired.savedRef))
        : await workOf(place, id);
      const news = await inTurn(() => reader.next());
      unsent = [...unsent, ...news];
      const events = unsent.filter(({ task = id }) => task === id);
      const content: Yield = { texts: textsIn(project, event), events, work, retired };
      const commits = event.type === 'committed' ? [work, event.commit] : [work];
      const tip = await trustedTip(place);
      const transfer = await sendTransfer(post, trip, 'back', { content, tip, commits });
      unsent = unsent.filter((one) => !events.includes(one));
      if (retired) await rm(fileOf(project, id), { force: true });
      return transfer;
    },
  };
}
