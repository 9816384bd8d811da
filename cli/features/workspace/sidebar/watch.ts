import { channelsOf, send } from '../../../../adapters/notify/send.js';
import { readConfig } from '../../../../adapters/project/user-config.js';
import type { NotifySettings } from '../../../../domain/settings.js';
import { headline } from '../../../../domain/engine/text.js';
import { paneOf, sceneNow, screenOf, SIDEBAR, type PaneScene } from '../engine/panes.js';
import { glance, guess, type Glance } from '../guessing.js';
import { listOf, type ListedWorktree } from '../listing.js';
import { reviewsOf } from '../reviews.js';
import { projectNamed, readShelf, type Shelf } from '../shelf.js';
import { readSign, writeSign, type AgentState } from '../signs.js';

const USUAL: NotifySettings = { bell: true, desktop: true };
const NEWS: Partial<Record<AgentState, string>> = {
  'needs-you': 'needs you',
  done: 'is done',
  error: 'has failed',
};

export interface Sight {
  shelf: Shelf;
  listed: ListedWorktree[];
  reviews: Record<string, string>;
  hasKeys: boolean;
}

async function notify(
  { id, project, state, task = '' }: ListedWorktree,
  shelf: Shelf,
): Promise<void> {
  const cwd = projectNamed(shelf, project).path;
  const settings = { ...USUAL, ...(await readConfig(cwd).catch(() => undefined))?.notify };
  if (settings.bell) process.stdout.write('\x07');
  const notice = {
    title: `${id} ${NEWS[state]}`,
    text: headline(task, 200),
    kind: state === 'done' ? 'run_ended' : 'needs_you',
  } as const;
  await Promise.all(
    channelsOf(settings).map((channel) => send(channel, notice, { settings, cwd })),
  );
}

/** Runs for as long as tmux does, so it also tells of agents while no terminal is attached. */
export class SidebarWatch {
  private readonly glances = new Map<string, Glance>();
  private before?: Map<string, AgentState>;

  async look(): Promise<Sight> {
    const [shelf, scene] = [await readShelf(), await sceneNow()];
    for (const { id } of shelf.worktrees) await this.readScreen(id, scene);
    const listed = listOf(shelf, scene);
    for (const one of listed) {
      const isNews = this.before && this.before.get(one.id) !== one.state && NEWS[one.state];
      if (isNews && !(one.shown && scene.isWatched)) void notify(one, shelf);
    }
    this.before = new Map(listed.map(({ id, state }) => [id, state]));
    return {
      shelf,
      listed,
      reviews: await reviewsOf(shelf),
      hasKeys: Boolean(paneOf(scene, SIDEBAR)?.hasKeys),
    };
  }

  private async readScreen(id: string, scene: PaneScene): Promise<void> {
    const [pane, sign] = [paneOf(scene, id), readSign(id)];
    const isTelling = sign && (sign.isGuess || sign.state === 'working');
    if (!pane || pane.exitCode !== undefined || !isTelling) return void this.glances.delete(id);
    const seen = glance(this.glances.get(id), await screenOf(pane), Date.now());
    this.glances.set(id, seen);
    const state = guess(sign, seen, Date.now());
    // The agent may have spoken while its screen was read.
    if (state && readSign(id)?.at === sign.at) writeSign(id, state, sign.isGuess);
  }
}
