import { z } from 'zod';
import type { AgentEvent, LogEntry, Tokens } from '../provider.js';
import { kindOfError, statusIn } from './failure-kinds.js';
import {
  callId,
  Count,
  failureEvent,
  jsonLine,
  jsonLineParser,
  lenient,
  ToolInput,
  withCacheApart,
  Words,
} from './json-lines.js';

const Fault = lenient(z.object({ message: Words }));

const Stats = z.object({
  total_tokens: Count,
  input_tokens: Count,
  cached: Count,
  output_tokens: Count,
  models: z.record(z.string(), z.object({ total_tokens: Count })).catch({}),
});

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), session_id: z.string().min(1) }),
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    tool_id: Words,
    tool_name: Words,
    parameters: ToolInput,
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_id: Words,
    status: Words,
    output: Words,
    error: Fault,
  }),
  z.object({
    type: z.literal('result'),
    status: Words,
    error: Fault,
    stats: lenient(Stats),
  }),
]);

type Counts = Record<'input' | 'cached' | 'output' | 'total', number>;

const tokensOf = ({ input, cached, output, total }: Counts): Tokens =>
  // Thoughts are billed as output, and show only in the total.
  withCacheApart(input, cached, Math.max(output, total - input));

function usageEvent(stats: z.infer<typeof Stats>): AgentEvent {
  const { input_tokens: input, cached, output_tokens: output, total_tokens: total } = stats;
  const tokens = tokensOf({ input, cached, output, total });
  // A small model picks the one that does the work.
  const [busiest] = Object.entries(stats.models).sort(
    ([, one], [, other]) => other.total_tokens - one.total_tokens,
  );
  return { type: 'usage', covers: 'turn', tokens, model: busiest?.[0] };
}

function faultEvent(message: string): AgentEvent {
  // A wrong key gets status 400.
  if (/API_KEY_INVALID|API key (not valid|expired)/.test(message)) {
    return failureEvent('login', message);
  }
  // Its advice after a 429 is all that is left of that status.
  const isLimited = /Please wait and try again later|Possible quota limitations/.test(message);
  return failureEvent(kindOfError(message, isLimited ? 429 : statusIn(message)), message);
}

export const parseGemini = jsonLineParser(Line, (line) => {
  switch (line.type) {
    case 'init':
      return [{ type: 'session', id: line.session_id }];
    case 'message':
      return [{ type: 'text', text: line.content, piece: true }];
    case 'tool_use':
      return [
        { type: 'tool', name: line.tool_name, input: line.parameters, ...callId(line.tool_id) },
      ];
    case 'tool_result': {
      const output = line.output || (line.error?.message ?? '');
      return [
        { type: 'tool-result', output, failed: line.status !== 'success', ...callId(line.tool_id) },
      ];
    }
    case 'result':
      return [
        ...(line.stats ? [usageEvent(line.stats)] : []),
        line.status === 'success'
          ? { type: 'finished' }
          : faultEvent(line.error?.message ?? line.status),
      ];
  }
});

const LoggedMessage = z.object({
  type: z.literal('gemini'),
  id: z.string(),
  timestamp: z.string(),
  model: lenient(z.string()),
  tokens: z.object({ input: Count, cached: Count, output: Count, total: Count }),
});

export function parseGeminiLog(text: string): LogEntry[] {
  const line = jsonLine(LoggedMessage, text);
  if (!line) return [];
  const { id, timestamp: time, model, tokens } = line;
  return [{ type: 'answer', id, tokens: tokensOf(tokens), model, time }];
}
