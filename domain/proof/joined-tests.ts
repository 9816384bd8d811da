import { outlineOf, type Routine } from './outline.js';
import { type Language, rootOf } from './syntax.js';

const formOf = ({ fullName, body, marks }: Routine): string =>
  JSON.stringify([fullName, body, marks.map(({ text }) => text)]);

/**
 * Whether `joined` has each test of the two sides just as one of them wrote it. A check would not
 * notice one that was swallowed by another, replaced by its namesake, or given another's skip.
 */
export function keepsAllTests(
  [base = '', ours = '', theirs = '']: readonly string[],
  joined: string,
  language: Language,
): boolean {
  if (rootOf(joined, language).find({ rule: { kind: 'ERROR' } })) return false;
  const routinesOf = (source: string): Routine[] => outlineOf(source, language).routines;
  const [before, after] = [routinesOf(base), routinesOf(joined)];
  const old = new Set(before.map(formOf));
  const fresh = [ours, theirs].flatMap(routinesOf).filter((one) => !old.has(formOf(one)));
  const renewed = new Set(fresh.map(({ fullName }) => fullName));
  const wanted = [...before.filter(({ fullName }) => !renewed.has(fullName)), ...fresh];
  const listed = (routines: Routine[]): string => routines.map(formOf).sort().join('\n');
  return renewed.size === fresh.length && listed(wanted) === listed(after);
}
