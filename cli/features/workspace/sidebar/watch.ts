import { channelsOf, send } from '../../../../adapters/notify/send.js';
import { readConfig } from '../../../../adapters/project/user-config.js';
import { headline } from '../../../../domain/engine/text.js';
import type { NotifySettings } from '../../../../domain/settings.js';
import { type Catalog, projectNamed, readCatalog } from '../catalog.js';
import { currentLayout, type PaneLayout, paneOf, screenOf, SIDEBAR } from '../engine/panes.js';
import { glance, type Glance, guess } from '../guessing.js';
import { type ListedWorktree, listOf } from '../listing.js';
import { reviewsOf } from '../reviews.js';
import { type AgentState, readSign, writeSign } from '../signs.js';

const USUAL: NotifySettings = { bell: true, desktop: true };
const NEWS: Partial<Record<AgentState, string>> = {
  'needs-you': 'needs you',
  done: 'is done',
  error: 'has failed',
};

export interface Sight {
  catalog: Catalog;
  listed: ListedWorktree[];
  reviews: Record<string, string>;
  hasKeys: boolean;
}

async function notify(
  { id, project, state, task = '' }: ListedWorktree,
  catalog: Catalog,
): Promise<void> {
  const cwd = projectNamed(catalog, project).path;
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
    const [catalog, layout] = [await readCatalog(), await currentLayout()];
    for (const { id } of catalog.worktrees) await this.readScreen(id, layout);
    const listed = listOf(catalog, layout);
    for (const one of listed) {
      const isNews = this.before && this.before.get(one.id) !== one.state && NEWS[one.state];
      if (isNews && !(one.shown && layout.isWatched)) void notify(one, catalog);
    }
    this.before = new Map(listed.map(({ id, state }) => [id, state]));
    return {
      catalog,
      listed,
      reviews: await reviewsOf(catalog),
      hasKeys: Boolean(paneOf(layout, SIDEBAR)?.hasKeys),
    };
  }

  private async readScreen(id: string, layout: PaneLayout): Promise<void> {
    const [pane, sign] = [paneOf(layout, id), readSign(id)];
    const isTelling = sign && (sign.isGuess || sign.state === 'working');
    if (!pane || pane.exitCode !== undefined || !isTelling) return void this.glances.delete(id);
    const seen = glance(this.glances.get(id), await screenOf(pane), Date.now());
    this.glances.set(id, seen);
    const state = guess(sign, seen, Date.now());
    // The agent may have spoken while its screen was read.
    if (state && readSign(id)?.at === sign.at) writeSign(id, state, sign.isGuess);
  }
}
