import { join } from 'node:path';
import type { Offer } from '../../domain/engine/project/hosts.js';
import type { Assignment } from '../../domain/engine/task/task.js';
import { appendEvents } from '../../adapters/store/events.js';
import { trustedTip } from '../../adapters/branches/integration.js';
import type { Project } from '../../adapters/project/project.js';
import { storedSettings } from '../../adapters/records/settings.js';
import { openRepoContext, type RepoContext } from '../../adapters/project/repo-context.js';
import { stepFolder } from '../../adapters/store/step-folder.js';
import { readJson, readText, writeJson } from '../../adapters/system/files.js';
import { packagePath } from '../../adapters/system/places.js';
import type { Yield } from './away-activities.js';
import { writeBriefing } from './briefing.js';
import { whyUnfit } from './fitness.js';
import {
  dropTransfers,
  fetchTransfer,
  sendTransfer,
  type Post,
  type TransferRoute,
} from './transfer.js';
import { keepTexts } from './texts.js';
import { restoreWork } from './worktree.js';

/** The home's side of work on other hosts. */
export interface HomeActivities {
  judgeHost(offer: Offer): Promise<{ unfit?: string }>;
  sendStep(trip: TransferRoute): Promise<string>;
  collectStep(trip: TransferRoute & { transfer: string }): Promise<{ work?: string }>;
  bringHome(task: Assignment): Promise<void>;
}

const postOf = ({ project, git, settings }: RepoContext): Post => ({
  git,
  remote: settings.config.forge?.remote ?? 'origin',
  project: project.id,
});

/** Keeps the last pushed work from git's garbage collection. */
const workRef = ({ sequence }: Assignment): string => `refs/liza/away/${sequence}`;

async function obstacleIn(place: RepoContext): Promise<string | undefined> {
  const { git, remote } = postOf(place);
  if (!(await git.lookUp(['config', '--get', `remote.${remote}.url`])))
    return `The project's home has no git remote ${remote}. Add it there: git remote add ${remote} URL`;
  const tip = await trustedTip(place).catch(() => `refs/heads/${place.settings.baseBranch}`);
  const lfs = await git.lookUp(['grep', '-q', 'filter=lfs', tip, '--', ':(glob)**/.gitattributes']);
  return lfs === undefined ? undefined : 'The project uses Git LFS, whose files do not travel.';
}

async function forget(place: RepoContext, task: Assignment): Promise<void> {
  await dropTransfers(postOf(place), task);
  await place.git.run(['update-ref', '-d', workRef(task)]);
}

export const homeActivities = (project: Project): HomeActivities => ({
  async judgeHost(offer) {
    if (offer.build !== (await readText(packagePath('dist', 'build-id'))))
      return { unfit: "It runs another build of Liza than the project's home. Install the same." };
    if (!(await storedSettings(project)))
      return { unfit: 'The project has not been started. Run liza run at its home.' };
    const place = await openRepoContext(project);
    return { unfit: whyUnfit(place.settings, offer) ?? (await obstacleIn(place)) };
  },

  async sendStep(trip) {
    const { away, baseCommit, reviewCommit, rejectedCommit } = trip.task;
    const content = await writeBriefing(project, trip.task);
    const commits = [away?.work, baseCommit, reviewCommit, rejectedCommit];
    const post = postOf(await openRepoContext(project));
    return sendTransfer(post, trip, 'out', { content, tip: content.tip, commits });
  },

  async collectStep(trip) {
    const place = await openRepoContext(project);
    // A second try must not look for refs that the first has dropped.
    const file = join(stepFolder(project, trip.task), `${trip.transfer}.json`);
    const known = await readJson<Yield>(file);
    const yielded = known ?? (await fetchTransfer<Yield>(postOf(place), trip, 'back'));
    const { texts, events, work, retired } = yielded;
    await keepTexts(project, texts);
    await appendEvents(project, events);
    const ref = retired ? retired.savedRef : workRef(trip.task);
    if (ref && work) await place.git.run(['update-ref', '--no-deref', ref, work]);
    if (!retired) return { work };
    await writeJson(file, yielded);
    await forget(place, trip.task);
    return {};
  },

  async bringHome(task) {
    const place = await openRepoContext(project);
    const file = join(stepFolder(project, task), 'restored.json');
    if (await readJson(file)) return;
    await restoreWork(place, task);
    await writeJson(file, true);
    await forget(place, task);
  },
});
