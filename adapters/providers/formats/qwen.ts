import { z } from 'zod';
import type { AgentEvent } from '../provider.js';
import { blockEvents, Content } from './claude.js';
import { kindOfError, statusIn } from './failure-kinds.js';
import {
  Count,
  failureEvent,
  jsonLineParser,
  lenient,
  withCacheApart,
  Words,
} from './json-lines.js';

// The lines are shaped like claude's, but input includes the cache, and errors have other fields.
const Usage = z
  .object({ input_tokens: Count, cache_read_input_tokens: Count, output_tokens: Count })
  .transform((usage) =>
    withCacheApart(usage.input_tokens, usage.cache_read_input_tokens, usage.output_tokens),
  );

const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    session_id: z.string().min(1),
  }),
  z.object({
    type: z.literal('assistant'),
    message: z.object({ model: lenient(z.string()), content: Content, usage: lenient(Usage) }),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content: Content }) }),
  z.object({
    type: z.literal('result'),
    subtype: Words,
    is_error: lenient(z.boolean()),
    error: lenient(z.object({ message: Words })),
    usage: lenient(Usage),
  }),
]);

export const parseQwen = jsonLineParser(Line, (line): AgentEvent[] => {
  switch (line.type) {
    case 'system':
      return [{ type: 'session', id: line.session_id }];
    case 'assistant': {
      const { content, usage: tokens, model } = line.message;
      return [...content.flatMap(blockEvents), { type: 'usage', covers: 'step', tokens, model }];
    }
    case 'user':
      return line.message.content.filter((block) => block?.type !== 'text').flatMap(blockEvents);
    case 'result': {
      const message = line.error?.message || line.subtype;
      return [
        { type: 'usage', covers: 'conversation', tokens: line.usage },
        line.is_error
          ? failureEvent(kindOfError(message, statusIn(message)), message)
          : { type: 'finished' },
      ];
    }
  }
});
