import { headline } from '../engine/text.js';
import type { Probed } from './changed-code.js';

// What a criterion promises in so many words can be looked for with no agent.

const DENIES =
  /\b(no longer|not|never|without|instead of|rather than|still|remov\w+|delet\w+|drop\w*|renam\w+|as before|unchanged|keeps?|stays?)\b|n't\b/i;
const PROMISES_ERROR =
  /\b(throws?|raises?|rejects? with|is rejected|(returns?|gives?|yields?|is|are) (with )?(an? )?(non-nil )?(error|`?Err\w*))\b/i;
const OWN_ERROR =
  /\bErr[A-Z]\w+|(?<=Error::)[A-Z]\w+|(?<=(?:throws?|raises?) (?:an? )?`?)[A-Z]\w+Error/;
const EXPECTS_ERROR: Record<Probed, RegExp> = {
  javascript: /throw|reject|catch|err|fail|invalid|\b[45]\d\d\b/i,
  python: /raise|except|err|fail|invalid|warns/i,
  go: /err\w* == nil|errors\.(Is|As)|\w[eE]rr\w*[:,] |want\w*Err|\bErr[A-Z]|err\.Error\(|\.(Error\w*|Panics\w*|NotNil)\(t\b|recover\(|fail|invalid/i,
  rust: /err|should_panic|invalid|fail/i,
};

const clausesAsked = (criteria: string[]): string[] =>
  criteria
    .flatMap((one) => one.split(/; |\. (?=[A-Z])|, (?:but|and) (?=.*\bstill\b)|, but /))
    .filter((one) => !DENIES.test(one));

/** Why the criteria that promise an error are unshown, if the tests expect none, or not the one named. */
export function untestedErrors(criteria: string[], tests: string, language: Probed): string[] {
  const withoutReports = tests.replace(/\bt\.(Error|Fatal)f?\(.*/g, '');
  const expectsAny = EXPECTS_ERROR[language].test(withoutReports);
  return clausesAsked(criteria).flatMap((criterion) => {
    const named = OWN_ERROR.exec(criterion)?.[0];
    const isUnshown = named
      ? !tests.includes(named)
      : PROMISES_ERROR.test(criterion) && !expectsAny;
    const error = named && expectsAny ? `\`${named}\`` : 'an error';
    return isUnshown
      ? `No new test expects ${error}, and the task asks: ${headline(criterion, 200)}`
      : [];
  });
}

const SPANNED = /`(?:(?:\w+(?:\.|::))*([A-Za-z_]\w{2,})\(|--([a-z]{3,}))[^`]*`/g;
// Such as maxPrice, max_price, PriceError and config.price. Names of products, such as iPhone, do not match.
const SPELLED_AS_CODE =
  /(?<![\w"'/.-])([a-z]{2,}(?:[A-Z][a-z]{2,})+|[a-z]{2,}(?:_[a-z]{2,})+|(?:[A-Z][a-z]+)+Error|Err[A-Z]\w+)(?![\w"'/-]|\.\w)|(?<=(?<![\w@/.-])[a-z]{4,}\.|\w::)([a-zA-Z]\w{4,})/g;

const QUOTED_WORDS = /(?<!\w)(["'])([a-z][a-z ]{1,30}[a-z])\1(?!\w)/gi;
const GIVES_SAMPLES = /\b(such as|e\.g\.|like|as in|for (example|instance)|say)\b.*|: .*/i;

/** The functions, flags, other names of code and quoted words in the criteria. */
export const namesPromised = (criteria: string[]): string[] => [
  ...new Set(
    clausesAsked(criteria)
      .flatMap((criterion) => [
        ...criterion.matchAll(SPANNED),
        ...criterion.replace(/"[^"]*"/g, '').matchAll(SPELLED_AS_CODE),
        ...criterion.replace(GIVES_SAMPLES, '').matchAll(QUOTED_WORDS),
      ])
      .map((groups) => groups.findLast(Boolean) ?? ''),
  ),
];

export const speaksOfErrors = (criteria: string[]): boolean =>
  criteria.some(
    (one) =>
      /\b(throws?|raises?|errors?)\b|\bErr\w*|[a-z]Error\b/.test(one) &&
      !/\b(still|as before|no longer|no error)\b/.test(one),
  );
