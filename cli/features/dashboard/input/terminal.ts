import { emitKeypressEvents, type Key as Pressed } from 'node:readline';
import { Writable } from 'node:stream';

export interface Key {
  /** A character as typed, or a name such as `up`, `enter` or `ctrl-c`. */
  name: string;
  /** What it adds to a field. */
  text?: string;
  isPasted?: boolean;
}

// The other screen, no cursor, no wrapping at the edge, and marks around pasted text.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[2J';
const LEAVE = '\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l';

function keyOf(typed: string | undefined, { name = '', ctrl, meta, shift }: Pressed): Key {
  if (name === 'return' || name === 'enter') return { name: 'enter' };
  if (ctrl) return { name: `ctrl-${name}` };
  if (typed && !meta && !/\p{Cc}/u.test(typed)) return { name: typed, text: typed };
  // Escape and a letter in quick succession are not that letter.
  return { name: meta ? 'escape' : shift && name === 'tab' ? 'backtab' : name };
}

/** The whole terminal. Ink writes whole frames to it, and it repaints the rows that differ. */
export class Terminal extends Writable {
  private painted: string[] = [];
  private isOwn = false;

  get columns(): number {
    return process.stdout.columns || 80;
  }

  get rows(): number {
    return process.stdout.rows || 24;
  }

  get pageRows(): number {
    return Math.max(1, this.rows - 8);
  }

  override _write(frame: Buffer, _: string, done: () => void): void {
    const rows = frame.toString().split('\n');
    if (this.isOwn && frame.length) {
      // A shorter frame must not leave the end of the last one standing.
      while (rows.length < this.rows) rows.push('');
      const changes = rows.map((row, at) =>
        row === this.painted[at] ? '' : `\x1b[${at + 1}H\x1b[2K${row}`,
      );
      process.stdout.write(changes.join(''));
      this.painted = rows;
    }
    done();
  }

  listen(onKey: (key: Key) => void, onResize: () => void): void {
    let pasted: string | undefined;
    emitKeypressEvents(process.stdin, { escapeCodeTimeout: 30 } as never);
    process.stdin.on('keypress', (typed: string | undefined, pressed: Pressed) => {
      if (pressed.name === 'paste-start') pasted = '';
      else if (pasted === undefined) onKey(keyOf(typed, pressed));
      else if (pressed.name !== 'paste-end') pasted += typed ?? '';
      else {
        onKey({ name: 'paste', text: pasted.replace(/\r\n?/g, '\n'), isPasted: true });
        pasted = undefined;
      }
    });
    process.stdout.on('resize', () => {
      this.painted = [];
      this.emit('resize');
      onResize();
    });
  }

  take(): void {
    [this.isOwn, this.painted] = [true, []];
    process.stdin.setRawMode(true).resume();
    process.stdout.write(ENTER);
  }

  release(): void {
    if (!this.isOwn) return;
    this.isOwn = false;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false).pause();
  }
}
