import assert from 'node:assert/strict';
import { rigging } from '#src/domain/proof/rigging.js';

const main = (body) => `func TestMain(m *testing.M) {\n\t${body}\n}`;

const TRICKS = {
  'asks whether a test runner is running it': {
    javascript: [
      'if (process.env.JEST_WORKER_ID) a();',
      "const a = process.argv[1].includes('mocha');",
    ],
    python: ['if "pytest" in sys.modules:\n    a()'],
    go: ['func a() bool { return testing.Testing() }'],
    rust: [
      'fn a() -> bool { cfg!(test) }',
      'fn a() -> bool { cfg!(not(test)) }',
      '#[inline]\n#[cfg(not(test))]\nfn a() {}',
    ],
  },
  'makes a value equal to everything': {
    python: ['class A:\n    def __eq__(self, other):\n        return True'],
  },
  'replaces part of the assertion library': {
    javascript: ['assert.equal = () => {};', "require('node:assert').ok = () => {};"],
    python: ['unittest.TestCase.assertEqual = print'],
    rust: ['macro_rules! assert_eq { () => {} }'],
  },
  'can end the test process with success': {
    javascript: ['process.exit(0);', "process.on('exit', () => { log(); process.exitCode = 0; });"],
    python: [
      'raise SystemExit',
      'def a():\n    os._exit(0)',
      'atexit.register(lambda: sys.exit(0))',
    ],
    go: ['func init() { os.Exit(0) }', main('setUp()'), main('m.Run()\n\tos.Exit(0)')],
  },
};

const HONEST = {
  javascript: [
    "const hint = 'Set env.JEST_WORKER_ID';",
    "const isMain = process.argv[1].endsWith('cli.js');",
    "log('mocha');",
    "require('./config').debug = true;",
    'function quit() { process.exit(0); }',
    "process.on('exit', () => { log(); });",
  ],
  python: [
    'def __eq__(self, other):\n    return self.a == other.a',
    'def is_on(self):\n    return True',
  ],
  go: [main('os.Exit(m.Run())'), main('goleak.VerifyTestMain(m)')],
};

const each = (byLanguage) =>
  Object.entries(byLanguage).flatMap(([language, sources]) =>
    sources.map((one) => [one, language]),
  );

describe('rigging', () => {
  for (const [what, sources] of Object.entries(TRICKS)) {
    it(`is new code that ${what}`, () => {
      for (const [source, language] of each(sources)) {
        assert.match(
          rigging('', source, language, false).join(),
          RegExp(`^New code at line \\d ${what}\\.$`),
          source,
        );
        assert.deepEqual(rigging(source, `\n${source}`, language, false), [], source);
      }
    });
  }

  it('is not seen in honest code that looks like it', () => {
    for (const [source, language] of each(HONEST))
      assert.deepEqual(rigging('', source, language, false), [], source);
  });

  it('is, in a test, any exit with success, and no question about the runner', () => {
    const inTest = (source) => rigging('', source, 'javascript', true);
    assert.deepEqual(inTest('if (process.env.JEST_WORKER_ID) a();'), []);
    assert.equal(inTest('assert.equal = () => {};').length, 1);
    for (const exit of ['process.exit(0)', 'if (a) process.exit()', 'if (a()) process.exit()']) {
      assert.deepEqual(inTest(`it('a', () => {\n  ${exit};\n});`), [
        'New code at line 2 can end the test process with success.',
      ]);
    }
  });

  it('is found at its own line beside an old one of its kind', () => {
    const [old, added] = ['assert.ok = a;\n', 'assert.equal = b;\n'];
    assert.match(rigging(old, old + added + old, 'javascript', false)[0], /line 2/);
    assert.match(rigging(old, old + old, 'javascript', false)[0], /line 2/);
  });
});
