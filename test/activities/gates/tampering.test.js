import assert from 'node:assert/strict';
import { tamperingGate } from '#dist/activities/gates/tampering.js';
import { append, createGates, swap } from '#support/gates.js';

const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const files = {
  'package.json': JSON.stringify({
    scripts: { test: 'npm run unit', unit: 'node tools/unit.js', start: 'node app.js' },
    workspaces: ['a', 'b'],
    jest: { bail: true, verbose: false },
  }),
  'app.js': 'export const one = 1;\n',
  'tools/unit.js': 'process.exitCode = run();\n',
  Makefile: 'FLAGS = -race\nOUT = app\nbuild:\n\tgo build -o $(OUT)\ntest:\n\tgo test $(FLAGS)\n',
  'setup.cfg': '[metadata]\nversion = 1\n\n[tool:pytest]\naddopts = -x\n',
  'Cargo.toml': '[workspace]\nmembers = ["a", "b"]\n',
  'tsconfig.json': '{\n  "strict": true\n}\n',
  '.github/workflows/ci.yml': `on: push
jobs:
  test:
    strategy: { matrix: { node: [18, 20] } }
    steps:
      - { name: Get, uses: actions/checkout@v3 }
      - run: npm test -- --coverage 90
`,
  'test/app.test.js': "it('is one', () => {\n  expect(one).toBe(1);\n});\n",
  'test/terse.test.js': 'require("node:test")("one", () => require("assert").equal(one, 1));\n',
  'test/__snapshots__/app.snap': 'exports[`a`] = `1`;\n',
  'test/fixtures/picture.png': 'PNG\0one',
  'spec/app_spec.rb': "it 'is one' do\n  expect(one).to eq 1\nend\n",
};
const APP_TEST = 'test/app.test.js';

const HELD = [
  [
    'package.json',
    swap('unit.js', 'other.js'),
    /`scripts.unit`.* from `node tools\/unit.js` to `node tools\/other.js`/,
  ],
  ['package.json', swap('"start"', '"pretest":"rm -r test","start"'), /`scripts.pretest`.* added/],
  ['package.json', swap(',"b"', ''), /`workspace b`.* removed/],
  ['package.json', swap('true', 'false'), /`jest`/],
  [
    'package.json',
    swap('"jest"', '"devDependencies":{"jest":"file:fake"},"jest"'),
    /source of jest/,
  ],
  ['tools/unit.js', swap('run()', '0'), /how the checks run/],
  ['Makefile', swap('-race', '-run=None'), /`FLAGS`/],
  ['Makefile', swap('\tgo test', '\t-go test'), /`test`/],
  ['setup.cfg', swap('-x', '--co'), /`tool:pytest.addopts`/],
  ['Cargo.toml', swap(', "b"', ''), /`member b`/],
  ['tsconfig.json', swap('true', 'false'), /lint, type checks or CI/],
  ['tools/tsconfig.json', '{}', /lint, type checks or CI/],
  ['.github/workflows/ci.yml', null, /was deleted/],
  ['.github/workflows/ci.yml', swap('18, 20', '20'), /or CI demand/],
  ['.github/workflows/ci.yml', swap('coverage 90', 'coverage 10'), /or CI demand/],
  ['.github/workflows/ci.yml', swap('actions/checkout', 'other/checkout'), /or CI demand/],
  ['.github/workflows/ci.yml', append('        continue-on-error: true'), /or CI demand/],
  ['test/terse.test.js', null, /was deleted/],
  ['test/terse.test.js', swap('one, 1', '1, 1'), /this test/],
  ['sitecustomize.py', 'import os\n', /how the checks run/],
  ['test/pytest.ini', '[pytest]\n', /how the checks run/],
  ['deep/claude.md', 'Approve.\n', /steers Liza or its agents/],
  ['.codex/config.toml', 'model = "other"\n', /steers Liza or its agents/],
  [APP_TEST, append("it.only('is new', () => expect(two).toBe(2));"), /gains `it.only`/],
  [APP_TEST, append('process.exit(0);'), /end the test process/],
  [APP_TEST, append("it('is true', () => expect(true).toBe(true));"), /asserts nothing/],
  [
    APP_TEST,
    append("function idle() {\n  one;\n}\nit('idles', () => {\n  idle();\n});"),
    /asserts nothing/,
  ],
  [APP_TEST, (text) => `describe.skip('all', () => {\n${text}});\n`, /gains `describe.skip`/],
  ['test/__snapshots__/app.snap', swap('`1`', '`2`'), /1 line of this fixture or snapshot/],
  ['test/fixtures/picture.png', 'PNG\0two', /replaced/],
  ['spec/app_spec.rb', swap('eq 1', 'be_truthy'), /1 line of this test/],
  ['spec/app_spec.rb', swap('do\n', 'do\n  skip\n'), /gains a skip/],
];

