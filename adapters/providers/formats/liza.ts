import { z } from 'zod';
import type { AgentEvent } from '../provider.js';
import { Count, failureEvent, jsonLineParser, lenient, textEvents, Words } from './json-lines.js';

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: Words }),
  z.object({ type: z.literal('tool'), name: Words, input: Words }),
  z.object({ type: z.literal('tool_result'), output: Words, failed: z.boolean().catch(false) }),
  z.object({
    type: z.literal('usage'),
    ...{ input_tokens: Count, cached_tokens: Count, output_tokens: Count },
    cost_usd: lenient(z.number().nonnegative()),
    model: lenient(z.string()),
  }),
  z.object({
    type: z.literal('failure'),
    kind: z
      .enum(['login', 'rate_limit', 'quota', 'server', 'network', 'overflow', 'other'])
      .catch('other'),
    message: Words,
    resets_at: lenient(z.string()),
  }),
]);

/** The lines that `api/provider.ts` promises to programs. Inner events may change; these may not. */
export const parseLiza = jsonLineParser(Line, (line): AgentEvent[] => {
  switch (line.type) {
    case 'text':
      return textEvents(line.text);
    case 'tool':
      return [line];
    case 'tool_result':
      return [{ ...line, type: 'tool-result' }];
    case 'usage': {
      const { input_tokens: inputTokens, cached_tokens: cachedTokens, model } = line;
      const tokens = { inputTokens, cachedTokens, outputTokens: line.output_tokens };
      return [{ type: 'usage', covers: 'step', tokens, costUsd: line.cost_usd, model }];
    }
    case 'failure':
      return [failureEvent(line.kind, line.message, line.resets_at)];
  }
});
