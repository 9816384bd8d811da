import { z } from 'zod';
import { LINES, type Budget, type BudgetLine } from '../../engine/budget/budget.js';
import type { Rates } from '../../budget/price.js';
import { duration } from '../duration.js';
import { compact, decimal, mismatch, scalar, section, wholeNumber } from '../fields.js';

function amountIn(text: string): number | undefined {
  const amount = decimal(text.replace(/^\$/, ''));
  return amount >= 0 && Number.isFinite(amount) ? amount : undefined;
}

export const dollars = scalar(
  'an amount above 0, such as 20 or 2.50',
  (text) => amountIn(text) || undefined,
);

const dollarsOrNone = scalar('an amount above 0, such as 20 or 2.50, or none', (text) =>
  /^(none|off)$/i.test(text) ? Infinity : amountIn(text) || undefined,
);

const FACTORS: Record<string, number> = { '': 1, k: 1e3, m: 1e6 };

const tokens = scalar('a number of tokens, such as 800000, 800k or 2M', (text) => {
  const [, digits = '', unit = ''] = /^([\d.]+) ?([km]?)$/.exec(text.toLowerCase()) ?? [];
  // To much of the world 1.000 is a thousand.
  const amount =
    !unit && digits.includes('.') ? NaN : Math.round(decimal(digits) * (FACTORS[unit] ?? NaN));
  return Number.isSafeInteger(amount) && amount > 0 ? amount : undefined;
});

function readerOf({ measure, name }: BudgetLine): z.ZodType<number> {
  if (measure === 'usd') return name === 'project_usd' ? dollarsOrNone : dollars;
  if (measure === 'timeMs') return duration;
  return measure === 'tokens' ? tokens : wholeNumber(1);
}

export const budget = section(
  Object.fromEntries(LINES.map((line) => [line.name, readerOf(line).optional()])),
).transform((written): Budget => {
  const all: Budget = Object.fromEntries(LINES.map(({ key, name }) => [key, written[name]]));
  return compact(
    all.projectUsd === Infinity ? { ...all, projectUsd: undefined, hasNoDefault: true } : all,
  );
});

const rate = scalar('dollars for a million tokens, such as 3 or 0.25', amountIn);

export const prices = z.record(
  z.string(),
  section({ input: rate, cached_input: rate.optional(), output: rate }).transform(
    ({ input, cached_input: cached = input, output }): Rates => ({ input, cached, output }),
  ),
  { error: ({ input }) => mismatch(input, '"model: { input: …, output: … }" entries') },
);
