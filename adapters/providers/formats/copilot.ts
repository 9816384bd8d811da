import { z } from 'zod';
import type { FailureKind } from '../../../domain/scheduling/provider-failure.js';
import type { AgentEvent } from '../provider.js';
import { kindOfError } from './failure-kinds.js';
import {
  Amount,
  Count,
  failureEvent,
  jsonLineParser,
  lenient,
  withCacheApart,
} from './json-lines.js';
import { textEvents, ToolInput, Words } from './json-lines.js';

export const USD_PER_CREDIT = 0.01;

const Fault = z.object({ errorType: Words, message: Words, statusCode: lenient(z.number()) });

/** A trace of one request to the model. */
const Request = z.object({
  'gen_ai.operation.name': z.literal('chat'),
  'gen_ai.conversation.id': Words,
  'gen_ai.response.model': lenient(z.string()),
  'gen_ai.usage.input_tokens': Amount,
  'gen_ai.usage.cache_read.input_tokens': Count,
  'gen_ai.usage.output_tokens': Count,
  /** Billionths of a credit. */
  'github.copilot.nano_aiu': Count,
});

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assistant.message'), data: z.object({ content: Words }) }),
  z.object({
    type: z.literal('tool.execution_start'),
    data: z.object({ toolName: Words, arguments: ToolInput }),
  }),
  z.object({
    type: z.literal('tool.execution_complete'),
    data: z.object({
      success: lenient(z.boolean()),
      shellExecution: lenient(z.object({ exitCode: z.number() })),
      result: lenient(z.object({ content: Words })),
      error: lenient(z.object({ message: Words })),
    }),
  }),
  z.object({ type: z.literal('session.error'), data: Fault }),
  z.object({
    type: z.literal('session.warning'),
    data: z.object({ warningType: z.literal('session_limits'), message: Words }),
  }),
  z.object({ type: z.literal('span'), attributes: Request }),
  z.object({ type: z.literal('result'), sessionId: z.string().min(1), exitCode: z.number() }),
]);

const KIND_OF_TYPE = new Map<string, FailureKind>([
  ['authentication', 'login'],
  ['authorization', 'login'],
  ['quota', 'quota'],
  ['rate_limit', 'rate_limit'],
  ['context_limit', 'overflow'],
]);

function faultEvent({ errorType, message, statusCode }: z.infer<typeof Fault>): AgentEvent {
  const told = kindOfError(message, statusCode);
  return failureEvent(told === 'quota' ? told : (KIND_OF_TYPE.get(errorType) ?? told), message);
}

function requestEvents(request: z.infer<typeof Request>): AgentEvent[] {
  const id = request['gen_ai.conversation.id'];
  const tokens = withCacheApart(
    request['gen_ai.usage.input_tokens'],
    request['gen_ai.usage.cache_read.input_tokens'],
    request['gen_ai.usage.output_tokens'],
  );
  const costUsd = (request['github.copilot.nano_aiu'] / 1e9) * USD_PER_CREDIT || undefined;
  return [
    ...(id ? [{ type: 'session', id } as const] : []),
    { type: 'usage', covers: 'step', tokens, costUsd, model: request['gen_ai.response.model'] },
  ];
}

export const parseCopilot = jsonLineParser(Line, (line): AgentEvent[] => {
  switch (line.type) {
    case 'assistant.message':
      return textEvents(line.data.content);
    case 'tool.execution_start':
      return [{ type: 'tool', name: line.data.toolName, input: line.data.arguments }];
    case 'tool.execution_complete': {
      const { success, shellExecution, result, error } = line.data;
      const output = result?.content ?? error?.message ?? '';
      return [
        { type: 'tool-result', output, failed: !success || Boolean(shellExecution?.exitCode) },
      ];
    }
    case 'session.error':
      return [faultEvent(line.data)];
    case 'session.warning': {
      const { message } = line.data;
      return message.startsWith('Session limit reached') ? [failureEvent('budget', message)] : [];
    }
    case 'span':
      return requestEvents(line.attributes);
    case 'result':
      return [
        { type: 'session', id: line.sessionId },
        ...(line.exitCode === 0 ? [{ type: 'finished' } as const] : []),
      ];
  }
});
