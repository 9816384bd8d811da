import { wrapped, type StyledLine } from './line.js';

/** A place in a long text. One that is at its end stays there while the text grows. */
export class Pager {
  private top = 0;
  private size = { rows: 0, height: 1 };

  constructor(private readonly follows = false) {
    if (follows) this.top = Infinity;
  }

  private get lastTop(): number {
    return Math.max(0, this.size.rows - this.size.height);
  }

  scroll(by: number): void {
    const top = Math.max(0, Math.min(this.top, this.lastTop) + by);
    this.top = this.follows && top >= this.lastTop ? Infinity : Math.min(top, this.lastTop);
  }

  page(lines: StyledLine[], width: number, height: number): { rows: StyledLine[]; place: string } {
    const rows = lines.flatMap((line) => wrapped(line, width));
    this.size = { rows: rows.length, height };
    const top = Math.min(this.top, this.lastTop);
    const place = this.lastTop ? `${top + 1}-${top + height} of ${rows.length}` : '';
    return { rows: rows.slice(top, top + height), place };
  }
}
