import { press, type Dialog } from './dialog.js';
import { Pager } from '../view/pager.js';
import type { Key, Terminal } from './terminal.js';
import type { StyledLine, Tone } from '../view/line.js';

const MESSAGE_MS = 10_000;

/** A text that covers the screen, such as the help or a long error. */
interface Sheet {
  title: string;
  lines: StyledLine[];
  pager: Pager;
}

export function stepOf(name: string, page: number): number {
  const steps = {
    up: -1,
    k: -1,
    down: 1,
    j: 1,
    pageup: -page,
    pagedown: page,
    home: -1e9,
    end: 1e9,
  };
  return steps[name as keyof typeof steps] ?? 0;
}

/** The means by which a full-screen program talks to the person. */
export class Screen {
  sheet?: Sheet;
  dialog?: Dialog & { reply: (answer?: string) => void };
  message?: { text: string; tone: Tone; until: number };
  /** Draws the screen soon. */
  changed = (): void => undefined;

  constructor(readonly terminal: Terminal) {}

  say(text: string, tone: Tone = 'good', ms = MESSAGE_MS): void {
    const isNew = text !== this.message?.text;
    this.message = { text, tone, until: Date.now() + ms };
    if (isNew) this.changed();
  }

  protected dropOldMessage(): void {
    if (!this.message || Date.now() < this.message.until) return;
    this.message = undefined;
    this.changed();
  }

  show(title: string, lines: StyledLine[]): void {
    this.sheet = { title, lines, pager: new Pager() };
    this.changed();
  }

  /** Gives the key to a dialog or sheet, and answers whether there was one. */
  takesKey(key: Key): boolean {
    const { dialog, sheet, message } = this;
    if (message?.until !== Infinity) this.message = undefined;
    if (dialog) {
      const reply = press(dialog, key);
      if (reply) dialog.reply(reply.answer);
    } else if (sheet) {
      const step = stepOf(key.name, this.terminal.pageRows);
      if (step) sheet.pager.scroll(step);
      else if (!key.isPasted) this.sheet = undefined;
    }
    return Boolean(dialog ?? sheet);
  }

  private pose(dialog: Dialog): Promise<string | undefined> {
    this.dialog?.reply();
    return new Promise((resolve) => {
      const reply = (answer?: string): void => {
        this.dialog = undefined;
        resolve(answer);
      };
      this.dialog = Object.assign(dialog, { reply });
      this.changed();
    });
  }

  ask = (title: string, note?: string, value = ''): Promise<string | undefined> =>
    this.pose({ kind: 'text', title, note, value, cursor: value.length });

  choose = (title: string, options: string[], note?: string): Promise<string | undefined> =>
    this.pose({ kind: 'choice', title, note, options, index: 0 });

  confirm = async (title: string, note?: string): Promise<boolean> =>
    Boolean(await this.pose({ kind: 'confirm', title, note }));
}
