import { headline } from '../engine/text.js';

export interface ToolCall {
  tool: string;
  /** The command or path. Empty where the CLI does not say which call it refused. */
  input: string;
  output: string;
  failed: boolean;
}

const SHELL_WRAPPER = /^\S*\b(?:ba|z)?sh -l?c (['"]?)(.*)\1$/s;

/** As the agent typed it, without the shell that codex puts around it. */
export function commandOf({ input }: ToolCall): string {
  const [, quote, command = input] = SHELL_WRAPPER.exec(input) ?? [];
  return quote === '"' ? command.replace(/\\(["\\$`])/g, '$1') : command;
}

export const oneLine = (text: string, width: number): string =>
  headline(text.slice(0, 8 * width).replace(/\s+/g, ' '), width);

export const excerptOf = (call: ToolCall, words: string): string =>
  [call.input && `> ${call.tool}: ${oneLine(commandOf(call), 160)}`, oneLine(words, 240)]
    .filter(Boolean)
    .join('\n');
