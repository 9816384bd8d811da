import { type Assertion, outlineOf } from '../proof/outline.js';
import type { Language } from '../proof/syntax.js';

// Assertions that a wrong result can meet: of its size, its type, its presence or a bound.
const LOOSE =
  /\blen\(|\.(length|size)\b|is_(empty|some|ok)\(|toHaveLength|\btypeof\b|is_?instance|instanceOf|isArray|isInteger|isFinite|is not None|IsNotNone|\.not\w*Equal\(|assert_ne!|toBe(Defined|Truthy|Greater|Less)|assert(Greater|Less)|\.Not(Nil|Empty|Zero)\(|(?<![=-])[<>]=?(?=[\w(-])|%\d|^fail.*==(nil|""|0)\W*$/i;
// These say nothing of the usual result either way: errors, and the empty case.
const BESIDE =
  /throws|rejects|raises|toThrow|is_err|unwrap_err|\berr\w*[=!]=nil|errors\.(Is|As)|NoError|[=,](\[\]|\{\}|""|None|null)\)*$|is None$/i;

const partsOf = ({ key }: Assertion): string[] => key.split(/\|\||&&| and | or /);

/** Whether the new assertions of these test files pin down no result. */
export function areLoose(files: { language: Language; before: string; after: string }[]): boolean {
  const fresh = files.flatMap(({ language, before, after }) => {
    const old = new Set(outlineOf(before, language).claims.map(({ key }) => key));
    return outlineOf(after, language).claims.filter(({ key }) => !old.has(key));
  });
  const parts = fresh
    .filter(({ kind }) => kind === 'assertion')
    .flatMap(partsOf)
    .filter((part) => !BESIDE.test(part));
  return parts.length > 0 && parts.every((part) => LOOSE.test(part));
}
