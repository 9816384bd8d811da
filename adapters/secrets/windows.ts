import { setImmediate as letOthersRun } from 'node:timers/promises';

/** A stretch of a long text. It answers for the secrets that start from `from` and before `to`. */
interface Window {
  text: string;
  /** Where `text` starts in the whole. */
  offset: number;
  from: number;
  to: number;
}

export const WINDOW_LENGTH = 512 * 1024;
/** What a window shows on each side. No rule finds a secret that is longer. */
const MARGIN = 32 * 1024;

export const isWithin = ({ from, to }: Window, { start }: { start: number }): boolean =>
  start >= from && start < to;

export function* windowsOf(text: string): Generator<Window> {
  for (let start = 0; start < text.length; start += WINDOW_LENGTH) {
    const offset = Math.max(0, start - MARGIN);
    const end = Math.min(start + WINDOW_LENGTH, text.length);
    yield {
      text: text.slice(offset, end + MARGIN),
      offset,
      from: start - offset,
      to: end - offset,
    };
  }
}

/** The windows of a text that arrives in chunks, with a turn for other work after each. */
export async function* windowsOfStream(chunks: AsyncIterable<string>): AsyncGenerator<Window> {
  let [text, offset, from] = ['', 0, 0];
  for await (const chunk of chunks) {
    text += chunk;
    const to = text.length - MARGIN;
    if (to < MARGIN) continue;
    yield { text, offset, from, to };
    await letOthersRun();
    [text, offset, from] = [text.slice(to - MARGIN), offset + to - MARGIN, MARGIN];
  }
  yield { text, offset, from, to: text.length };
}
