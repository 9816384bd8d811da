import { z } from 'zod';
import type { FailureKind, ProviderFailure } from '../../../domain/scheduling/provider-failure.js';
import type { AgentEvent, Tokens } from '../provider.js';
import { resetIn } from './reset-times.js';

/** Vendors add and change lines without notice, so one that fits no schema is passed over. */
export function jsonLine<Line>(schema: z.ZodType<Line>, text: string): Line | undefined {
  if (!text.trimStart().startsWith('{')) return undefined;
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

export const jsonLineParser =
  <Line>(schema: z.ZodType<Line>, eventsOf: (line: Line) => AgentEvent[]) =>
  (text: string): AgentEvent[] => {
    const line = jsonLine(schema, text);
    return line === undefined ? [] : eventsOf(line);
  };

/** A field whose absence, or new shape, must not cost the rest of its line. */
export const lenient = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);

export const Words = z.string().catch('');
/** Bounded, so that sums of them stay finite. */
export const Amount = z.number().nonnegative().max(Number.MAX_SAFE_INTEGER);
export const Count = Amount.catch(0);

/** For a CLI whose count of input includes what was read from a cache. */
export const withCacheApart = (input: number, cached: number, output: number): Tokens => ({
  inputTokens: Math.max(0, input - cached),
  cachedTokens: cached,
  outputTokens: output,
});

const MAIN_ARGUMENTS = ['command', 'file_path', 'filePath', 'pattern', 'path', 'url', 'query'];

export const ToolInput = z
  .record(z.string(), z.unknown())
  .transform((input) => {
    const main = MAIN_ARGUMENTS.map((key) => input[key]).find((value) => typeof value === 'string');
    try {
      return main ?? JSON.stringify(input);
    } catch {
      // A model can nest its arguments deeper than the stack goes.
      return '';
    }
  })
  .catch('');

export const callId = (id: string): { id?: string } => (id ? { id } : {});

export const textEvents = (text: string): AgentEvent[] =>
  text.trim() === '' ? [] : [{ type: 'text', text }];

/** `resetsAt` is for a CLI that has a field for it. Otherwise the message may tell. */
export function failureOf(kind: FailureKind, message: string, resetsAt?: string): ProviderFailure {
  const isLimit = kind === 'rate_limit' || kind === 'quota' || kind === 'server';
  const told = isLimit && (resetsAt ?? resetIn(message));
  return told ? { kind, message, resetsAt: told } : { kind, message };
}

export const failureEvent = (...failure: Parameters<typeof failureOf>): AgentEvent => ({
  type: 'failure',
  failure: failureOf(...failure),
});

/** A `startupFailure` from the line by which a CLI tells each kind. */
export const failureOnStderr =
  (lines: Partial<Record<FailureKind, RegExp>>) =>
  (stderr: string): ProviderFailure | undefined => {
    for (const [kind, line] of Object.entries(lines)) {
      const message = line.exec(stderr)?.[0];
      if (message) return { kind: kind as FailureKind, message };
    }
    return undefined;
  };
