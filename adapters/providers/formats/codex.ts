import { z } from 'zod';
import type { AgentEvent, LogEntry } from '../provider.js';
import { kindOfError, statusIn } from './failure-kinds.js';
import { Count, failureEvent, jsonLine, jsonLineParser, lenient } from './json-lines.js';
import { callId, textEvents, ToolInput, withCacheApart, Words } from './json-lines.js';

const Item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: Words }),
  z.object({
    type: z.literal('command_execution'),
    id: Words,
    command: Words,
    aggregated_output: Words,
    status: Words,
  }),
  z.object({
    type: z.literal('file_change'),
    id: Words,
    changes: z.array(z.object({ path: Words })),
    status: Words,
  }),
  z.object({
    type: z.literal('mcp_tool_call'),
    id: Words,
    tool: Words,
    arguments: ToolInput,
    status: Words,
  }),
]);
type Item = z.infer<typeof Item>;

const Counts = z
  .object({ input_tokens: Count, cached_input_tokens: Count, output_tokens: Count })
  .transform((usage) =>
    withCacheApart(usage.input_tokens, usage.cached_input_tokens, usage.output_tokens),
  );

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string().min(1) }),
  z.object({ type: z.literal('item.started'), item: Item }),
  z.object({ type: z.literal('item.completed'), item: Item }),
  z.object({ type: z.literal('error'), message: Words }),
  z.object({
    type: z.literal('turn.completed'),
    usage: lenient(Counts),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: Words }) }),
]);

function started(item: Item): AgentEvent[] {
  if (item.type === 'command_execution') {
    return [{ type: 'tool', name: 'shell', input: item.command, ...callId(item.id) }];
  }
  return item.type === 'mcp_tool_call'
    ? [{ type: 'tool', name: item.tool, input: item.arguments, ...callId(item.id) }]
    : [];
}

function completed(item: Item): AgentEvent[] {
  if (item.type === 'agent_message') return textEvents(item.text);
  const output = item.type === 'command_execution' ? item.aggregated_output : '';
  const edits = item.type === 'file_change' ? item.changes : [];
  return [
    ...edits.map(({ path }): AgentEvent => ({
      type: 'tool',
      name: 'edit',
      input: path,
      ...callId(item.id),
    })),
    { type: 'tool-result', output, failed: item.status !== 'completed', ...callId(item.id) },
  ];
}

export const parseCodex = jsonLineParser(Line, (line) => {
  switch (line.type) {
    case 'thread.started':
      return [{ type: 'session', id: line.thread_id }];
    case 'item.started':
      return started(line.item);
    case 'item.completed':
      return completed(line.item);
    case 'error':
      // An error that ends the turn comes again as `turn.failed`.
      return line.message.startsWith('Reconnecting') ? textEvents(line.message) : [];
    case 'turn.completed':
      return [{ type: 'usage', covers: 'conversation', tokens: line.usage }, { type: 'finished' }];
    case 'turn.failed': {
      const { message } = line.error;
      return [failureEvent(kindOfError(message, statusIn(message)), message)];
    }
  }
});

const LoggedUsage = z.object({
  type: z.literal('token_usage_record'),
  timestamp: z.string(),
  payload: z.object({ response_id: z.string(), usage: Counts }),
});

/** It names no model, as the total does not: a run must be priced alike by both. */
export function parseCodexLog(text: string): LogEntry[] {
  const line = jsonLine(LoggedUsage, text);
  if (!line) return [];
  const { response_id: id, usage: tokens } = line.payload;
  return [{ type: 'answer', id, tokens, time: line.timestamp }];
}
