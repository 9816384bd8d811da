import type { Language } from './syntax.js';

/** How one language's test runners spell things. Each pattern reads a statement's shape. */
export interface Dialect {
  test: RegExp;
  suite: RegExp;
  helper: RegExp;
  assertion: RegExp;
  /** What can fail a test without being an assertion. */
  mayFail: RegExp;
  /** What keeps a test from running or from failing. */
  marker: RegExp;
  /** Those markers that a new test may well carry. */
  ordinaryMarker: RegExp;
}

export const DIALECTS: Record<Language, Dialect> = {
  javascript: {
    test: /(?:(?<![.\w$])|(?<=require\(""\)\.))(?:t\.|Deno\.)?[xf]?(?:it|test|specify)(?:\.(?!describe|step|use|extend|before|after)\w+)*(?:\(""|(?<=each|If|for)[("]|\([\w.]+,.{0,1000}(?:=>|function))|^\w+\.test\([^]{0,1000}?,(?:async ?)?(?:function|\(?\w*\)?=>)/,
    suite: /(?<![.\w$])(?:test\.)?[xf]?(?:describe|context|suite)(?:\.\w+)*\(/,
    helper:
      /^(?:export )?(?:async )?(?:function\*? ?([\w$]+)|(?:const|let|var) ([\w$]+)=.*(?:=>|function))/,
    assertion:
      /(?<![\w$])(?:assert\w*[.(]|expect\w*[.(<]|should[.(]|\w{0,3}t\d?\.(?:(?:not|deep|strict|loose)*(?:equals?|same)|(?:not|ifE|e)(?:Ok|rror)|ok|is|true|false|fail|throws|doesNot\w+|match|\w+Equals?)\(|t\.(?!plan|comment|test|skip|todo|end|diagnostic|mock|after|before|log|context|teardown|timeout)\w+\(|(?<!\.)(?:ok|equal|(?:deep|strict|not)\w*Equal|throws|rejects|match)\()/,
    mayFail: /\b(?:throw|satisfies)\b|\bdone\b|\breject\b|\b(?:get|find)(?:All)?By|\bwaitFor/,
    marker:
      /(?:(?<![.\w$])|(?<=require\(""\)\.))(?:(?:it|test|describe|context|suite|specify|s{0,2}t|this|ctx)(?:\.\w+)*?\.(?:skip|only|todo|skipIf|runIf|failing|fails|fixme|runOnly)\b|[xf](?:it|test|describe|context)(?=\(""|\.each))|\b(?=(?:skip|only|todo):)(?<=(?:it|test|describe|suite)\("",\{[^{}]{0,200})(?:skip|only|todo):(?!false)(?:true|"")?/g,
    ordinaryMarker: /If$|:$/,
  },
  python: {
    test: /^(?:async )?def test/,
    suite: /^class /,
    helper: /^(?:async )?def (\w+)/,
    assertion:
      /^assert\b|\b_?assert\w*\(|\b(?:raises|warns|deprecated_call)\(|\b(?:self|pytest)\.fail\w*\(|^raise AssertionError/,
    mayFail: /^raise\b|\bself\.\w+\(|[(,]self[,)]|\bbenchmark\b|_match\w*\(/,
    marker:
      /\b(?:mark\.(?:skipif|skip|xfail)|pytest\.(?:skip|xfail|importorskip)|(?<=@|unittest\.)(?:skip(?:If|Unless)?|expectedFailure)|skipTest|SkipTest|__test__=False|(?<=@|pytest\.)fixture)\b/g,
    ordinaryMarker: /if$|If$|Unless$|importorskip|fixture/,
  },
  go: {
    test: /^func ?(?:\(.*?\)|\w+ ?\*?\w+ )?(?:Test(?!Main\()|Fuzz|Example)(?![a-z])|^\w+\.Run\(.*testing\.T|^[XFP]?It\(/,
    suite: /^(?:var _=)?[XFP]?(?:Describe|Context)\(/,
    helper: /^func (\w+)|^(\w+):=func/,
    assertion:
      /\b(?:t|tt|tb|b|f|c|s|T\(\))\.(?:Errorf?\((?!\))|Fatal|Fail|Assert|Check|Require|Equal|True|NoError)|\b(?:assert|require|is|qt)\.\w+\(|\b(?:assert\w*|Expect)\(/,
    mayFail: /[(,]t[,)]|\bpanic\(|\bfmt\.Print|\.Fuzz\(/,
    marker: /\b\w+(?:\(\))?\.Skip(?:f|Now)?(?=\((?:""|\)))|^[XFP](?:It|Describe|Context)\b/g,
    ordinaryMarker: /^$/,
  },
  rust: {
    test: /#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b/,
    suite: /^(?:pub(?:\(\w+\))? ?)?mod /,
    helper: /\bfn (\w+)/,
    assertion: /assert\w{0,100}!?\(|\b(?:panic|unreachable)!|\.(?:unwrap_err|expect_err)\(/,
    mayFail: /\.(?:unwrap|expect)\(|\?|should_panic|(?<!print|println|vec|format|dbg)![({[]/,
    marker: /(?<=#!?\[)(?:ignore|should_panic|cfg(?!\(test\))\(.*\)|cfg_attr\(.*ignore.*\))/g,
    ordinaryMarker: /^(should_panic|cfg)/,
  },
  java: {
    test: /^@(?:[\w.]+\.)?(?:\w*Test|TestFactory|TestTemplate|Theory|Property)\b|^public void test\w*\(\)/,
    suite: /^(?:\w+ )*class /,
    helper: /^(?!(?:return|new|else)\b)[\w<>[\],.? ]+[ >\]](\w+)\(/,
    assertion:
      /\b(?:assert\w*|verify\w*|fail|expectThrows)\(|^assert\b|\.(?:andExpect|expect\w*)\(/,
    mayFail: /^throw\b/,
    marker:
      /(?<=^@)(?:Disabled\w*|Enabled\w+|Ignore)\b|\b(?:assume\w+|abort)(?=\()|\benabled=false|\bexpected(?==)/g,
    ordinaryMarker: /^(assume|expected|Enabled|Disabled\w)/,
  },
};
