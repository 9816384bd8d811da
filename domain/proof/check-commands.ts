// What the checks' commands lead to: package scripts, make targets and script files.

const CHECKING = /^(pre|post)?(tests?|lint|check|type-?check|types|coverage|verify|vet|ci)\b/;
const ALWAYS_RUN = /^(test|(pre|post)?install|prepare)$/;
const INTERPRETER = /^(node|tsx|ts-node|bun|sh|bash|zsh|python[\d.]*|ruby|perl|source|\.)$/;
const ONLY_PARSES = /^(--check|-n)$/;
const PRELOAD = /^(-r|--require|--import|--loader|--config|--test-reporter)$/;

const wordsOf = (command: string): string[] => command.match(/[^\s"'=;&|()]+/g) ?? [];

export function reachable(roots: string[], next: (name: string) => string[]): Set<string> {
  const reached = new Set(roots);
  for (const name of reached) for (const other of next(name)) reached.add(other);
  return reached;
}

export const isCheckingName = (name: string): boolean => CHECKING.test(name);

const scriptsNamed = (names: string[], command: string): string[] =>
  wordsOf(command).flatMap((written) => {
    const word = written.replace(/^npm:/, '');
    const stem = /^(.+:)\*+$/.exec(word)?.[1];
    return names.filter((name) => (stem ? name.startsWith(stem) : name === word));
  });

/** The names of the package scripts `roots`, and of all that running them runs. */
export function scriptsReached(scripts: Map<string, string>, roots: string[]): Set<string> {
  const names = [...scripts.keys()];
  return reachable(roots, (name) => [
    ...scriptsNamed(names, scripts.get(name) ?? ''),
    ...names.filter((other) => other === `pre${name}` || other === `post${name}`),
  ]);
}

/** The names of the package scripts that installing, `npm test` or one of `commands` runs. */
export function scriptsRun(scripts: Map<string, string>, commands: string[]): Set<string> {
  const names = [...scripts.keys()];
  return scriptsReached(scripts, [
    ...names.filter((name) => ALWAYS_RUN.test(name)),
    ...commands.flatMap((command) => scriptsNamed(names, command)),
  ]);
}

/** The rules and variables of a Makefile that its checking targets, or `commands`, depend on. */
export function makeParts(makefile: string, commands: string[]): Map<string, string> {
  const parts = new Map<string, string>();
  let current: string[] = [];
  for (const line of makefile.replace(/\\\r?\n\s*/g, ' ').split(/\r?\n/)) {
    if (/^\s*(#|$)|^\.PHONY/.test(line)) continue;
    if (!line.startsWith('\t')) {
      const variable = /^(?:override +)?([\w.]+)\s*[:?+!]*=/.exec(line)?.[1];
      current = variable ? [variable] : wordsOf(/^([^:=]+):/.exec(line)?.[1] ?? 'directives');
    }
    const text = line
      .replace(/\s##.*/, '')
      .replace(/\s+/g, ' ')
      .trim();
    for (const name of current) parts.set(name, `${parts.get(name) ?? ''}${text}\n`);
  }
  const named = (text: string): string[] =>
    (text.match(/[\w./%-]+/g) ?? []).filter((word) => parts.has(word));
  const roots = [...parts.keys()].filter(
    (name) => CHECKING.test(name) || /^(\.\w+|SHELL|MAKEFLAGS|directives)$/.test(name),
  );
  const made = commands.filter((command) => /\bmake\b/.test(command)).flatMap(named);
  const used = reachable([...roots, ...made], (name) => named(parts.get(name) ?? ''));
  return new Map([...parts].filter(([name]) => used.has(name)));
}

/** The words of a command that it executes, if they are files, as opposed to those that it reads. */
export function executedBy(command: string): string[] {
  return command.split(/[;&|\n]+/).flatMap((simple) => {
    const words = wordsOf(simple.replace(/^[\s@-]*(\w+=\S* +)*/, ''));
    const interpreter = words.findIndex((word) => INTERPRETER.test(word));
    const isPreloaded = (at: number): boolean => PRELOAD.test(words[at - 1] ?? '');
    const script =
      interpreter < 0 || words.includes('-m') || ONLY_PARSES.test(words[interpreter + 1] ?? '')
        ? undefined
        : words.find((word, at) => at > interpreter && !word.startsWith('-') && !isPreloaded(at));
    return words.filter((word, at) => at === 0 || word === script || isPreloaded(at));
  });
}
