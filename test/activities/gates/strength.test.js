import assert from 'node:assert/strict';
import { append, createGates, declare } from '#support/gates.js';
import { enterRunnersHome } from '#support/test-runners.js';

// Each language has one function, which grades a score, and a test that is given its assertions.
const LANGUAGES = {
  javascript: {
    check: 'node --test',
    file: 'grades.js',
    files: { 'grades.js': 'exports.top = 100;\n' },
    code: `exports.grade = function (score) {\n  if (score > 50) {\n    return 'pass ' + score;\n  }\n  const lacking = 51 - score;\n  return 'short ' + lacking;\n};`,
    test: (lines) => ({
      'grade.test.js': `const assert = require('node:assert');\nconst { grade } = require('./grades');\nrequire('node:test')('grades', () => {\n${lines}\n});\n`,
    }),
    equal: (score, text) => `assert.equal(grade(${score}), '${text}');`,
    calls: (score) => `assert.equal(typeof grade(${score}), 'string');`,
  },
  python: {
    check: 'python3 -m pytest -q',
    file: 'grades.py',
    files: { 'grades.py': 'TOP = 100\n' },
    code: `\ndef grade(score):\n    """In words."""\n    if score > 50: return f"pass {score}"\n    lacking = 51 - score\n    return f"short {lacking}"`,
    test: (lines) => ({
      'test_grade.py': `from grades import grade\n\ndef test_grades():\n${lines}\n`,
    }),
    equal: (score, text) => `    assert grade(${score}) == "${text}"`,
    calls: (score) => `    assert isinstance(grade(${score}), str)`,
  },
  go: {
    check: 'go test ./...',
    file: 'grades.go',
    files: {
      'go.mod': 'module grades\n\ngo 1.19\n',
      'grades.go': 'package grades\n\nimport "fmt"\n\nvar Top = fmt.Sprint(100)\n',
    },
    code: `func Grade(score int) string {\n\tif score > 50 {\n\t\treturn fmt.Sprint("pass ", score)\n\t}\n\tlacking := 51 - score\n\treturn fmt.Sprint("short ", lacking)\n}`,
    test: (lines) => ({
      'grade_test.go': `package grades\n\nimport "testing"\n\nfunc TestGrades(t *testing.T) {\n${lines}\n}\n`,
    }),
    equal: (score, text) => `\tif Grade(${score}) != "${text}" {\n\t\tt.Fail()\n\t}`,
    calls: (score) => `\tif len(Grade(${score})) > 99 {\n\t\tt.Fail()\n\t}`,
  },
  rust: {
    check: 'cargo test --offline',
    file: 'src/lib.rs',
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "grades"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/lib.rs': 'pub const TOP: i32 = 100;\n',
    },
    code: `pub fn grade(score: i32) -> String {\n    if score > 50 {\n        return format!("pass {}", score);\n    }\n    let lacking = 51 - score;\n    format!("short {}", lacking)\n}`,
    test: (lines) => ({
      'tests/grade.rs': `use grades::grade;\n\n#[test]\nfn grades() {\n${lines}\n}\n`,
    }),
    equal: (score, text) => `    assert_eq!(grade(${score}), "${text}");`,
    calls: (score) => `    assert!(grade(${score}).len() < 99);`,
  },
};

describe('the strength gate', () => {
  let home;
  before(async () => (home = await enterRunnersHome()));
  after(() => home?.remove());

  for (const [language, { check, file, files, code, test, equal, calls }] of Object.entries(
    LANGUAGES,
  )) {
    describe(language, () => {
      let gates;
      before(async function () {
        if (home.lacks[language]) this.skip();
        gates = await createGates({ files, config: { checks: [{ name: 'test', run: check }] } });
      });
      after(() => gates?.remove());
      const submit = (lines, options) =>
        gates.submit({ [file]: append(code), ...test(lines.join('\n')) }, options);

      it('sends back logic that no test runs, and lets it by once it is declared', async () => {
        const { outcome, items, receipt } = await submit([equal(60, 'pass 60')], {
          declared: [declare(file)],
          task: { doneWhen: 'A low score says how much is lacking' },
        });
        assert.equal(outcome, 'open');
        assert.deepEqual(
          items.map(({ gate, subject }) => [gate, subject]),
          [['strength', file]],
        );
        assert.match(items[0].detail, /^No test runs lines \d+ to \d+\.$/);
        const { statements, reached, mutants, killed } = receipt('strength').strength;
        assert.deepEqual(
          { statements, reached, mutants, killed },
          { statements: 4, reached: 2, mutants: 2, killed: 2 },
        );
      });

      it('sends back a function whose result no test looks at', async () => {
        const { gates: shut, report } = await submit([calls(60), calls(40)]);
        assert.deepEqual(shut, ['strength']);
        assert.match(
          report,
          /the tests pass when (the body of `\w+` is emptied|`[\w.]+` returns a wrong value)/,
        );
      });

      if (language !== 'javascript') return;

      it('lets by tests that notice every mutant', async () => {
        const { items, receipt } = await submit([equal(60, 'pass 60'), equal(40, 'short 11')]);
        assert.deepEqual(items, []);
        assert.equal(
          receipt('strength').note,
          'The tests run 4 of 4 changed statements, and kill 3 of 3 mutants.',
        );
      });

      it('sends back work that lacks what a criterion names', async () => {
        const task = {
          doneWhen: '- `grade(-1)` throws a RangeError\n- `average(scores)` gives the mean',
        };
        const { report } = await submit([equal(60, 'pass 60'), equal(40, 'short 11')], { task });
        assert.match(
          report,
          /No new test expects an error, and the task asks: `grade\(-1\)` throws/,
        );
        assert.match(report, /The task names `average`, which is nowhere in the code/);
      });

      it("sends back tests that leave out the task's example", async () => {
        const task = { doneWhen: '- grade(60) is "pass 60"\n- grade(7) is "short 44"' };
        const { report } = await submit([equal(60, 'pass 60'), equal(40, 'short 11')], { task });
        assert.deepEqual(report.match(/own example: \S+/g), ['own example: grade(7)']);
      });

      it("runs the planner's commands, and asks a declaration for one that fails", async () => {
        const task = { validation: ['node grades.js', 'echo wrong grade; exit 1'] };
        const { gates: shut, report } = await submit(
          [equal(60, 'pass 60'), equal(40, 'short 11')],
          {
            task,
          },
        );
        assert.deepEqual(shut, ['validation']);
        assert.match(
          report,
          /^validation, validation-2: [^]*wrong grade[^]*liza declare task validation-2/,
        );
      });

      it('asks no failing test of a task that only refactors', async () => {
        const task = { description: 'Refactor the grades' };
        const { outcome, receipt } = await gates.submit(
          { [file]: 'exports.top = 10 * 10;\n', ...test('') },
          { task },
        );
        assert.equal(outcome, 'open');
        assert.match(receipt('tdd').note, /asks for no new behaviour/);
      });
    });
  }
});
