import { z } from 'zod';
import type { FailureKind } from '../../../../domain/provider-failure.js';
import type { AgentEvent } from '../provider.js';

/** Vendors add and change lines without notice, so one that fits no schema is passed over. */
export const jsonLineParser =
  <Line>(schema: z.ZodType<Line>, eventsOf: (line: Line) => AgentEvent[]) =>
  (text: string): AgentEvent[] => {
    if (!text.trimStart().startsWith('{')) return [];
    let json: unknown;
    try {
      json = JSON.parse(text);
    } catch {
      return [];
    }
    const line = schema.safeParse(json);
    return line.success ? eventsOf(line.data) : [];
  };

/** A field whose absence, or new shape, must not cost the rest of its line. */
export const lenient = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);

export const Words = z.string().catch('');
export const Count = z.number().nonnegative().catch(0);

const MAIN_ARGUMENTS = ['command', 'file_path', 'filePath', 'pattern', 'path', 'url', 'query'];

export const ToolInput = z
  .record(z.string(), z.unknown())
  .transform((input) => {
    const main = MAIN_ARGUMENTS.map((key) => input[key]).find((value) => typeof value === 'string');
    return main ?? JSON.stringify(input);
  })
  .catch('');

export const textEvents = (text: string): AgentEvent[] =>
  text.trim() === '' ? [] : [{ type: 'text', text }];

export const failureEvent = (kind: FailureKind, message: string): AgentEvent => ({
  type: 'failure',
  failure: { kind, message },
});
