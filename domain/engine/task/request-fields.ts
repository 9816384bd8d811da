import { LizaError, validationError } from '../errors.js';

// Readers for the fields of an untrusted request. They are written by hand because the runner,
// which uses them, starts for every run and check and cannot afford to load a schema library.

export type Fields = Record<string, unknown>;

const MAX_TEXT_BYTES = 64 * 1024;
const MAX_DEPTH = 32;

export const invalid = (message: string): LizaError => validationError(message);

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An agent's value, short and escaped, for use in a message. */
export const quoted = (value: unknown): string =>
  typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : 'that';

/** Blank text counts as absent. */
export function optionalText(value: unknown, name: string): string | undefined {
  if (value === undefined) return undefined;
  if (typeof value !== 'string' || value.includes('\0')) {
    throw invalid(`${name} is not plain text. Send it again as text.`);
  }
  const bytes = new TextEncoder().encode(value).length;
  if (bytes > MAX_TEXT_BYTES) {
    throw invalid(`${name} is ${bytes} bytes, over the limit of 64 KB. Shorten it.`);
  }
  return value.trim() || undefined;
}

export function requiredText(value: unknown, name: string, meaning: string): string {
  const text = optionalText(value, name);
  if (text === undefined) throw invalid(`${name} is missing or empty. Give ${meaning}.`);
  return text;
}

export function optionalTexts(value: unknown, name: string): string[] | undefined {
  if (value === undefined) return undefined;
  if (!Array.isArray(value)) throw invalid(`${name} is not a list. Send a list of texts.`);
  return value.flatMap((item) => optionalText(item, name) ?? []);
}

export function oneOf<T extends string>(value: unknown, name: string, choices: readonly T[]): T {
  const word = optionalText(value, name)?.toLowerCase();
  const choice = choices.find((each) => each.toLowerCase() === word);
  if (choice) return choice;
  throw invalid(`${name} cannot be ${quoted(value ?? '')}. Use one of: ${choices.join(', ')}.`);
}

const nestsPast = (value: unknown, depth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((inner) => nestsPast(inner, depth - 1)));

/** JSON.stringify would overflow the stack on what JSON.parse reads. */
export function assertShallow(value: unknown, name: string): void {
  if (!nestsPast(value, MAX_DEPTH)) return;
  throw invalid(`${name} nests more than ${MAX_DEPTH} levels deep. Flatten it.`);
}

/** A number as its digits, for a field that may be either. */
export const spelled = (value: unknown): unknown =>
  typeof value === 'number' ? String(value) : value;

export function objects(value: unknown, name: string, example: string): Fields[] {
  if (!Array.isArray(value) || !value.every(isFields)) {
    throw invalid(`${name} is not a JSON array of objects. Write it like ${example}.`);
  }
  assertShallow(value, name);
  return value;
}
