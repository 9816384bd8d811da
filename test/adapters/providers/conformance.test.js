import { gemini } from '#dist/adapters/providers/gemini.js';
import { opencode } from '#dist/adapters/providers/opencode.js';
import { conform, FIRST_CASE } from '#support/agents/conformance.js';

// The whole table, for every CLI, is in test/long/conformance.js.
for (const provider of [gemini, opencode]) {
  describe(`the real ${provider.name}`, () => conform(provider, FIRST_CASE));
}
