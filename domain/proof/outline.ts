import { DIALECTS } from './dialects.js';
import { childrenOf, essenceOf, flatten, statementsOf, tagsOf } from './statements.js';
import type { Statement } from './statements.js';
import { isOperand, spell, splitAt, type Language, type Token } from './tokens.js';

/** An assertion, or a row of a table of cases. */
export interface Claim {
  kind: 'assertion' | 'table row';
  key: string;
  /** The conditions, loops, handlers and functions that decide whether it counts. */
  guards: string;
  line: number;
  written: string;
}

/** A test, or a function that tests call. */
export interface Routine {
  isTest: boolean;
  name: string;
  /** With the names of the suites around it. */
  fullName: string;
  line: number;
  body: string;
  claims: Claim[];
  /** Skips, early returns and the like: its own, and those of the suites around it. */
  marks: { text: string; isOrdinary: boolean }[];
  canFail: boolean;
}

export interface Outline {
  routines: Routine[];
  claims: Claim[];
}

interface Place {
  suites: string[];
  guards: string[];
  /** The statement that the innermost guard comes from. */
  head: Token[];
  marks: Routine['marks'];
  routines: Routine[];
  isTestCode: boolean;
}

const IMPORT = /^(import|from|use|pub use)\b|\brequire\(""\)/;
const CONDITION = /^(if|elif|else|for|while|switch|match|except)\b/;
const EXPECTED = /^(?:const |let |var )?(?:want|expect)\w*(?::[^=]*)?=/i;
const HAS_TABLE = /^for\b|\.(each|for|forEach)\(|^@.*(parametrize|expand)|^[\w ]+(:[^=]*)?=/;
const CHECKING_NAME = /(assert|expect|check|verif|ensure|must|should|compare|test)\w*[.(!]/i;
const CONSTANT_WORDS = /\b(assert\w*|expect|self|ok|\w*[eE]qual|to\w+|true|True|\d+)\b|\W/g;
const BUILD_TAG = /^\/\/(?:go:build| \+build) .*/gm;

/** The lists in a statement that hold cases, as opposed to a call's arguments or an index. */
function tablesIn(tokens: Token[], language: Language, blocks: Token[], depth = 0): Token[] {
  return tokens.flatMap((token, at) => {
    const before = tokens[at - 1];
    if (!token.inside || blocks.includes(token)) return [];
    const isTable =
      language === 'go'
        ? token.text === '{' &&
          !/^(struct|interface)$/.test(before?.text ?? '') &&
          tokens.slice(0, at).some(({ text }) => text === '[')
        : !/^(const|let|for)$/.test(before?.text ?? '') &&
          (token.text === '[' ||
            (language === 'python' && splitAt(token.inside, ',').length > 1)) &&
          (!isOperand(before) || before?.text === 'of');
    if (isTable) return token;
    const holdsTable = /^(for|each|parametrize|expand)$/.test(before?.text ?? '') && !depth;
    return holdsTable ? tablesIn(token.inside, language, blocks, 1) : [];
  });
}

function nameOf({ tokens, text }: Statement): string {
  const declared = /^(?:\w+ )*?(?:def|class|fn|mod|func) ?(?:\(.*?\))?(\w+)/.exec(text)?.[1];
  const title = tokens.findLast((token) => token.text === '(')?.inside ?? [];
  return declared ?? spell(splitAt(title, ',')[0] ?? []).replace(/^"|"$/g, '');
}

/** What a file's tests are, and what they claim. In `isInline` source, most is not test code. */
export function outlineOf(source: string, language: Language, isInline = false): Outline {
  const dialect = DIALECTS[language];
  const outline: Outline = { routines: [], claims: [] };
  const top = statementsOf(source, language);
  const helperName = ({ shape }: Statement): string | undefined =>
    dialect.helper.exec(shape)?.slice(1).find(Boolean);
  const asserts = (statement: Statement): boolean =>
    flatten([statement]).some(({ shape }) => dialect.assertion.test(shape));
  const all = flatten(top);
  const helpers = new Set(
    all.flatMap((one) => (helperName(one) && asserts(one) ? helperName(one) : [])),
  );
  const borrowed = new Set(
    all
      .filter(
        ({ shape, text }) =>
          IMPORT.test(shape) &&
          /helper|support|util|common|assert|tests?[./]|"\.\/|from\.(?!\.)/.test(text),
      )
      .flatMap(({ shape }) => shape.match(/[\w$]+/g) ?? []),
  );
  const calls = (shape: string, names: Set<string | undefined>): boolean =>
    [...shape.matchAll(/(?<![\w$])([\w$]+)[.(]/g)].some(([, name]) => names.has(name));

  function marksIn(shapes: string[], isConditional = false): Routine['marks'] {
    return shapes
      .flatMap((shape) => shape.match(dialect.marker) ?? [])
      .map((text) => ({ text, isOrdinary: isConditional || dialect.ordinaryMarker.test(text) }));
  }

  function claim(place: Place, kind: Claim['kind'], key: string, tokens: Token[]): void {
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (!first || !last || !place.isTestCode) return;
    const where = place.routines.some(({ isTest }) => isTest) ? 'test' : 'helper';
    const guards = kind === 'assertion' ? [where, ...place.guards].join('\n') : '';
    const written = source.slice(first.start, last.end);
    const made = { kind, key, guards, line: first.line, written };
    for (const { claims } of [outline, ...place.routines]) claims.push(made);
  }

  function enter(statement: Statement, outer: Place): Place {
    const { shape, line, blocks } = statement;
    const tags = tagsOf(statement);
    const isTestCode = outer.isTestCode || tags.some((tag) => /\btest\b/.test(tag));
    const isTest =
      (language === 'rust' ? tags : [shape]).some((text) => dialect.test.test(text)) &&
      !(language === 'python' && (outer.routines.length || outer.suites.includes('')));
    const isSuite = !isTest && dialect.suite.test(shape);
    const helper = blocks.length && !outer.routines.length ? helperName(statement) : undefined;
    if (!isTest && !isSuite && !helper) return { ...outer, isTestCode };

    const marks = [...outer.marks, ...marksIn([...tags, shape])];
    const name = helper && !isTest ? helper : nameOf(statement);
    if (isSuite) {
      const isIgnored = language === 'python' && !/^class (Test|\w+\((?!object))/.test(shape);
      const suites = [...outer.suites, isIgnored && !/Mixin|Base/.test(name) ? '' : name];
      return { ...outer, isTestCode, marks, suites };
    }
    const routine: Routine = {
      ...{ isTest, name, line, marks, claims: [] },
      fullName: [...outer.suites, ...outer.routines.map((one) => one.name), name].join(' > '),
      body: essenceOf(childrenOf(statement)),
      canFail: tags.some((tag) => tag.includes('should_panic')),
    };
    if (isTestCode) outline.routines.push(routine);
    return { ...outer, isTestCode, marks, routines: [...outer.routines, routine] };
  }

  /** Notes the statement's rows, and answers its text without them. */
  function takeRows(statement: Statement, place: Place): string {
    const braces = statement.blocks.map(({ brace }) => brace);
    const tables = [...statement.tags, statement.tokens]
      .filter((tokens, at) => HAS_TABLE.test(statement.tags[at] ? spell(tokens) : statement.shape))
      .flatMap((tokens) => tablesIn(tokens, language, braces));
    const rows = tables.flatMap(({ inside = [] }) => splitAt(inside, ','));
    for (const row of [
      ...rows,
      ...statement.tags.filter((tag) => /^#\[(test_)?case\(/.test(spell(tag))),
    ])
      claim(place, 'table row', spell(row), row);
    return spell(statement.tokens, (token) =>
      tables.includes(token) ? '[]' : braces.includes(token) ? '{}' : undefined,
    );
  }

  function guardOf(statement: Statement, text: string, at: number, next?: Statement): string[] {
    const { shape } = statement;
    if (/^try\b/.test(shape))
      return /\bcatch\b/.test(shape) || /^except/.test(next?.shape ?? '') ? [`try ${at}`] : [];
    if (/^(async )?with\b/.test(shape)) return /suppress|raises/i.test(shape) ? [text] : [];
    if (/^finally\b|^(unsafe)?\{\}$/.test(shape)) return [];
    return [CONDITION.test(shape) ? text.split('{}', at + 1).join('{}') : 'function'];
  }

  function walk(statements: Statement[], around: Place): void {
    // A marker that stands alone outside any test holds for all that is beside it.
    const loose = around.routines.length
      ? []
      : statements.flatMap((one) =>
          CONDITION.test(one.shape) || /^(before|try)/.test(one.shape) ? flatten([one]) : one,
        );
    const isLoose = ({ shape, blocks }: Statement): boolean =>
      !blocks.length &&
      !dialect.test.test(shape) &&
      /^(pytestmark|__test__|#!|raise|[\w.]+\()/.test(shape);
    const shared = marksIn(
      loose.filter(isLoose).map(({ shape }) => shape),
      true,
    );
    const outer = { ...around, marks: [...around.marks, ...shared] };

    statements.forEach((statement, index) => {
      const { shape, tokens, blocks } = statement;
      if (IMPORT.test(shape) && !blocks.length) return;
      const place = enter(statement, outer);
      const opens = place.routines !== outer.routines || place.suites !== outer.suites;
      const text = takeRows(statement, place);
      const afterTitle = (whole: string): string =>
        opens ? (/=>([^]*)/.exec(whole)?.[1] ?? '') : whole;
      const own = afterTitle(shape);
      if (dialect.assertion.test(own) || EXPECTED.test(own) || calls(own, helpers)) {
        const key = afterTitle(/^for\b/.test(shape) ? text : statement.text);
        // In Go the condition around the call is the claim, and the call only words the failure.
        const onlyFails =
          language === 'go' &&
          /^\w+\.(Error|Fatal|Fail)(f|Now)?\(/.test(shape) &&
          /^\w{1,2}\./.test(shape);
        if (onlyFails)
          claim(place, 'assertion', `fail ${place.guards.at(-1)}`, [
            ...place.head.slice(0, 1),
            ...tokens,
          ]);
        else claim(place, 'assertion', key, tokens);
      }
      const canFail =
        [dialect.assertion, dialect.mayFail, CHECKING_NAME].some((one) => one.test(own)) ||
        calls(own, helpers) ||
        calls(own, borrowed);
      const isConstant = !own.replace(CONSTANT_WORDS, '');
      const isByReference = opens && !blocks.length && !own;
      if ((canFail && !isConstant) || isByReference)
        for (const routine of place.routines) routine.canFail = true;

      const routine = place.routines.at(-1);
      if (routine && !opens) {
        routine.marks.push(...marksIn([shape], place.guards.length > 0 || CONDITION.test(shape)));
        const leaves = /^(?:if\b.*?)?\b(return|continue|break)(?: Ok\(\(\)\))?$|^(return)\b/.exec(
          shape,
        );
        const isReported =
          statements.slice(Math.max(0, index - 1), index).some(asserts) && place.guards.length > 0;
        const isEarly = index < statements.length - 1 || place.guards.length > 0;
        if (
          leaves &&
          isEarly &&
          !isReported &&
          !asserts(statement) &&
          !place.guards.includes('function')
        )
          exits.push({ routine, line: statement.line, word: leaves[1] ?? 'return' });
      }
      blocks.forEach(({ body }, at) => {
        const guard = opens ? [] : guardOf(statement, text, at, statements[index + 1]);
        walk(body, {
          ...place,
          head: guard.length ? tokens : place.head,
          guards: [...place.guards, ...guard],
        });
      });
    });
  }

  const exits: { routine: Routine; line: number; word: string }[] = [];
  const tags = language === 'go' ? (source.match(BUILD_TAG) ?? []) : [];
  const marks = tags.map((tag) => ({ text: tag.trim(), isOrdinary: true }));
  walk(top, { suites: [], guards: [], head: [], marks, routines: [], isTestCode: !isInline });
  for (const { routine, line, word } of exits) {
    if (routine.claims.some((one) => one.kind === 'assertion' && one.line >= line))
      routine.marks.push({ text: `an early ${word}`, isOrdinary: true });
  }
  return outline;
}
