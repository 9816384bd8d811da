import { z } from 'zod';
import { kindOfError } from './failure-kinds.js';
import { Count, failureEvent, jsonLineParser, lenient, ToolInput, Words } from './json-lines.js';

const Fault = lenient(z.object({ message: Words }));

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), session_id: z.string().min(1) }),
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({ type: z.literal('tool_use'), tool_name: Words, parameters: ToolInput }),
  z.object({ type: z.literal('tool_result'), status: Words, output: Words, error: Fault }),
  z.object({
    type: z.literal('result'),
    status: Words,
    error: Fault,
    stats: lenient(z.object({ input_tokens: Count, cached: Count, output_tokens: Count })),
  }),
]);

export const parseGemini = jsonLineParser(Line, (line) => {
  switch (line.type) {
    case 'init':
      return [{ type: 'session', id: line.session_id }];
    case 'message':
      return [{ type: 'text', text: line.content, piece: true }];
    case 'tool_use':
      return [{ type: 'tool', name: line.tool_name, input: line.parameters }];
    case 'tool_result': {
      const output = line.output || (line.error?.message ?? '');
      return [{ type: 'tool-result', output, failed: line.status !== 'success' }];
    }
    case 'result': {
      const tokens = line.stats && {
        inputTokens: Math.max(0, line.stats.input_tokens - line.stats.cached),
        cachedTokens: line.stats.cached,
        outputTokens: line.stats.output_tokens,
      };
      const message = line.error?.message ?? line.status;
      return [
        { type: 'usage', covers: 'turn', tokens },
        line.status === 'success'
          ? { type: 'finished' }
          : failureEvent(kindOfError(message), message),
      ];
    }
  }
});
