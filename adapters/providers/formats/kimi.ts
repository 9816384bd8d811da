import { z } from 'zod';
import type { FailureKind, ProviderFailure } from '../../../domain/scheduling/provider-failure.js';
import type { AgentEvent } from '../provider.js';
import { kindOfError } from './failure-kinds.js';
import { failureOf, jsonLineParser, textEvents, ToolInput, Words } from './json-lines.js';

function inputIn(json: string): string {
  try {
    return ToolInput.parse(JSON.parse(json));
  } catch {
    return json;
  }
}

const Line = z.discriminatedUnion('role', [
  z.object({
    role: z.literal('assistant'),
    content: Words,
    tool_calls: z
      .array(z.object({ function: z.object({ name: Words, arguments: Words }) }))
      .catch([]),
  }),
  z.object({ role: z.literal('tool'), content: Words }),
  z.object({ role: z.literal('meta'), type: Words, session_id: Words, error_message: Words }),
]);

export const parseKimi = jsonLineParser(Line, (line) => {
  switch (line.role) {
    case 'assistant':
      return [
        ...textEvents(line.content),
        ...line.tool_calls.map(({ function: call }): AgentEvent => ({
          ...{ type: 'tool', name: call.name },
          input: inputIn(call.arguments),
        })),
      ];
    case 'tool':
      // It does not say whether the tool failed.
      return [{ type: 'tool-result', output: line.content, failed: false }];
    case 'meta':
      // It names its session last, and only after a turn that ended well.
      return line.type === 'session.resume_hint' && line.session_id
        ? [{ type: 'session', id: line.session_id }, { type: 'finished' }]
        : textEvents(line.error_message && `Retry: ${line.error_message}`);
  }
});

const KINDS: [RegExp, FailureKind][] = [
  [/^(auth\.|provider\.auth_error|No model configured)/, 'login'],
  [/^provider\.rate_limit/, 'rate_limit'],
  [/^provider\.overloaded/, 'server'],
  [/^provider\.connection_error/, 'network'],
  [/^(context\.overflow|compaction\.)/, 'overflow'],
  [/^Session .* (not found|different directory)/, 'unknown_session'],
];

const OPENING = 'error: failed to run prompt: ';

/** Its commands print on its stderr too, so only the report with which it signs off counts. */
export function kimiFailure(stderr: string): ProviderFailure | undefined {
  const at = stderr.lastIndexOf(OPENING);
  const message = /^([^]*)\nSee log: .*\n?$/.exec(stderr.slice(at + OPENING.length))?.[1];
  if (at < 0 || message === undefined) return undefined;
  const status = /^[\w.]+: (\d{3}) /.exec(message)?.[1];
  const told = kindOfError(message, status ? Number(status) : undefined);
  const named = KINDS.find(([code]) => code.test(message))?.[1];
  return failureOf(told === 'quota' ? told : (named ?? told), message);
}
