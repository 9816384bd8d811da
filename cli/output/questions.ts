import * as prompts from '@clack/prompts';
import { usageError } from '../../domain/engine/errors.js';
import { printable } from './terminal.js';

export const mayAsk = ({ yes, json }: { yes?: boolean; json?: boolean }): boolean =>
  !yes && !json && !!process.stdin.isTTY && !!process.stdout.isTTY && !!process.stderr.isTTY;

/** By each choice's name, what it means. */
type Choices<Name extends string> = Record<Name, string>;

// Stdout is kept for a command's answer.
const output = process.stderr;

// Ctrl-D would otherwise close the terminal's reader, and leave the question open.
prompts.updateSettings({ aliases: { '\x04': 'cancel' } });

const listing = (message: string, choices: Choices<string>) => ({
  message: printable(message),
  options: Object.entries(choices).map(([value, about]) => ({
    value,
    label: about ? `${value}: ${about}` : value,
  })),
  output,
});

async function answered<Answer>(asking: Promise<Answer | symbol>): Promise<Answer> {
  const answer = await asking;
  if (typeof answer === 'symbol') throw usageError('There was no answer, so nothing was changed.');
  return answer;
}

export const askOne = <Name extends string>(
  question: string,
  choices: Choices<Name>,
  usual?: Name,
): Promise<Name> =>
  answered(prompts.select({ ...listing(question, choices), initialValue: usual })) as Promise<Name>;

export const askSome = <Name extends string>(
  question: string,
  choices: Choices<Name>,
  usual: Name[],
): Promise<Name[]> =>
  answered(prompts.multiselect({ ...listing(question, choices), initialValues: usual })) as Promise<
    Name[]
  >;

export async function askText(message: string): Promise<string> {
  const validate = (text?: string): string | undefined => (text?.trim() ? undefined : message);
  return (await answered<string>(prompts.text({ message, validate, output }))).trim();
}

/** False with no terminal. */
export const isConfirmed = async (message: string): Promise<boolean> =>
  process.stdin.isTTY &&
  output.isTTY &&
  (await prompts.confirm({ message, initialValue: false, output })) === true;
