import { z } from 'zod';
import type { Usage } from '../engine/budget/usage.js';
import { yesOrNo } from '../input/fields.js';

// The values of a board's file. Upstream writes an unset one as null, "" or a time in the year 1.

export const Word = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  z.string(),
);

export const Text = Word.nullish().transform((text) => text || undefined);

export const Keyword = z.string().trim().toUpperCase();

const NUMERAL = /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** A number, quoted or not. */
export const figure = (schema = z.number()): z.ZodType<number> =>
  z.preprocess(
    (value) => (typeof value === 'string' && NUMERAL.test(value.trim()) ? Number(value) : value),
    schema,
  );

export const Whole = figure(z.number().int());

export const Count = figure(z.number().nonnegative())
  .nullish()
  .transform((count) => count ?? 0);

/** Upstream's YAML reader also takes yes, no, on and off. */
export const Flag = z.preprocess((value) => yesOrNo.safeParse(value).data ?? value, z.boolean());

export const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

export const optional = <Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item> | undefined> => item.nullish().transform((value) => value ?? undefined);

export const Mapping = z.record(z.string(), z.unknown());

const RFC_3339 = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[+-]\d\d:?\d\d))?$/i;

/** In UTC, so that times compare as text. */
export const Time = Text.transform((written, context) => {
  const text = written?.trim();
  if (!text || text.startsWith('0001-')) return undefined;
  const time = RFC_3339.test(text)
    ? Date.parse(text.replace(/ (?=\d)/, 'T').replace(' ', ''))
    : NaN;
  if (!Number.isNaN(time)) return new Date(time).toISOString();
  context.addIssue('is not a time with its zone, such as 2026-10-01T09:00:00Z');
  return z.NEVER;
});

/** The daily budget compares these as text. */
export const Day = Text.refine(
  (day) => !day || /^\d{4}-\d\d-\d\d$/.test(day),
  'is not a day such as 2026-10-01',
);

export const LONG_AGO = new Date(0).toISOString();

/** A time that a record cannot do without. */
export const Moment = Time.transform((time) => time ?? LONG_AGO);

export const UsageCells = z.object({
  input_tokens: Count,
  cached_tokens: Count,
  output_tokens: Count,
  cost_usd: Count,
  unpriced_runs: Count,
  notional_usd: Count,
});

export const usageIn = (cells: z.output<typeof UsageCells>): Usage => ({
  inputTokens: cells.input_tokens,
  cachedTokens: cells.cached_tokens,
  outputTokens: cells.output_tokens,
  costUsd: cells.cost_usd,
  unpricedRuns: cells.unpriced_runs,
  ...(cells.notional_usd > 0 && { notionalUsd: cells.notional_usd }),
});
