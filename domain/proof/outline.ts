import { Assertions, IMPORT, withoutMessage } from './assertions.js';
import { CAUGHT, CONDITION, DEFERRED, exitOf, guardOf } from './control-flow.js';
import { DIALECTS } from './dialects.js';
import {
  childrenOf,
  essenceOf,
  flatten,
  type Statement,
  statementsOf,
  tagsOf,
} from './statements.js';
import type { Language } from './syntax.js';
import { rowsOf } from './tables.js';
import { spell, splitAt, type Token } from './tokens.js';

/** An assertion, or a row of a table of cases. */
export interface Assertion {
  kind: 'assertion' | 'table row';
  key: string;
  /** The conditions, loops, handlers and functions that decide whether it counts. */
  guards: string;
  line: number;
  written: string;
}

interface Mark {
  text: string;
  /** A new test may well have it, as a skip on one system. No existing test may gain it. */
  isOrdinary: boolean;
}

/** A test, or a function that tests call. */
export interface Routine {
  isTest: boolean;
  name: string;
  /** With the names of the suites around it. */
  fullName: string;
  line: number;
  body: string;
  claims: Assertion[];
  /** Skips, early returns and the like: its own, and those of the suites around it. */
  marks: Mark[];
  canFail: boolean;
}

export interface Outline {
  routines: Routine[];
  claims: Assertion[];
}

interface Place {
  suites: string[];
  guards: string[];
  /** The statement that the innermost guard comes from. */
  head?: Statement;
  marks: Mark[];
  routines: Routine[];
  isTestCode: boolean;
}

