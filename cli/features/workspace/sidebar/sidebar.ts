import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../../domain/engine/errors.js';
import { Screen } from '../../dashboard/input/screen.js';
import { linesOf } from '../../dashboard/view/line.js';
import type { WorkProject } from '../catalog.js';
import { SIDEBAR_COLUMNS, SIDEBAR_PANE } from '../engine/panes.js';
import { tmux } from '../engine/tmux.js';
import { inOrder, type ListedWorktree } from '../listing.js';
import type { Form } from './form.js';
import { SidebarWatch, type Sight } from './watch.js';

const LOOK_EVERY_MS = 500;

/** A group has neither a project nor a worktree. */
export interface SidebarEntry {
  key: string;
  label: string;
  depth: number;
  project?: WorkProject;
  worktree?: ListedWorktree;
  /** What a fold hides. */
  hidden?: ListedWorktree[];
}

export class Sidebar extends Screen {
  sight: Sight = {
    catalog: { format: 1, projects: [], worktrees: [] },
    listed: [],
    reviews: {},
    hasKeys: true,
  };
  form?: Form;
  readonly folded = new Set<string>();
  private selected?: string;
  private readonly watch = new SidebarWatch();
  private looking = Promise.resolve();
  private isWide = false;

  get entries(): SidebarEntry[] {
    const { catalog, listed } = this.sight;
    const entries: SidebarEntry[] = [];
    const add = (entry: SidebarEntry, below: ListedWorktree[]): boolean => {
      const isFolded = this.folded.has(entry.key);
      if (!entries.some(({ key }) => key === entry.key))
        entries.push({ ...entry, hidden: isFolded ? below : undefined });
      return !isFolded;
    };
    for (const project of inOrder(catalog.projects)) {
      const { name, group } = project;
      const members = catalog.projects.filter((one) => one.group === group).map((one) => one.name);
      const inGroup = listed.filter((one) => members.includes(one.project));
      if (group && !add({ key: `group ${group}`, label: group, depth: 0 }, inGroup)) continue;
      const [own, depth] = [listed.filter((one) => one.project === name), group ? 1 : 0];
      if (!add({ key: name, label: name, depth, project }, own)) continue;
      for (const worktree of own)
        entries.push({
          key: worktree.id,
          label: worktree.name,
          depth: depth + 1,
          project,
          worktree,
        });
    }
    return entries;
  }

  get index(): number {
    const { entries } = this;
    const chosen = entries.findIndex(({ key }) => key === this.selected);
    return chosen >= 0
      ? chosen
      : Math.max(
          0,
          entries.findIndex(({ worktree }) => worktree?.shown),
        );
  }

  get entry(): SidebarEntry | undefined {
    return this.entries[this.index];
  }

  select(key?: string): void {
    this.selected = key;
  }

  move(by: number): void {
    const { entries } = this;
    this.select(entries[Math.max(0, Math.min(this.index + by, entries.length - 1))]?.key);
  }

  /** One look at a time, or news would be told twice. */
  refresh(): Promise<void> {
    return (this.looking = this.looking.then(async () => {
      const sight = await this.watch
        .look()
        .catch((error: unknown) => this.say(messageOf(error), 'bad'));
      if (!sight || JSON.stringify(sight) === JSON.stringify(this.sight)) return;
      this.sight = sight;
      this.changed();
    }));
  }

  async keepWatching(): Promise<never> {
    for (;;) {
      await this.refresh();
      this.dropOldMessage();
      await sleep(LOOK_EVERY_MS);
    }
  }

  fail(error: unknown): void {
    this.message = undefined;
    this.show('That did not work', linesOf(messageOf(error), 'bad'));
  }

  /** A dialog takes the whole terminal, and the agent keeps its size meanwhile. */
  async fitPane(): Promise<void> {
    const isWide = Boolean(this.form ?? this.dialog ?? this.sheet);
    if (isWide === this.isWide) return;
    this.isWide = isWide;
    const narrow = ['resize-pane', '-t', SIDEBAR_PANE, '-x', SIDEBAR_COLUMNS];
    await tmux(narrow, ...(isWide ? [['resize-pane', '-Z', '-t', SIDEBAR_PANE]] : []));
  }
}
