import { z } from 'zod';
import { FAILURE_KINDS } from '../../../domain/scheduling/provider-failure.js';
import { Amount, Count, jsonLineParser, lenient, Words } from './json-lines.js';

const Failure = z.object({
  kind: z.enum(FAILURE_KINDS).catch('other'),
  message: Words,
  resetsAt: lenient(z.iso.datetime()),
});

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), id: z.string().min(1) }),
  z.object({ type: z.literal('text'), text: Words }),
  z.object({ type: z.literal('tool'), name: Words, input: Words, id: lenient(z.string()) }),
  z.object({
    type: z.literal('tool-result'),
    output: Words,
    failed: z.boolean(),
    id: lenient(z.string()),
  }),
  z.object({
    type: z.literal('usage'),
    covers: z.enum(['step', 'turn', 'conversation']),
    tokens: lenient(z.object({ inputTokens: Count, cachedTokens: Count, outputTokens: Count })),
    costUsd: lenient(Amount),
    model: lenient(z.string()),
  }),
  z.object({ type: z.literal('failure'), failure: Failure }),
  z.object({ type: z.literal('finished') }),
]);

/** Liza's own bridge to an ACP agent prints events, but the values in them are the agent's. */
export const parseBridge = jsonLineParser(Line, (event) => [event]);
