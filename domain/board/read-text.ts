import type { Text } from '../engine/text.js';

export type ReadText = (text: Text) => string;

/** Undefined too where only the head of the text is left, so that the rest of a row can be shown. */
export function jsonIn<T>(text: Text | undefined, read: ReadText): T | undefined {
  const json = text && read(text);
  try {
    return json ? (JSON.parse(json) as T) : undefined;
  } catch {
    return undefined;
  }
}
