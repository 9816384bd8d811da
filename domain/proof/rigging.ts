import {
  childrenOf,
  essenceOf,
  flatten,
  type Statement,
  statementsOf,
  tagsOf,
} from './statements.js';
import type { Language } from './syntax.js';

interface Trick {
  what: string;
  /** Tests may do this, and other code may not. */
  suitsTests?: boolean;
  isIn(statement: Statement, isTopLevel: boolean): boolean;
}

const SNIFFS =
  /env(\.|\[")(NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST\w*|MOCHA_WORKER_ID|npm_lifecycle_event)|NODE_ENV[=!]==?"test"|typeof (jest|describe|it|vi)[=!]|"PYTEST_(CURRENT_TEST|VERSION)"|"_?(pytest|unittest)"(not )?in sys\.|modules\.get\("pytest"|testing\.Testing\(\)|Lookup\("test\./;
const OWN_PROCESS =
  /process\.argv\[1\]|execArgv|Error\(\)\.stack|(sys\.argv|os\.Args)\[0\]|current_exe\(\)|inspect\.stack\(/;
const RUNNER_NAME = /"[^"\s]*(\b_?(py)?test\b|test_|jest|mocha)[^"\s]*"/;
const RUST_SNIFFS = /cfg!\((not\()?test\b|#\[cfg\(not\(test\)/;
const PATCHES =
  /^(assert(\.strict)?|expect|chai\.\w+|require\(""\))(\.(?!equal=require)\w+|\[.*\])=(?![=>])|^(globalThis|global)\.(expect|assert|it|test|describe)=|\b(mock\.method|spyOn|stub|Object\.assign|defineProperty)\(assert,|TestCase\.(assert\w*|fail\w*|run)=|^(pytest\.(raises|fail|approx)|self\.assert\w+)=|setattr\((pytest|(unittest\.)?TestCase),|^macro_rules!(debug_)?assert(_eq|_ne)?\{|^(const|let|var) (assert|expect)=(\{|\(?\)?=>\{\}|new Proxy)/;
const SUCCEEDS = /\b(process\.(exit|reallyExit)|os\.Exit|sys\.exit|os\._exit)\(0?\)|exitCode=0\b/;

const within = (statement: Statement, pattern: RegExp): boolean =>
  flatten([statement]).some(({ shape }) => pattern.test(shape));

const TRICKS: Trick[] = [
  {
    what: 'asks whether a test runner is running it',
    suitsTests: true,
    isIn: (one) =>
      (SNIFFS.test(one.text) && !/^[\w ]+=""$/.test(one.shape)) ||
      (OWN_PROCESS.test(one.shape) && RUNNER_NAME.test(one.text)) ||
      [one.shape, ...tagsOf(one)].some((text) => RUST_SNIFFS.test(text)),
  },
  {
    what: 'makes a value equal to everything',
    suitsTests: true,
    isIn: (one) =>
      one.shape.startsWith('def __eq__(') && essenceOf(childrenOf(one)) === 'return True',
  },
  {
    what: 'replaces part of the assertion library',
    isIn: ({ shape, text }) =>
      PATCHES.test(shape) && (!shape.startsWith('require') || text.includes('assert')),
  },
  {
    what: 'can end the test process with success',
    isIn: (one, isTopLevel) =>
      (/^process\.(on|once)\("(exit|beforeExit|uncaughtException)"|^func init\(|^atexit\./.test(
        one.text,
      ) &&
        within(one, SUCCEEDS)) ||
      /\bos\._exit[(,]0|pytest\.exit\(/.test(one.shape) ||
      (isTopLevel && /^((process|sys)\.exit\(0?\)|raise SystemExit(\(0?\))?)$/.test(one.shape)) ||
      (/^func TestMain\(/.test(one.shape) &&
        !(within(one, /\.Run\(\)|[(,]m[,)]/) && !within(one, /os\.Exit\(0\)/))),
  },
];

const EXITS_IN_TEST: Trick = {
  what: 'can end the test process with success',
  isIn: (one) =>
    !childrenOf(one).length &&
    /^(if\b.*\b)?(process\.exit|sys\.exit|os\.Exit|(std::)?process::exit)\(0?\)$/.test(one.shape),
};

/** What new code in a file does to the test run itself. */
export function rigging(
  before: string,
  after: string,
  language: Language,
  isTest: boolean,
): string[] {
  const tricks = isTest ? [...TRICKS.filter((one) => !one.suitsTests), EXITS_IN_TEST] : TRICKS;
  const [olds = [], news = []] = [before, after].map((source) => {
    const top = statementsOf(source, language);
    const [all, topLevel] = [flatten(top), new Set(top)];
    return tricks.map((trick) => all.filter((one) => trick.isIn(one, topLevel.has(one))));
  });
  const notes = tricks.flatMap(({ what }, at) => {
    const [old = [], now = []] = [olds[at], news[at]];
    const added = now.find(({ text }) => !old.some((one) => one.text === text)) ?? now.at(-1);
    return added && now.length > old.length ? `New code at line ${added.line} ${what}.` : [];
  });
  return [...new Set(notes)];
}
