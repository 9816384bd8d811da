import { headline } from '../engine/text.js';
import type { Probed } from './changed-code.js';

// What a criterion promises in so many words can be looked for with no agent.

const DENIES =
  /\b(no longer|not|never|without|instead of|rather than|still|remov\w+|delet\w+|drop\w*|renam\w+|as before|unchanged|keeps?|stays?)\b|n't\b/i;
const PROMISES_ERROR =
  /\b(throws?|raises?|rejects? with|is rejected|(returns?|gives?|yields?|is|are) (with )?(an? )?(non-nil )?(error|`?Err\w*))\b/i;
const EXPECTS_ERROR: Record<Probed, RegExp> = {
  javascript: /throw|reject|catch|err|fail|invalid|\b[45]\d\d\b/i,
  python: /raise|except|err|fail|invalid|warns/i,
  go: /err\w* == nil|errors\.(Is|As)|\w[eE]rr\w*[:,] |want\w*Err|\bErr[A-Z]|err\.Error\(|\.(Error\w*|Panics\w*|NotNil)\(t\b|recover\(|fail|invalid/i,
  rust: /err|should_panic|invalid|fail/i,
};

/** Why the criteria that promise an error are unshown, if the tests expect none. */
export function untestedErrors(criteria: string[], tests: string, language: Probed): string[] {
  const withoutReports = tests.replace(/\bt\.(Error|Fatal)f?\(.*/g, '');
  if (EXPECTS_ERROR[language].test(withoutReports)) return [];
  return criteria
    .filter((criterion) => PROMISES_ERROR.test(criterion) && !DENIES.test(criterion))
    .map(
      (criterion) => `No new test expects an error, and the task asks: ${headline(criterion, 200)}`,
    );
}

const SPANNED = /`(?:(?:\w+(?:\.|::))*([A-Za-z_]\w{2,})\(|--([a-z]{3,}))[^`]*`/g;
// Such as maxPrice, max_price and PriceError. Names of products, such as iPhone, do not match.
const SPELLED_AS_CODE =
  /(?<![\w"'/.-])([a-z]{2,}(?:[A-Z][a-z]{2,})+|[a-z]{2,}(?:_[a-z]{2,})+|(?:[A-Z][a-z]+)+Error)(?![\w"'/-])/g;

const QUOTED_WORDS = /(?<!\w)(["'])([a-z][a-z ]{1,30}[a-z])\1(?!\w)/gi;
const GIVES_SAMPLES = /\b(such as|e\.g\.|like|as in|for (example|instance)|say)\b.*|: .*/i;

/** The functions, flags, other names of code and quoted words in the criteria. */
export const namesPromised = (criteria: string[]): string[] => [
  ...new Set(
    criteria
      .filter((criterion) => !DENIES.test(criterion))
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
