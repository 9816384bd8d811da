import { z } from 'zod';
import type { AgentEvent } from '../provider.js';
import { kindOfError } from './failure-kinds.js';
import { Count, failureEvent, jsonLineParser, lenient } from './json-lines.js';
import { textEvents, ToolInput, Words } from './json-lines.js';

const Outcome = z.object({ stdout: Words, stderr: Words, exitCode: lenient(z.number()) });

const Call = z.object({
  args: ToolInput,
  /** Under one key, which says how it went. */
  result: z.record(z.string(), lenient(Outcome)).catch({}),
});

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), session_id: z.string().min(1) }),
  z.object({
    type: z.literal('assistant'),
    message: z.object({ content: z.array(z.object({ text: Words })) }),
  }),
  z.object({
    type: z.literal('tool_call'),
    subtype: z.enum(['started', 'completed']),
    /** Under a key such as `shellToolCall`. */
    tool_call: z.record(z.string(), lenient(Call)),
  }),
  z.object({
    type: z.literal('result'),
    is_error: lenient(z.boolean()),
    error: Words,
    usage: lenient(
      z.object({
        inputTokens: Count,
        outputTokens: Count,
        cacheReadTokens: Count,
        cacheWriteTokens: Count,
      }),
    ),
  }),
]);

function resultOf({ result }: z.infer<typeof Call>): AgentEvent {
  const { stdout = '', stderr = '', exitCode } = result.success ?? result.failure ?? {};
  return { type: 'tool-result', output: stdout + stderr, failed: !result.success || !!exitCode };
}

export const parseCursor = jsonLineParser(Line, (line) => {
  switch (line.type) {
    case 'system':
      return [{ type: 'session', id: line.session_id }];
    case 'assistant':
      return line.message.content.flatMap(({ text }) => textEvents(text));
    case 'tool_call': {
      const [key, call] = Object.entries(line.tool_call).find(([, each]) => each) ?? [];
      if (!key || !call) return [];
      const name = key.replace(/ToolCall$/, '');
      return [
        line.subtype === 'started' ? { type: 'tool', name, input: call.args } : resultOf(call),
      ];
    }
    case 'result': {
      const tokens = line.usage && {
        inputTokens: line.usage.inputTokens + line.usage.cacheWriteTokens,
        cachedTokens: line.usage.cacheReadTokens,
        outputTokens: line.usage.outputTokens,
      };
      // Its `result` field holds the agent's own words, so the kind is never read from there.
      const ending: AgentEvent = line.is_error
        ? failureEvent(kindOfError(line.error), line.error || 'It reported an error.')
        : { type: 'finished' };
      return tokens ? [{ type: 'usage', covers: 'turn', tokens }, ending] : [ending];
    }
  }
});
