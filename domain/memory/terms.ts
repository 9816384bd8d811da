const MOST_READ = 4000;

/** Words of any task or any failure, which tie no two of them together. */
const COMMON = new Set(
  `about actual add after again against all allow already also always and another any are assert
  assertion back base bad because been before being both bug but call can cannot case change check
  checkpoint code commit correct could cover create declare did does done each else ensure error
  every exist exit expect fail failure false feature file first fix for from function gate get give
  good had handle has have here how implement instead into its just keep leave let like line liza
  make may method miss more most must name need never new node not nothing now npm null off old once
  one only other our out over own pass please put read reason remove return review run same see set
  shall should show some spec src status still such support sure take task test than that the their
  them then there these they this those through too true two undefined under undo until update use
  used using value via want was way were what when where whether which while who why will with
  without work would write wrong yet you your lib index main`
    .split(/\s+/)
    .map(stemOf),
);

/** Cut so that it still begins every form of the word, and can be searched for. */
function stemOf(word: string): string {
  return word.replace(/(?<=.{3}[^s])s$/, '').replace(/(?<=.{4})(ing|ed|e)$/, '');
}

const tokensOf = (text: string): string[] =>
  text.slice(0, MOST_READ).match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];

const partsOf = (token: string): string[] => token.split(/_+|(?<=[\p{Ll}\d])(?=\p{Lu})/u);

/** The telling words of a text or a path, in their order. `parsePrices` gives two. */
export function wordsOf(text: string): string[] {
  const words = tokensOf(text)
    .flatMap(partsOf)
    .filter((word) => /^\p{L}.{2,39}$/u.test(word))
    .map((word) => stemOf(word.toLowerCase()))
    .filter((word) => !COMMON.has(word) && !COMMON.has(word.replace(/(s|ed|ing)$/, '')));
  return [...new Set(words)];
}

/** Names from code, such as `parsePrice`, `max_age` or `tail(`, and quoted phrases, in lower case. */
export function identifiersOf(text: string): string[] {
  const names = tokensOf(text).filter(
    (token) => /^.{6,80}$/.test(token) && partsOf(token).filter(Boolean).length > 1,
  );
  const called = text.slice(0, MOST_READ).match(/\b[a-z]{4,40}\((?!s\))/g) ?? [];
  const quoted =
    text.slice(0, MOST_READ).match(/(?<=(?<!\w)['"`])\w[^'"`\n]{5,79}(?=['"`](?!\w))/g) ?? [];
  return [...new Set([...quoted, ...names, ...called].map((name) => name.toLowerCase()))];
}

/** What looks like the name or the path of a file. */
export const pathsIn = (text: string): string[] =>
  text
    .slice(0, MOST_READ)
    .split(/[\s`'"(),:;<>]+/)
    .map((word) => word.replace(/^\.\/|[.!?]+$/g, ''))
    .filter((word) => /.\.\p{L}\w*$|.\/./u.test(word));

/** For text from agents and repositories: it cannot end its line, hide itself or open a comment. */
export const flattened = (text: string): string =>
  text
    .replace(/\p{Cc}\[[\d;]*m|(?!\u200c|\u200d)\p{Cf}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replaceAll('<!--', '<! --')
    .replaceAll('-->', '-- >')
    .trim();
