import { watch, type FSWatcher } from 'node:fs';

/** A pause that events cut short. A ring between two pauses is kept for the next. */
export class Alarm {
  private rung = false;
  private wake?: () => void;
  private readonly watchers: FSWatcher[] = [];

  readonly ring = (): void => {
    this.rung = true;
    this.wake?.();
  };

  watch(folder: string): void {
    try {
      this.watchers.push(watch(folder, this.ring).on('error', this.ring));
    } catch {
      // Watches run out, and some file systems have none. The pause's own end then does the work.
    }
  }

  async pause(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      timer = setTimeout(resolve, this.rung ? 0 : ms);
    });
    clearTimeout(timer);
    this.rung = false;
  }

  close(): void {
    for (const watcher of this.watchers) watcher.close();
  }
}
