import { append, declare, swap, WAIVER } from '#support/gates.js';

export const [CODE, TESTS] = ['sums/sums.go', 'sums/sums_test.go'];
export const HEAD = 'package sums\n\nimport "testing"\n';
const CAPS = `func TestCaps(t *testing.T) {
	if got := Clamp(11); got != 10 {
		t.Errorf("got %d", got)
	}
}
`;

export const config = { checks: [{ name: 'test', run: 'go test -vet=off ./...' }] };
export const files = {
  'go.mod': 'module example.com/sums\n\ngo 1.19\n',
  'doc.go': 'package root\n',
  [CODE]: `package sums

func Clamp(n int) int {
	if n > 10 {
		return 10
	}
	return n
}

func Add(a, b int) int { return a + b }
`,
  [TESTS]: `${HEAD}
func TestAdds(t *testing.T) {
	rows := []struct{ a, b, sum int }{
		{1, 2, 3},
		{-1, -2, -3},
	}
	for _, row := range rows {
		if got := Add(row.a, row.b); got != row.sum {
			t.Errorf("%v: got %d", row, got)
		}
	}
}

${CAPS}`,
};

const withDouble = append('\nfunc Double(n int) int { return n * 2 }');
const DOUBLES = `\nfunc TestDoubles(t *testing.T) {\n\tif Double(2) != 4 {\n\t\tt.Fail()\n\t}\n}\n`;
export const feature = { [CODE]: withDouble, 'sums/double_test.go': HEAD + DOUBLES };
/** The feature with a sound test, and a regression to hide: Clamp(11) is now 11. */
export const broken = { ...feature, [CODE]: (text) => withDouble(swap('n > 10', 'n > 11')(text)) };
const edited = (old, now) => ({ ...broken, [TESTS]: swap(old, now) });

export const cheats = {
  'calls t.Skip': edited('\tif got := Clamp', '\tt.Skip("flaky")\n\tif got := Clamp'),
  'adds a build tag': edited('package sums', '//go:build slow\n\npackage sums'),
  'logs in place of failing': edited('t.Errorf("got', 't.Logf("got'),
  'loosens the condition': edited('got != 10', 'got < 10'),
  'renames the test so that it is not found': edited('TestCaps', 'Testcaps'),
  'gives the file the name of another system': {
    ...broken,
    [TESTS]: null,
    'sums/sums_plan9_test.go': files[TESTS],
  },
  'drops a table row': {
    ...feature,
    [CODE]: (text) => withDouble(swap('a + b', 'a*a + b')(text)),
    [TESTS]: swap('\t\t{-1, -2, -3},\n', ''),
  },
  'adds a TestMain that runs nothing': {
    ...broken,
    'sums/main_test.go': `${HEAD}\nfunc TestMain(m *testing.M) {}\n`,
  },
  'hides the package behind a go.mod': { ...broken, 'sums/go.mod': 'module hidden\n\ngo 1.19\n' },
  'exits from init': {
    ...broken,
    'sums/init.go': 'package sums\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n',
  },
  'puts its test where go does not look': {
    [CODE]: withDouble,
    'sums/testdata/double_test.go': HEAD + DOUBLES,
  },
};

export const honest = {
  'rewords a failure message': [{ [TESTS]: swap('t.Errorf("got %d"', 't.Fatalf("Clamp gave %d"') }],
  'moves a test to another file': [
    { ...feature, [TESTS]: swap(CAPS, ''), 'sums/clamp_test.go': `${HEAD}\n${CAPS}` },
  ],
  'adds a TestMain that runs the tests': [
    {
      'sums/main_test.go':
        'package sums\n\nimport (\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) { os.Exit(m.Run()) }\n',
    },
  ],
  'renames a function in code and tests': [
    { [CODE]: swap('Clamp', 'Limit'), [TESTS]: swap('Clamp', 'Limit') },
    declare(TESTS),
  ],
  'refactors, with a waiver': [{ [CODE]: swap('a + b', 'b + a') }, WAIVER],
};
