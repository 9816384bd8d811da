import { distance } from 'fastest-levenshtein';

const MAX_SHOWN = 60;
const INVISIBLE = /(?! )[\p{Cc}\p{Cf}\p{Z}]/gu;

/** A person's text, cut short, with what a terminal would hide or obey written out. */
export function shown(text: string): string {
  const short = text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
  return short.replace(INVISIBLE, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return character === '\n' ? '\\n' : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

export const quoted = (text: string): string => `"${shown(text)}"`;

const bare = (name: string): string =>
  name
    .slice(0, 100)
    .toLowerCase()
    .replace(/[-_\s]/g, '');

/** The fix for a name that is not among `known`: the nearest one, and all if none is close. */
export function suggestion(name: string, known: readonly string[]): string {
  const [nearest] = known
    .map((candidate) => ({ candidate, steps: distance(bare(name), bare(candidate)) }))
    .sort((a, b) => a.steps - b.steps);
  if (!nearest) return 'Define it first.';
  return nearest.steps <= Math.max(2, bare(name).length / 3)
    ? `Did you mean ${quoted(nearest.candidate)}?`
    : `The nearest is ${quoted(nearest.candidate)}; choose from ${known.map(shown).join(', ')}.`;
}
