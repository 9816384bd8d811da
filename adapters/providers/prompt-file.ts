import { join } from 'node:path';
import type { Launch, LaunchRequest } from './provider.js';

// Linux allows 128 KB for one argument.
const LONGEST_ARGUMENT_BYTES = 100_000;

/** Where a command that `withPromptFile` wraps finds its prompt. */
export const PROMPT_FILE = '/dev/fd/3';

/**
 * For a CLI that takes a long prompt only from a file. The runner's stdin is a file already, so it
 * moves to another descriptor, which any sandbox lets through, and stdin is left at its end.
 */
export const withPromptFile = (command: string[]): string[] => [
  '/bin/sh',
  '-c',
  'exec "$@" 3<&0 </dev/null',
  'liza',
  ...command,
];

/** For a CLI that takes its prompt only as an argument. A long one is left in a file to read. */
export function withPromptArgument(
  { prompt, mailbox }: LaunchRequest,
  commandWith: (prompt: string) => string[],
): Omit<Launch, 'env'> {
  if (Buffer.byteLength(prompt) <= LONGEST_ARGUMENT_BYTES && !prompt.includes('\0')) {
    return { command: commandWith(prompt), stdin: '' };
  }
  const file = join(mailbox, 'prompt.md');
  const pointer = `Your instructions are in the file ${file}. Read all of it, then follow them.`;
  const script = 'cat >"$1" && shift && exec "$@"';
  return {
    command: ['/bin/sh', '-c', script, 'liza', file, ...commandWith(pointer)],
    stdin: prompt,
  };
}
