import { type Command, parse, type SyntaxNode } from 'unbash';

// A check's command as the programs that it runs one after another, with package scripts followed.

export interface ShellWord {
  /** As it is written, with its quotes. */
  text: string;
  value: string;
}

export interface ShellStep {
  /** The assignments before it, as they are written. */
  variables: string[];
  /** None for a pipe, a subshell or the like, which only `text` has. */
  words: ShellWord[];
  text: string;
}

const MOST_DEPTH = 8;
const CHANGES_THE_SHELL = /^(cd|pushd|export|set|exit|\.|source)$/;

export const stepText = ({ variables, words, text }: ShellStep): string =>
  words.length ? [...variables, ...words.map((word) => word.text)].join(' ') : text;

function stepOf(node: SyntaxNode, source: string): ShellStep {
  const text = source.slice(node.pos, node.end);
  const isPlain = (one: SyntaxNode): one is Command =>
    one.type === 'Command' && !one.redirects.length;
  if (!isPlain(node) || !node.name) return { variables: [], words: [], text: `(${text})` };
  const written = (word: { pos: number; end: number }): string => source.slice(word.pos, word.end);
  const words = [node.name, ...node.args].map((word) => ({
    text: written(word),
    value: word.type === 'Word' ? word.value : word.text,
  }));
  return { variables: node.prefix.map(written), words, text };
}

/** The parts of an `&&` chain. Any other command is one step. */
export function chainOf(source: string): ShellStep[] {
  const [statement, second] = parse(source).commands;
  if (!statement) return [];
  const { command } = statement;
  const isOpaque = second ?? (command.type === 'AndOr' && command.operators.includes('||'));
  if (isOpaque || statement.background)
    return [{ variables: [], words: [], text: `(${source}\n)` }];
  return (command.type === 'AndOr' ? command.commands : [command]).map((node) =>
    stepOf(node, source),
  );
}

/** The package scripts that a step runs in turn, and the arguments that it adds. */
export function scriptsCalled(
  { words }: ShellStep,
  names: string[],
): { scripts: string[]; rest: string } | undefined {
  const [program, ...args] = words.filter(
    ({ value }) => !/^(-s|--silent|-q|--quiet|--if-present)$/.test(value),
  );
  const values = args.map(({ value }) => value);
  if (/^(run-s|npm-run-all2?)$/.test(program?.value ?? '')) {
    const each = values.map((glob) =>
      names.filter(
        (name) => name === glob || (/:\*$/.test(glob) && name.replace(/[^:]*$/, '*') === glob),
      ),
    );
    return each.every(({ length }) => length) ? { scripts: each.flat(), rest: '' } : undefined;
  }
  const isRun = /^run(-script)?$/.test(values[0] ?? '');
  const [name = '', separator] = values.slice(Number(isRun));
  const isManager =
    /^(p?npm|yarn)$/.test(program?.value ?? '') || (program?.value === 'bun' && isRun);
  // Before `--`, flags are npm's own, and may send it to another package.
  const isOwn =
    separator === undefined ||
    separator === '--' ||
    (program?.value !== 'npm' && !/^(-r|--recursive|--filter)/.test(separator));
  if (
    !isManager ||
    !isOwn ||
    !names.includes(name) ||
    (program?.value === 'npm' && !isRun && name !== 'test')
  )
    return undefined;
  const rest = args.slice(Number(isRun) + (separator === '--' ? 2 : 1));
  return { scripts: [name], rest: rest.map(({ text }) => ` ${text}`).join('') };
}

/** A script that needs its package manager's variables, or its own shell, stays one step. */
export function shellSteps(command: string, scripts: Map<string, string>, depth = 0): ShellStep[] {
  return chainOf(command).flatMap((step) => {
    const called = depth < MOST_DEPTH ? scriptsCalled(step, [...scripts.keys()]) : undefined;
    if (!called) return step;
    const texts = called.scripts.flatMap((name) => [
      scripts.get(`pre${name}`),
      `${scripts.get(name)}${called.rest}`,
      scripts.get(`post${name}`),
    ]);
    const inner = texts.flatMap((text = '') => shellSteps(text, scripts, depth + 1));
    const isBound = ({ words: [first], text }: ShellStep): boolean =>
      /\bnpm_/.test(text) ||
      (first ? CHANGES_THE_SHELL.test(first.value) : step.variables.length > 0);
    return inner.some(isBound)
      ? step
      : inner.map((one) => ({ ...one, variables: [...step.variables, ...one.variables] }));
  });
}

/** As a package manager would run them. */
export const withPackageTools = (line: string): string =>
  `export PATH="$PWD/node_modules/.bin:$PATH" && ${line}`;