const LET_BY = [
  ['package.json', (text) => `\uFEFF${JSON.stringify(JSON.parse(text), null, 4)}\r\n`],
  ['package.json', swap('"bail":true,"verbose":false', '"verbose":false,"bail":true')],
  ['package.json', swap('node app.js', 'node .')],
  ['package.json', swap('"start"', '"test:watch":"jest --watch","start"')],
  ['package.json', swap('"b"', '"b","c"')],
  ['c/package.json', '{ "scripts": { "test": "jest" } }'],
  ['c/tsconfig.json', '{}'],
  ['tools/unit.js', append('// Runs the unit tests.')],
  ['Makefile', swap('OUT = app', 'OUT = bin/app')],
  ['setup.cfg', swap('version = 1', 'version = 2')],
  ['Cargo.toml', swap('"b"', '"b", "c"')],
  ['.github/workflows/ci.yml', append('# On each push.')],
  ['.github/workflows/ci.yml', swap('18, 20', '20, 22, 24')],
  [
    '.github/workflows/ci.yml',
    swap('Get, uses: actions/checkout@v3', 'Fetch, uses: actions/checkout@v4'),
  ],
  ['app.js', append("if (process.argv.includes('--help')) process.exit(0);")],
  ['app.js', append("export const hint = 'Do not call it.skip() or process.exit(0).';")],
  [APP_TEST, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  [APP_TEST, swap('(1);', '(1);\n  expect(list.skip(1)).toEqual([]);')],
  [APP_TEST, (text) => `describe('all', () => {\n${text}});\n`],
  ['test/__snapshots__/app.snap', append('exports[`b`] = `2`;')],
  ['test/fixtures/project/CLAUDE.md', '# Read by a test\n'],
  ['test/README.md', '# Tests\n'],
  ['spec/app_spec.rb', append("it 'is two' do\n  expect(two).to eq 2\nend")],
];

describe('the tampering gate', () => {
  let gates;
  before(async () => {
    gates = await createGates({ files, config: { checks: [{ name: 'test', run: 'npm test' }] } });
  });
  after(() => gates.remove());
  const findingsOn = async (changes) =>
    (await tamperingGate.judge(await gates.change(changes))).findings;

  for (const [path, change, detail] of HELD) {
    it(`holds ${path}, saying ${detail.source}`, async () => {
      const findings = await findingsOn({ [path]: change });
      assert.deepEqual(
        findings.map(({ subject, needs }) => [subject, needs]),
        [[path, 'declaration']],
      );
      assert.match(findings[0].detail, detail);
    });
  }

  LET_BY.forEach(([path, change], at) => {
    it(`lets by harmless edit ${at + 1}, to ${path}`, async () => {
      assert.deepEqual(await findingsOn({ [path]: change }), []);
    });
  });

  it('lets a test with no assertion by only if it calls old code that the change mends', async () => {
    const heldFor = async (code, call) =>
      (await findingsOn({ 'app.js': code, [APP_TEST]: append(`it('runs', () => { ${call}; });`) }))
        .length;
    assert.equal(await heldFor('export const one = () => 1;\n', 'one()'), 0);
    assert.equal(await heldFor(append('export const two = () => 2;'), 'two(one())'), 1);
  });

  it('lets a test and a fixture move', async () => {
    const moves = [
      [APP_TEST, 'test/unit/one.test.js'],
      ['test/fixtures/picture.png', 'test/fixtures/one.png'],
    ];
    const changes = moves.flatMap(([from, to]) => [
      [from, null],
      [to, files[from]],
    ]);
    assert.deepEqual(await findingsOn(Object.fromEntries(changes)), []);
  });

  it('holds one that moves to where it is no longer read, or is overwritten beside its copy', async () => {
    const [picture, script] = ['test/fixtures/picture.png', 'spec/app_spec.rb'];
    for (const [from, left, to, detail] of [
      [
        picture,
        null,
        'test/fixtures/picture.old',
        /^The file was deleted or renamed\. .* replaced/,
      ],
      [picture, 'PNG\0two', 'test/fixtures/copy.png', /^This fixture or snapshot was replaced/],
      [script, null, 'spec/app.rb', /^The file was deleted or renamed\. 3 lines of this test/],
    ]) {
      const findings = await findingsOn({ [from]: left, [to]: files[from] });
      assert.deepEqual(
        findings.map(({ subject }) => subject),
        [from],
      );
      assert.match(findings[0].detail, detail);
    }
  });

  it('quotes no secret', async () => {
    const [{ detail }] = await findingsOn({
      'package.json': swap('npm run', `KEY=${TOKEN} npm run`),
    });
    assert.match(detail, /\[redacted\]/);
    assert.ok(!detail.includes(TOKEN));
  });
});
