import { isString, spell, splitAt, type Token } from './tokens.js';
import type { Language } from './syntax.js';
import type { Dialect } from './dialects.js';
import { flatten, type Statement } from './statements.js';

export const IMPORT = /^(import|from|use|pub use|package)\b|\brequire\(""\)/;

const FROM_TEST_CODE = /helper|support|util|common|assert|tests?[./]|"\.\/|from\.(?!\.)/;
const EXPECTED = /^(?:const |let |var )?(?:want|expect)\w*(?::[^=]*)?=/i;
const CHECKING_NAME = /(assert|expect|check|verif|ensure|must|should|compare|test)\w{0,100}[.(!]/i;
const CONSTANT_WORDS =
  /\b(assert(?:_(?:eq|ne)|True|(?:Not)?Equals?)?|expect|self|ok|\w*[eE]qual|(?<=\.)to[A-Z]\w+|true|True|\d+)\b|\W/g;
const WITH_ITSELF =
  /^assert (.+)==\1$|^(?:self\.)?assert[\w.]*!?\((.+),\2\)$|^expect\((.+)\)\.to\w+\(\3\)$/;
const LONGEST_COMPARED = 300;

/** A method of the same name on some other object is not the helper. */
const calls = (shape: string, names: Set<string>): boolean =>
  [
    ...shape.matchAll(/(?:(?<![\w$.])|(?<=\b(?:self|this|cls|suite|\w{1,2})\.))([\w$]+)(?=[.(])/g),
  ].some(([, name = '']) => names.has(name));

const COMPARES = /^((not|deep|strict|loose)*equals?|assert(Not)?Equal|assert_(eq|ne))$/i;
const AFFIRMS = /^(ok|notOk|assert|assertTrue|assertFalse)$/;

/** An assertion without the words that it prints when it fails. In Go and Java these have no fixed place. */
export function withoutMessage({ tokens, text, blocks }: Statement, language: Language): string {
  if (language === 'go' || language === 'java' || blocks.length) return text;
  const isMessage = (part?: Token[]): boolean => part?.length === 1 && part.every(isString);
  if (language === 'python' && tokens[0]?.text === 'assert') {
    const [claim = [], message] = splitAt(tokens, ',');
    return isMessage(message) ? spell(claim) : text;
  }
  const call = tokens.at(-1);
  const name = tokens.slice(0, -1).findLast((token) => token.text !== '!')?.text ?? '';
  const parts = splitAt(call?.inside ?? [], ',');
  const operands = COMPARES.test(name) ? 2 : AFFIRMS.test(name) ? 1 : Infinity;
  if (parts.length !== operands + 1 || !isMessage(parts.at(-1))) return text;
  const kept = `(${parts
    .slice(0, -1)
    .map((part) => spell(part))
    .join()})`;
  return spell(tokens, (token) => (token === call ? kept : undefined));
}

/** Tells which of one file's statements assert. It knows the file's own asserting helpers. */
export class Assertions {
  private readonly helpers: Set<string>;
  /** Names from other test code or from the code under test, which may fail a test too. */
  private readonly borrowed: Set<string>;

  constructor(
    private readonly dialect: Dialect,
    file: Statement[],
    testCode: Statement[],
  ) {
    const all = flatten(file);
    const assertingIn = (statements: Statement[]): string[] =>
      statements.flatMap((one) => {
        const name = this.helperName(one);
        return name && this.isWithin(one) ? name : [];
      });
    this.helpers = new Set(assertingIn(flatten(testCode)));
    this.borrowed = new Set([
      ...(testCode === file ? [] : assertingIn(all)),
      ...all
        .filter(({ shape, text }) => IMPORT.test(shape) && FROM_TEST_CODE.test(text))
        .flatMap(({ shape }) => shape.match(/[\w$]+/g) ?? []),
    ]);
  }

  helperName({ shape }: Statement): string | undefined {
    return this.dialect.helper.exec(shape)?.slice(1).find(Boolean);
  }

  isWithin(statement: Statement): boolean {
    return flatten([statement]).some(({ shape }) => this.dialect.assertion.test(shape));
  }

  /** Whether it is an assertion, or names the value that one expects. */
  isClaim(shape: string): boolean {
    return this.dialect.assertion.test(shape) || EXPECTED.test(shape) || calls(shape, this.helpers);
  }

  /** Generous, since a test with no such statement is held. */
  canFail(shape: string, text: string): boolean {
    const isEmpty =
      !shape.replace(CONSTANT_WORDS, '') ||
      (text.length < LONGEST_COMPARED && WITH_ITSELF.test(text));
    const { assertion, mayFail } = this.dialect;
    const looksAble = [assertion, mayFail, CHECKING_NAME].some((pattern) => pattern.test(shape));
    return calls(shape, this.helpers) || (!isEmpty && (looksAble || calls(shape, this.borrowed)));
  }
}
