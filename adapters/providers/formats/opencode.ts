import { z } from 'zod';
import type { ProviderFailure } from '../../../domain/scheduling/provider-failure.js';
import type { AgentEvent } from '../provider.js';
import { kindOfError } from './failure-kinds.js';
import { Count, failureEvent, failureOf, jsonLineParser, lenient } from './json-lines.js';
import { textEvents, ToolInput, Words } from './json-lines.js';
import { resetAfter } from './reset-times.js';

const ToolState = z.object({
  status: Words,
  input: ToolInput,
  output: Words,
  error: Words,
  metadata: lenient(z.object({ exit: lenient(z.number()) })),
});

const Step = z.object({
  reason: Words,
  cost: Count,
  model: lenient(z.object({ modelID: z.string() })),
  tokens: z.object({
    input: Count,
    output: Count,
    reasoning: Count,
    cache: z.object({ read: Count, write: Count }).catch({ read: 0, write: 0 }),
  }),
});

const Fault = z.object({
  name: Words,
  data: lenient(
    z.object({
      message: Words,
      statusCode: lenient(z.number()),
      responseBody: Words,
      responseHeaders: lenient(z.object({ 'retry-after': Words })),
    }),
  ),
});

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start'), sessionID: z.string().min(1) }),
  z.object({ type: z.literal('text'), part: z.object({ text: Words }) }),
  z.object({ type: z.literal('tool_use'), part: z.object({ tool: Words, state: ToolState }) }),
  z.object({ type: z.literal('step_finish'), part: Step }),
  z.object({ type: z.literal('error'), error: Fault }),
]);

function stepEvents({ reason, cost, tokens, model }: z.infer<typeof Step>): AgentEvent[] {
  const usage: AgentEvent = {
    type: 'usage',
    covers: 'step',
    tokens: {
      inputTokens: tokens.input + tokens.cache.write,
      cachedTokens: tokens.cache.read,
      outputTokens: tokens.output + tokens.reasoning,
    },
    // opencode prints 0 for a model whose price it does not know.
    costUsd: cost || undefined,
    ...(model && { model: model.modelID }),
  };
  return reason === 'stop' ? [usage, { type: 'finished' }] : [usage];
}

function faultEvent({ name, data }: z.infer<typeof Fault>): AgentEvent {
  const message = data?.message || name;
  if (name === 'ContextOverflowError') return failureEvent('overflow', message);
  if (name === 'ProviderAuthError') return failureEvent('login', message);
  const kind = kindOfError(`${message}\n${data?.responseBody ?? ''}`, data?.statusCode);
  return failureEvent(kind, message, resetAfter(data?.responseHeaders?.['retry-after'] ?? ''));
}

export const RETRY_NOTICE = ' message="stream error" ';

/** Its log has the error's text and no status. It retries only what time may mend. */
export function retriedFailure(line: string): ProviderFailure {
  const message = / error[\w.]*="(?:AI_\w+: )?((?:[^"\\]|\\.)*)/.exec(line)?.[1] ?? line;
  const kind = kindOfError(message);
  const isPassing = kind === 'rate_limit' || kind === 'quota' || kind === 'network';
  return failureOf(isPassing ? kind : 'server', message);
}

export const parseOpencode = jsonLineParser(Line, (line) => {
  switch (line.type) {
    case 'step_start':
      return [{ type: 'session', id: line.sessionID }];
    case 'text':
      return textEvents(line.part.text);
    case 'tool_use': {
      const { status, input, output, error, metadata } = line.part.state;
      const failed = status !== 'completed' || Boolean(metadata?.exit);
      return [
        { type: 'tool', name: line.part.tool, input },
        { type: 'tool-result', output: output || error, failed },
      ];
    }
    case 'step_finish':
      return stepEvents(line.part);
    case 'error':
      return [faultEvent(line.error)];
  }
});
