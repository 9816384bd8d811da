// What the task tells someone to do counts. The same words can name a part of the product, as in
// "The linter misses tabs" or "Fix the formatting of dates".
const KIND =
  /^(perf|style|chore|build|ci|docs?|types?|typing|refactor)(\(.*\))?:|^\[(perf|refactor)\]/i;
const LABELS = /^(\[[^\]]*\]:? *|[\w/().-]*: +|please )*/i;
const TIDIES =
  /^((a|few|some|more|minor|small|code|slightly) )*(refactor(s|ed|ing)?|restructure|reorgani[sz]e|simplif(y|ied|ications?)|clean[ -]?ups?|tidy|rename(?! (command|dialog|of))|moderni[sz]e|de-?duplicate (the )?code|optimi[sz](e|ations?)|speed[ -]?ups?|re-?format|format (the )?code|gofmt|typos?|(lint|clippy) fix(es)?)\b/i;
const ACTS =
  /^(fix|address|resolv|silenc|ignor|apply|run|correct|improv|reduc|avoid|remov|drop|delet|add|mak)\w* (\S+ ){0,3}?/i;
const CHORE =
  /(typos?\b|(spelling|lint(s|ing|er)?|formatting)( (errors?|warnings?|issues?|mistakes?)\b|\W*$)|clippy|staticcheck|gofmt|rustfmt|go vet|mypy|ruff|flake8|performance|allocations|faster|type (hint|annotation)s?|(unused|dead|redundant|unnecessary|unreachable) (code|imports?|variables?|functions?|helpers?|files?|checks?|dependenc\w+|\w+s in)\b|deprecated)/i;
const DOES_CHORE = new RegExp(ACTS.source + CHORE.source, 'i');
const UPDATES = /^(updat|upgrad|bump)\w* (\w+ ){0,2}dep(s|endenc\w+)\b/i;
const ASKS_FOR_MORE =
  /\b(bug|crash\w*|wrong|incorrect\w*|support|implement|allow|feature|option|flag)\b|^feat\b/i;

/**
 * Whether a task's first line asks for code to change and its behaviour to stay. No test can fail
 * before such a change. The words are a person's or a planner's, so no doer can claim this.
 */
export function isUpkeep(description: string): boolean {
  const [line = ''] = description.trim().split('\n');
  const words = line.replace(/`[^`]*`/g, '');
  const order = words.replace(LABELS, '');
  const isChore =
    KIND.test(words) ||
    TIDIES.test(words) ||
    [TIDIES, DOES_CHORE, UPDATES].some((one) => one.test(order));
  return isChore && !ASKS_FOR_MORE.test(words);
}
