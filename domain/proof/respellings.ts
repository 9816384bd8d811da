// Ways in which an assertion is written anew and still claims the same.

const DECLARED =
  /\b(?:def|fn|func|function|class|struct|let|const|var)\s+(?:\([^()]*\)\s*|mut\s+)?(\w+)|^[ \t]*(\w+) :?= /gm;
const WORD_OR_STRING = /"[^"]*"|\w+/g;

const declaredIn = (source: string): string[] =>
  [...source.matchAll(DECLARED)].map(([, named, assigned]) => named ?? assigned ?? '');

/** The names that a change stops or starts declaring, each with its file. Those of one file may stand for each other. */
export function renamedIn(
  files: { path: string; before: string; after: string }[],
): Map<string, string> {
  const homes = (side: 'before' | 'after'): Map<string, string> =>
    new Map(
      files.flatMap((file) => declaredIn(file[side]).map((name) => [name, file.path] as const)),
    );
  const [before, after] = [homes('before'), homes('after')];
  return new Map([...before, ...after].filter(([name]) => before.has(name) !== after.has(name)));
}

/** Without renamed names, and without the & by which Rust or Go only lends a value. */
export const respelled = (text: string, renamed: Map<string, string>): string =>
  text
    .replace(WORD_OR_STRING, (word) => renamed.get(word) ?? word)
    .replace(/(?<=[(,])&(?=\w)/g, '');
