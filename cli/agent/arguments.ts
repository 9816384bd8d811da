import { parseArgs } from 'node:util';

const COMMON_SWITCHES = ['json', 'verbose', 'quiet', 'help'];
const SWITCHES = [...COMMON_SWITCHES, 'new-iteration'];
const COMMON_FLAGS = ['project-root', 'agent-id'];
const SHORT: Record<string, string> = {
  'project-root': 'C',
  verbose: 'v',
  quiet: 'q',
  help: 'h',
  message: 'm',
};

/** Where the command has the flag, each of these stands for it, as in a person's commands. */
export const OTHER_NAMES: Record<string, string> = {
  'project-root': 'directory',
  'agent-id': 'changed-by',
  'tasks-file': 'file',
  desc: 'description',
  description: 'desc',
  done: 'done-when',
  depends: 'depends-on',
  note: 'reason',
  reason: 'guidance',
};

export interface Arguments {
  positionals: string[];
  /** Every value of each flag, in order. A switch has one empty value. */
  flags: Map<string, string[]>;
  /** The first thing wrong with the line. It is held back so that --json and --help still work. */
  fault?: string;
}

// Agents write lists, so "- no test" is text wherever it stands. No real argument holds a NUL.
const LOOKS_LIKE_FLAG = /^(--$|--[a-z][\w-]*(=|$)|-[a-z]+$|-C[./])/i;
const mask = (word: string): string => (LOOKS_LIKE_FLAG.test(word) ? word : `\0${word}`);
const unmask = (word: string): string => word.replace(/^\0/, '');

export function readArguments(argv: string[], ownFlags: string[]): Arguments {
  const proper = [...COMMON_SWITCHES, ...COMMON_FLAGS, ...ownFlags];
  const names = [...proper, ...proper.flatMap((name) => OTHER_NAMES[name] ?? [])];
  const options = Object.fromEntries(
    names.map((name) => [
      name,
      {
        type: SWITCHES.includes(name) ? ('boolean' as const) : ('string' as const),
        ...(SHORT[name] && { short: SHORT[name] }),
      },
    ]),
  );
  const { tokens } = parseArgs({ args: argv.map(mask), options, strict: false, tokens: true });

  const parsed: Arguments = { positionals: [], flags: new Map() };
  function add(typed: string, value: string): void {
    const name = proper.find((each) => each === typed || OTHER_NAMES[each] === typed) ?? typed;
    parsed.flags.set(name, [...(parsed.flags.get(name) ?? []), value]);
  }
  for (const token of tokens) {
    if (token.kind === 'positional') parsed.positionals.push(unmask(token.value));
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const swallowed = inlineValue ? undefined : names.find((each) => value === `--${each}`);
    if (!names.includes(name)) {
      parsed.fault ??= `There is no flag ${rawName}.`;
    } else if (SWITCHES.includes(name)) {
      if (value !== 'false') add(name, '');
    } else if (value === undefined || swallowed) {
      parsed.fault ??= `${rawName} needs a value.`;
      if (swallowed) add(swallowed, '');
    } else {
      add(name, unmask(value));
    }
  }
  return parsed;
}
