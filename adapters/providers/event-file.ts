import { readBytes, sizeOf } from '../system/file-parts.js';
import type { AgentEvent } from './provider.js';

interface Parser<Event = AgentEvent> {
  parse(line: string): Event[];
}

const CHUNK_BYTES = 64 * 1024;
const LONGEST_LINE_BYTES = 4 * 1024 * 1024;
const NEWLINE = 0x0a;

/** A chunk's whole lines, else one long line, else the start of a line that is over the limit. */
async function readLines(file: string, from: number, final: boolean): Promise<Buffer> {
  const chunk = await readBytes(file, from, CHUNK_BYTES);
  if (chunk.includes(NEWLINE)) return chunk.subarray(0, chunk.lastIndexOf(NEWLINE) + 1);

  const line = chunk.length < CHUNK_BYTES ? chunk : await readBytes(file, from, LONGEST_LINE_BYTES);
  if (line.includes(NEWLINE)) return line.subarray(0, line.indexOf(NEWLINE) + 1);
  return final || line.length === LONGEST_LINE_BYTES ? line : Buffer.alloc(0);
}

/**
 * The events in a bounded stretch of `file` from byte `from`. Call again with `next` until it stops
 * moving. A last line without its newline is left for later, unless `final` says none will come.
 */
export async function readEvents<Event>(
  file: string,
  parser: Parser<Event>,
  from: number,
  { final = false }: { final?: boolean } = {},
): Promise<{ events: Event[]; next: number }> {
  const bytes = await readLines(file, from, final);
  if (bytes.length === 0) return { events: [], next: from };

  // The rest of an overlong line is dropped: it could hold an agent's words that look like an event.
  const isMidLine = from > 0 && (await readBytes(file, from - 1, 1))[0] !== NEWLINE;
  const events = new TextDecoder()
    .decode(bytes)
    .split(/\r?\n/)
    .slice(isMidLine ? 1 : 0)
    .flatMap((line) => parser.parse(line));
  return { events, next: from + bytes.length };
}

/** All the events of a run that has ended. */
export async function* eventsIn(file: string, parser: Parser): AsyncGenerator<AgentEvent> {
  for (let from = 0; ;) {
    const { events, next } = await readEvents(file, parser, from, { final: true });
    if (next === from) return;
    from = next;
    yield* events;
  }
}

/** Gives each event of a growing file once. */
export class EventFollower<Event = AgentEvent> {
  private from = 0;

  constructor(
    private readonly file: string,
    private readonly parser: Parser<Event>,
  ) {}

  /** Hands over what is new, and says whether there was any. */
  async readOn(take: (event: Event) => void, final: boolean): Promise<boolean> {
    const [start, end] = [this.from, await sizeOf(this.file)];
    // Only so far, or a run that prints without pause would keep its watcher here.
    while (this.from < end) {
      const { events, next } = await readEvents(this.file, this.parser, this.from, { final });
      if (next === this.from) break;
      this.from = next;
      for (const event of events) take(event);
    }
    return this.from > start;
  }
}
