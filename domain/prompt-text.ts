import type { SetupStep } from './settings.js';
import { previewOf, type Text } from './engine/text.js';

/** A part that is false or empty is left out. */
export type PromptPart = string | false | undefined;

/** One pass, so that a placeholder inside a value stays text. */
export const fill = (template: string, values: Record<string, string>): string =>
  template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '').trim();

export const paragraphs = (parts: PromptPart[]): string => parts.filter(Boolean).join('\n\n');

export const joined = (parts: PromptPart[]): string => `${paragraphs(parts)}\n`;

export const titled = (title: string, body: PromptPart): PromptPart =>
  body && `${title}\n\n${body}`;

/** A fence that nothing inside it can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  return `${'`'.repeat(longest + 1)}\n${text}\n${'`'.repeat(longest + 1)}`;
}

/** Limits are in bytes, so that they hold in any script. */
export function clipped(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes - 3));
  return `${text.slice(0, read)}…`;
}

export const oneLine = (text: Text, bytes: number): string =>
  clipped(previewOf(text).replace(/\s+/g, ' ').trim(), bytes);

/** As many of the first items as fit, and the number of the rest. */
export function bullets(items: string[], bytes: number): string {
  const lines: string[] = [];
  let room = bytes;
  for (const item of items) {
    room -= Buffer.byteLength(item) + 3;
    if (room < 0) return [...lines, `- and ${items.length - lines.length} more`].join('\n');
    lines.push(`- ${item}`);
  }
  return lines.join('\n');
}

export const commandList = (commands: SetupStep[]): string =>
  commands.map(({ run, cwd }) => `\`${run}\`${cwd ? ` in ${cwd}` : ''}`).join(', ');
