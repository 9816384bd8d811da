import type { Usage } from '../usage.js';

/** Dollars for a million tokens. */
export interface Rates {
  input: number;
  cached: number;
  output: number;
}

export const priceOf = (usage: Usage, { input, cached, output }: Rates): number =>
  (usage.inputTokens * input + usage.cachedTokens * cached + usage.outputTokens * output) / 1e6;
