import type { Usage } from '../engine/budget/usage.js';

/** Dollars for a million tokens. */
export interface Rates {
  input: number;
  cached: number;
  output: number;
}

/** The newest models are in no price list yet, so a budget takes one without a price for a dear one. */
export const STAND_IN: Rates = { input: 10, cached: 1, output: 50 };

export const priceOf = (usage: Usage, { input, cached, output }: Rates): number =>
  (usage.inputTokens * input + usage.cachedTokens * cached + usage.outputTokens * output) / 1e6;
