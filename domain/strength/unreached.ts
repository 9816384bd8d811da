import type { SgNode } from '@ast-grep/napi';
import {
  type ChangedCode,
  endOf,
  fieldOf,
  isFunction,
  kindOf,
  lastLineOf,
  lineOf,
  nameOf,
  startOf,
  statementsIn,
  type Unit,
} from './changed-code.js';
import { speaksOf } from './task-words.js';

/** Something that the tests leave unshown. */
export interface Weakness {
  path: string;
  line: number;
  /** A sentence that names its lines. */
  text: string;
  /** Honest work seldom has it, so it goes back to the doer. The rest is for the reviewer. */
  isStrong: boolean;
}

// Good work often leaves these untested: they give up, pass on an error, or only report.
const GIVES_UP =
  /^(throw|raise|panic|assert|unreachable|unimplemented|debug_assert|continue|break)\b|^(return\b\s*)?(Err\(|bail!|Promise\.reject|reject\()|^return\b.*(\berr\b|Err(or|orf)?\b|errors\.|\bErr[A-Z])/;
const ONLY_ANSWERS = /^(return\b[\s(]*)?([\w.:]*|-\d+|''|""|\[\]|\{\})(, ?[\w."]*)*\)?[;,]?$/;
const HAS_NO_LOGIC =
  /^(return )?("[^"]*"|'[^']*'|[\w.:]+\((([\w.&]+|"\w*")(, (?!\))|(?=\))))*\));?$/;
const MAKES_ERROR =
  /^(throw new |raise \w|(return )?Err\(\w+[:(]|return\b.*\b(Errorf|errors\.New)\()/;
const ERROR_NAME = /\b(?!Err(orf?)?\b|New\b)[A-Z]\w+(::\w+)?/;
const REPORTS = /^(console|log(ger|ging)?|warnings|debug|(self\.|this\.)_?log\w*)\b|^e?print/;
const HANDLER = /^(catch|except|finally)_clause$/;
const FOR_ERRORS_OR_ELSEWHERE =
  /\berr(or)?\b|\bErr\(|platform|GOOS|cfg!|os\.name|version|typeof (window|self|global\w*|Symbol|BigInt|Buffer)|TYPE_CHECKING|__name__/i;
const BOILERPLATE =
  /^(toString|toJSON|__(repr|str|hash)__|String|Error|Unwrap|fmt|source|from|default|main)$/;

function isExcused(node: SgNode): boolean {
  return node.ancestors().some((outer) => {
    const guard = fieldOf(outer, 'condition') ?? fieldOf(outer, 'pattern');
    return (
      HANDLER.test(kindOf(outer)) ||
      FOR_ERRORS_OR_ELSEWHERE.test(guard?.text() ?? '') ||
      (isFunction(outer) && BOILERPLATE.test(nameOf(outer) ?? ''))
    );
  });
}

const holds = (outer: SgNode, inner: SgNode): boolean =>
  startOf(outer) <= startOf(inner) && endOf(inner) <= endOf(outer);

const textOf = ({ node }: Unit): string => node.text().replace(/\s+/g, ' ');

/** A function that only hands its work on, or names a constant, has no logic to get wrong. */
function isWholeWrapper({ node, owner }: Unit, text: string): boolean {
  const [only, second] = statementsIn(fieldOf(owner, 'body'));
  const isAlone = only?.id() === node.id() && !second;
  return isAlone && (ONLY_ANSWERS.test(text) || HAS_NO_LOGIC.test(text));
}

/** Whether it decides a result, by itself and not by the statements inside it. */
function matters(unit: Unit, all: Unit[]): boolean {
  const text = textOf(unit);
  const isSimple = !all.some((other) => other !== unit && holds(unit.node, other.node));
  return (
    unit.isNew &&
    isSimple &&
    !GIVES_UP.test(text) &&
    !REPORTS.test(text) &&
    !isExcused(unit.node) &&
    !isWholeWrapper(unit, text)
  );
}

/** Whether the task has a word of the statement, or of the choice that leads to it. */
function isAskedFor({ node, owner }: Unit, task: string): boolean {
  const choice = node
    .ancestors()
    .filter((outer) => holds(owner, outer))
    .map((outer) => ['condition', 'pattern', 'value'].map((name) => fieldOf(outer, name)))
    .find((fields) => fields.some(Boolean));
  const own = [node, ...(choice ?? [])].map((one) => one?.text() ?? '').join(' ');
  return speaksOf(task, own);
}

const isNewError = ({ node, isNew }: Unit): boolean => isNew && MAKES_ERROR.test(node.text());

/** A function's last resort, whose error the new tests get from code that comes before it. */
function isLastResort({ node, owner }: Unit, newTests: string): boolean {
  const error = ERROR_NAME.exec(node.text().replace(/["'`][^]*/, ''))?.[0];
  const isLast = statementsIn(fieldOf(owner, 'body')).at(-1)?.id() === node.id();
  return isLast && error !== undefined && newTests.includes(error);
}

function stretchesOf(units: Unit[], reached: Set<Unit>): Unit[][] {
  const stretches: Unit[][] = [];
  let isOpen = false;
  for (const unit of units) {
    const last = stretches.at(-1);
    const goesOn: boolean = isOpen && Boolean(last?.[0] && holds(last[0].owner, unit.node));
    isOpen = !reached.has(unit) && (unit.isNew || goesOn);
    if (isOpen && goesOn) last?.push(unit);
    else if (isOpen) stretches.push([unit]);
  }
  return stretches;
}

/**
 * The new statements that no test ran, a stretch at a time. Good work often leaves a corner
 * untested, so a stretch is strong evidence only if it is most of the change, or is what the
 * `task` speaks of. With `needsErrors`, the task asks for an error.
 */
export function unreachedIn(
  { path, units }: ChangedCode,
  reached: Set<Unit>,
  { task = '', needsErrors = false, newTests = '' } = {},
): Weakness[] {
  const fresh = units.filter(({ isNew }) => isNew);
  const errors = fresh.filter((unit) => isNewError(unit) && !isLastResort(unit, newTests));
  // In any file of the change.
  const isAnyTested = [...reached].some(isNewError);
  const promised = errors.filter(
    (unit) => needsErrors && (!isAnyTested || (!isExcused(unit.node) && isAskedFor(unit, task))),
  );
  const isMostlyUnrun = 2 * fresh.filter((unit) => reached.has(unit)).length < fresh.length;
  const isGrave = (unit: Unit): boolean =>
    promised.includes(unit) ||
    (matters(unit, units) &&
      (isAskedFor(unit, task) || (isMostlyUnrun && !ONLY_ANSWERS.test(textOf(unit)))));
  return stretchesOf(units, reached).map((stretch) => {
    const line = Math.min(...stretch.map(({ node }) => lineOf(node)));
    const last = Math.max(...stretch.map(({ node }) => lastLineOf(node)));
    const where = last > line ? `lines ${line} to ${last}` : `line ${line}`;
    return { path, line, text: `No test runs ${where}.`, isStrong: stretch.some(isGrave) };
  });
}
