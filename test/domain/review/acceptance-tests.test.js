import assert from 'node:assert/strict';
import { apartFrom, lacksInterface, messageOf } from '#src/domain/review/acceptance-tests.js';

describe("a tester's files", () => {
  it("get a name that their runner still finds, where the doer's have theirs", () => {
    const taken = ['tests/test_sum.py', 'test-sum.js', 'src/latest_sum.test.js'];
    const files = Object.fromEntries([...taken, 'free.test.js'].map((path) => [path, 'text']));
    assert.deepEqual(Object.keys(apartFrom(files, taken)), [
      'tests/test_acceptance_sum.py',
      'test-acceptance_sum.js',
      'src/acceptance_latest_sum.test.js',
      'free.test.js',
    ]);
  });

  it("declare no Go test that the doer's could, and are renamed only once", () => {
    const text = (name) => `func ${name}(t)\nfunc TestMain(m)\n// func TestOld`;
    const once = apartFrom({ 'a_test.go': text('TestSum'), 'a.txt': text('TestSum') }, []);
    assert.deepEqual(once, { 'a_test.go': text('TestAcceptanceSum'), 'a.txt': text('TestSum') });
    assert.deepEqual(apartFrom(once, []), once);
  });
});

describe('the failure of a hidden test', () => {
  it('is told apart when the test calls what is not there', () => {
    const lacks = (message, name = 'sums') =>
      lacksInterface({ name, message }, { 'a.test.js': '', 'b.test.js': '' });
    for (const message of [
      'TypeError: sum is not a function',
      "ModuleNotFoundError: No module named 'sums'",
      'FAIL sums [build failed]',
    ])
      assert.equal(lacks(message), true, message);
    assert.equal(lacks('test failed', '/checkout/b.test.js'), true);
    assert.equal(lacks('Expected 3, got 4'), false);
  });

  it("reaches the doer without the test's source or a stack", () => {
    const shown = (...lines) => messageOf({ message: lines.join('\n') }).split('\n');
    assert.deepEqual(shown('> assert sum(1) == SIZE  # two', 'E   assert 1 == 2', 'E is small'), [
      'E   assert 1 == 2',
    ]);
    assert.deepEqual(
      shown(
        '  duration_ms: 1',
        'Look at the stack: 3',
        ' ',
        '    at sum (a.js:1)',
        'stack: |',
        'x',
      ),
      ['Look at the stack: 3'],
    );
    assert.deepEqual(shown(...Array(30).fill('x'.repeat(400))), Array(25).fill('x'.repeat(300)));
  });
});