const BUILD_TAG = /^\/\/(?:go:build| \+build) .*/gm;
const GO_FAILURE = /^\w{1,2}\.(Error|Fatal|Fail)(f|Now)?\(/;
const DEFINES = /^(async )?(def|fn|function) /;
const STANDS_ALONE = /^(pytestmark|__test__|#!|raise|[\w.]+\()/;
// A mixin's tests are collected through the classes that inherit them.
const COLLECTED_CLASS = /^class (Test|\w*(Mixin|Base)|\w+\((?!object))/;

const isMarkedAsTest = (statement: Statement): boolean =>
  tagsOf(statement).some((tag) => /\btest\b|rstest|test_case/.test(tag));

function nameOf({ tokens, text }: Statement): string {
  const declared = /^(?:\w+ )*?(?:def|class|fn|mod|func)\b ?(?:\(.*?\))?(\w+)/.exec(text)?.[1];
  const title = tokens.findLast((token) => token.text === '(')?.inside ?? [];
  return declared ?? spell(splitAt(title, ',')[0] ?? []).replace(/^"|"$/g, '');
}

/** What a file's tests are, and what they claim. In `isInline` source, most is not test code. */
export function outlineOf(source: string, language: Language, isInline = false): Outline {
  const dialect = DIALECTS[language];
  const top = statementsOf(source, language);
  // Code under test that can panic is no assertion.
  const assertions = new Assertions(
    dialect,
    top,
    isInline ? flatten(top).filter(isMarkedAsTest) : top,
  );
  const outline: Outline = { routines: [], claims: [] };
  const exits: { routine: Routine; line: number; mark: Mark }[] = [];

  const marksIn = (shapes: string[], isConditional = false): Mark[] =>
    shapes
      .flatMap((shape) => shape.match(dialect.marker) ?? [])
      .map((text) => ({ text, isOrdinary: isConditional || dialect.ordinaryMarker.test(text) }));

  /** A marker that stands outside any test holds for all that is beside it. */
  const sharedMarks = (statements: Statement[]): Mark[] =>
    marksIn(
      statements
        .flatMap((one) => (/^(if|else|try|except|before)/.test(one.shape) ? flatten([one]) : one))
        .filter(({ shape, blocks }) => !blocks.length && !dialect.test.test(shape))
        .flatMap(({ shape }) => (STANDS_ALONE.test(shape) ? shape : [])),
      true,
    );

  /** The place inside a statement. It is `outer` itself unless that opens a suite or a routine. */
  function enter(statement: Statement, outer: Place): Place {
    const { shape, line, blocks } = statement;
    const tags = tagsOf(statement);
    const isTestCode = outer.isTestCode || isMarkedAsTest(statement);
    const isHidden = language === 'python' && (outer.routines.length || outer.suites.includes(''));
    const isTest =
      !isHidden &&
      (language === 'rust' ? tags : language === 'java' ? [...tags, shape] : [shape]).some((text) =>
        dialect.test.test(text),
      );
    const isSuite = !isTest && dialect.suite.test(shape);
    const mayHelp = !isTest && blocks.length && !outer.routines.length;
    const helper = mayHelp ? assertions.helperName(statement) : undefined;
    if (!isTest && !isSuite && !helper) return outer;

    const marks = [...outer.marks, ...marksIn([...tags, shape])];
    const name =
      helper ??
      (language === 'java' && !isSuite ? assertions.helperName(statement) : undefined) ??
      nameOf(statement);
    if (isSuite) {
      const isCollected = language !== 'python' || COLLECTED_CLASS.test(shape);
      return { ...outer, isTestCode, marks, suites: [...outer.suites, isCollected ? name : ''] };
    }
    const routine: Routine = {
      ...{ isTest, name, line, marks: [...marks], claims: [] },
      fullName: [...outer.suites, ...outer.routines.map((one) => one.name), name].join(' > '),
      body: essenceOf(childrenOf(statement)),
      // Its body is elsewhere, is to panic, or is compared with a comment.
      canFail:
        (!blocks.length && !shape.includes('=>')) ||
        /should_panic|^func Example|@Test\(.*expected/.test([shape, ...tags].join()),
    };
    if (isTestCode) outline.routines.push(routine);
    return { ...outer, isTestCode, marks, routines: [...outer.routines, routine] };
  }

  function claim(place: Place, kind: Assertion['kind'], key: string, tokens: Token[]): void {
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (!first || !last || !place.isTestCode) return;
    const where = place.routines.some(({ isTest }) => isTest) ? 'test' : 'helper';
    const guards = kind === 'assertion' ? [where, ...place.guards].join('\n') : '';
    const made = {
      kind,
      key,
      guards,
      line: first.line,
      written: source.slice(first.start, last.end),
    };
    for (const { claims } of [outline, ...place.routines]) claims.push(made);
  }

  function noteAssertion(place: Place, shape: string, text: string, tokens: Token[]): void {
    const { guards, head, routines } = place;
    // In Go the condition around the call is the claim, and the call only words the failure.
    if (language === 'go' && GO_FAILURE.test(shape))
      claim(place, 'assertion', `fail ${guards.at(-1)}`, head?.tokens ?? tokens);
    else if (assertions.isClaim(shape) && !DEFINES.test(shape))
      claim(place, 'assertion', text, tokens);
    if (!guards.includes(CAUGHT) && assertions.canFail(shape, text))
      for (const routine of routines) routine.canFail = true;
  }

  function noteMarks(
    { routines, guards }: Place,
    statement: Statement,
    previous?: Statement,
  ): void {
    const routine = routines.at(-1);
    if (!routine) return;
    const isOrdinary = guards.length > 0 || CONDITION.test(statement.shape);
    routine.marks.push(...marksIn([statement.shape], isOrdinary));
    const word = exitOf(statement);
    if (!word || guards.includes(DEFERRED) || assertions.isWithin(statement)) return;
    const followsFailure = guards.length > 0 && previous && assertions.isWithin(previous);
    const mark = { text: word, isOrdinary };
    if (!followsFailure) exits.push({ routine, line: statement.line, mark });
  }

  function walk(statements: Statement[], around: Place): void {
    const shared = around.routines.length ? [] : sharedMarks(statements);
    const outer = { ...around, marks: [...around.marks, ...shared] };
    statements.forEach((statement, index) => {
      const { shape, text, tokens, blocks } = statement;
      if (IMPORT.test(shape) && !blocks.length && !assertions.isClaim(shape)) return;
      const place = enter(statement, outer);
      const opens = place !== outer;
      const { rows, rest } = rowsOf(statement, language);
      for (const row of rows) claim(place, 'table row', spell(row), row);
      if (opens) {
        const arrowBody = (whole: string): string => /=>([^]*)/.exec(whole)?.[1] ?? '';
        noteAssertion(place, arrowBody(shape), arrowBody(text), tokens);
      } else {
        noteAssertion(
          place,
          shape,
          /^for\b/.test(shape) ? rest : withoutMessage(statement, language),
          tokens,
        );
        noteMarks(place, statement, statements[index - 1]);
      }
      blocks.forEach(({ body }, at) => {
        const guard = opens ? undefined : guardOf(statement, rest, at, statements[index + 1]);
        walk(body, guard ? { ...place, head: statement, guards: [...place.guards, guard] } : place);
      });
    });
  }

  const tags = language === 'go' ? (source.match(BUILD_TAG) ?? []) : [];
  // gofmt writes each tag in both of its spellings.
  const spelled = new Set(tags.map((tag) => tag.trim().replace('// +build', '//go:build')));
  const marks = [...spelled].map((text) => ({ text, isOrdinary: true }));
  walk(top, { suites: [], guards: [], marks, routines: [], isTestCode: !isInline });
  for (const { routine, line, mark } of exits) {
    if (routine.claims.some((one) => one.kind === 'assertion' && one.line >= line))
      routine.marks.push(mark);
  }
  return outline;
}
