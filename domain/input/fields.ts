import { z } from 'zod';
import { quoted, suggestion } from '../wording.js';
import type { Path } from '../yaml/document.js';
import { isMapping } from '../yaml/values.js';

// Schemas for values as people write them. Each message goes on from the name of its subject.

const MAX_TEXT_BYTES = 1024 * 1024;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;

export function refuse(context: z.RefinementCtx, message: string, path: Path = []): never {
  context.issues.push({ code: 'custom', message, path: [...path], input: context.value });
  return z.NEVER;
}

/** For a value of the wrong kind. */
export function mismatch(value: unknown, wanted: string): string {
  if (value === undefined || value === null) return `is missing. Give it ${wanted}.`;
  if (Array.isArray(value)) return `is a list. Give it ${wanted} instead.`;
  const found = typeof value === 'string' ? quoted(value) : 'a set of keys and values';
  return `is ${found}. Give it ${wanted} instead.`;
}

/** `read` answers undefined for text that is not what is `wanted`. */
export const scalar = <T>(wanted: string, read: (text: string) => T | undefined): z.ZodType<T> =>
  z
    .unknown()
    .transform(
      (value, context) =>
        (typeof value === 'string' ? read(value.trim()) : undefined) ??
        refuse(context, mismatch(value, wanted)),
    );

/** `schema`, less the values of which `problemOf` has something to say. */
export const unless = <T>(
  schema: z.ZodType<T>,
  problemOf: (value: T) => string | undefined,
): z.ZodType<T> =>
  schema.transform((value, context) => {
    const problem = problemOf(value);
    return problem === undefined ? value : refuse(context, problem);
  });

const isOverLimit = (value: string): boolean =>
  value.length * 3 > MAX_TEXT_BYTES && new TextEncoder().encode(value).length > MAX_TEXT_BYTES;

export const exactText = unless(
  z.string({ error: ({ input }) => mismatch(input, 'text') }),
  (value) => {
    if (value.includes('\0')) return 'holds a NUL character. Remove it.';
    if (isOverLimit(value)) return 'is longer than 1 MB. Move the text to a file, and name that.';
    return undefined;
  },
);

export const text = unless(
  exactText.transform((value) => value.trim()),
  (value) => (value ? undefined : 'is empty. Give it text.'),
);

export const matching = (pattern: RegExp, wanted: string): z.ZodType<string> =>
  scalar(wanted, (value) => (pattern.test(value) ? value : undefined));

export const name = matching(
  /^[A-Za-z0-9][\w.-]{0,99}$/,
  'a name of up to 100 letters, digits, ".", "_" and "-"',
);

export const decimal = (value: string): number => (DECIMAL.test(value) ? Number(value) : NaN);

export const wholeNumber = (least: number, most = 1_000_000): z.ZodType<number> =>
  scalar(`a whole number from ${least} to ${most}`, (value) => {
    // To much of the world 1.000 is a thousand.
    const number = /\.\d{3}$/.test(value) ? NaN : decimal(value);
    return Number.isInteger(number) && number >= least && number <= most ? number : undefined;
  });

export const yesOrNo = scalar('true or false', (value) => {
  if (/^(true|yes|on)$/i.test(value)) return true;
  return /^(false|no|off)$/i.test(value) ? false : undefined;
});

export const oneOf = <const T extends string>(...choices: T[]): z.ZodType<T> =>
  scalar(choices.join(', ').replace(/, (?=[^,]*$)/, ' or '), (value) =>
    choices.find((choice) => choice === value.toLowerCase()),
  );

export const list = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.array(item, { error: ({ input }) => mismatch(input, 'a list') });

export const oneOrMore = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess(
    (value) => (Array.isArray(value) || value === undefined ? value : [value]),
    list(item),
  );

/** Entries under names that the person chooses. */
export const named = <T>(entry: z.ZodType<T>): z.ZodType<Record<string, T>> =>
  z.record(name, entry, {
    error: (issue) =>
      issue.code === 'invalid_key'
        ? 'is not a usable name. Use up to 100 letters, digits, ".", "_" and "-".'
        : mismatch(issue.input, '"name: …" entries'),
  });

/** Known keys only. A key with no value counts as left out. */
export function section<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape);
  return z.preprocess((written, context) => {
    const value = written ?? {};
    if (!isMapping(value)) {
      return refuse(context, mismatch(value, `"key: value" entries (${known.join(', ')})`));
    }
    const unknown = Object.keys(value).find((key) => !known.includes(key));
    if (unknown !== undefined) {
      return refuse(context, `is not a known key. ${suggestion(unknown, known)}`, [unknown]);
    }
    // Every key is present, so that a required one is refused in its own schema's words.
    return Object.fromEntries(known.map((key) => [key, value[key] ?? undefined]));
  }, z.object(shape));
}

/** Leaves out the keys whose value is undefined, as a trip through JSON would. */
export const compact = <T extends object>(value: T): T =>
  Object.fromEntries(Object.entries(value).filter(([, entry]) => entry !== undefined)) as T;
