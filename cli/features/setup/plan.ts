import { dirname, join } from 'node:path';
import { isInside } from '../../../adapters/system/places.js';
import {
  entryAt,
  inResolvedFolder,
  isWritable,
  LeftAlone,
  namesIn,
  resolved,
  withTilde,
} from './disk.js';
import type { Trace } from './manifest.js';

export type InstallStep = { path: string } & (
  | { action: 'create' | 'update'; content: Buffer; mode?: number }
  /** Of a file that is the person's too. `before` is what the edit was worked out from. */
  | { action: 'edit'; content: Buffer; before?: string; details: string[] }
  | { action: 'link'; target: string }
  | { action: 'move'; to: string }
  | { action: 'delete' | 'discard' | 'mkdir' | 'rmdir' }
);

/** The steps to take, and the disk as it will be after them. Planning writes nothing. */
export class InstallPlan {
  readonly steps: InstallStep[] = [];
  /** What the manifest holds once all steps are taken. */
  readonly traces: Trace[] = [];
  readonly notes = new Set<string>();
  /** What could not be done, and needs the person. */
  readonly problems = new Set<string>();
  private readonly gone: string[] = [];
  private readonly made = new Set<string>();

  constructor(readonly earlier: Trace[]) {}

  /** Whether what is on the disk now will have been moved or deleted. */
  isGone = (path: string): boolean => this.gone.some((other) => isInside(path, other));

  holds = (path: string): boolean => this.made.has(path) || (!this.isGone(path) && !!entryAt(path));

  isEmpty = (folder: string): boolean =>
    namesIn(folder).every((name) => this.isGone(join(folder, name))) &&
    ![...this.made].some((path) => dirname(path) === folder);

  /** The file that writing to `path` should change: a link to a dotfile stays a link. */
  fileBehind(path: string): string {
    const own = inResolvedFolder(path);
    return this.isGone(own) ? own : resolved(own);
  }

  add(step: InstallStep): void {
    const { action, path } = step;
    const isLeaving = ['delete', 'discard', 'rmdir', 'move'].includes(action);
    if (action === 'move') this.makeRoomFor(step.to);
    if (isLeaving || this.holds(path)) requireWritable(dirname(path));
    else this.makeRoomFor(path);
    if (isLeaving) this.gone.push(path);
    this.steps.push(step);
  }

  /** Plans one path's changes. If that path must be left, what is known of it is kept. */
  attempt(path: string, known: Trace[], work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof LeftAlone)) throw error;
      this.traces.push(...known);
      const next = 'then run this command again';
      this.problems.add(`Left ${withTilde(path)} as it is: ${error.message}, ${next}.`);
    }
  }

  private makeRoomFor(path: string): void {
    const folder = dirname(path);
    if (!this.holds(folder)) {
      this.add({ action: 'mkdir', path: folder });
      this.traces.push({ kind: 'folder', path: folder });
    } else if (!this.made.has(folder)) {
      if (!entryAt(resolved(folder))?.isDirectory()) {
        throw new LeftAlone(`${withTilde(folder)} is not a folder. Mend that`);
      }
      requireWritable(folder);
    }
    this.made.add(path);
  }
}

export function requireWritable(path: string): void {
  if (entryAt(path) && !isWritable(path)) {
    throw new LeftAlone(`${withTilde(path)} is read-only. Give your user write access`);
  }
}
