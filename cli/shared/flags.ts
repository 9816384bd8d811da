import { Args, Flags, type Interfaces } from '@oclif/core';

type Relations = Pick<
  Interfaces.OptionFlag<string>,
  'char' | 'aliases' | 'exclusive' | 'dependsOn' | 'helpGroup' | 'hidden'
>;
type Bounds = Relations & { min?: number; max?: number };

// Without ignoreStdin, oclif would take a missing argument from a pipe.
export const requiredArg = (description: string, options?: string[]): Interfaces.Arg<string> =>
  Args.string({ description, options, required: true, ignoreStdin: true });

export const optionalArg = (
  description: string,
  options?: string[],
): Interfaces.Arg<string | undefined> => Args.string({ description, options, ignoreStdin: true });

export const switchFlag = (
  summary: string,
  more?: Relations & { allowNo?: boolean },
): Interfaces.BooleanFlag<boolean> => Flags.boolean({ summary, ...more });

export const textFlag = (
  helpValue: string,
  summary: string,
  more?: Relations,
): Interfaces.OptionFlag<string | undefined> => Flags.string({ helpValue, summary, ...more });

export const requiredFlag = (
  helpValue: string,
  summary: string,
  more?: Relations,
): Interfaces.OptionFlag<string> => Flags.string({ helpValue, summary, ...more, required: true });

export const repeatedFlag = (
  helpValue: string,
  summary: string,
  more?: Relations & { delimiter?: ','; multipleNonGreedy?: true },
): Interfaces.OptionFlag<string[] | undefined> =>
  Flags.string({ helpValue, summary, ...more, multiple: true });

/** For a flag that names several things: it may be repeated, and takes commas. */
export const listFlag = (
  helpValue: string,
  summary: string,
  more?: Relations,
): Interfaces.OptionFlag<string[] | undefined> =>
  repeatedFlag(helpValue, summary, { ...more, multipleNonGreedy: true, delimiter: ',' });

export const numberFlag = (
  summary: string,
  more?: Bounds,
): Interfaces.OptionFlag<number | undefined> => Flags.integer({ helpValue: 'N', summary, ...more });

export const defaultNumberFlag = (
  summary: string,
  usual: number,
  more?: Bounds,
): Interfaces.OptionFlag<number> =>
  Flags.integer({ helpValue: 'N', summary, ...more, default: usual });

export const dollarsFlag = (summary: string, usual: string): Interfaces.OptionFlag<string> =>
  Flags.string({ helpValue: 'AMOUNT', summary, default: usual });

export const reasonFlag = textFlag('TEXT', 'Why, for the record.');

/** For a command that spends or removes without asking, where a script may well give it. */
export const unneededYesFlag = Flags.boolean({ char: 'y', hidden: true });

/** Upstream needs it to end a live agent. It is accepted, so that scripts carry over. */
export const forceFlag = Flags.boolean({ hidden: true });
