import assert from 'node:assert/strict';
import { changedFiles, hasTests, isTestOrFixture } from '#dist/activities/gates/survey.js';
import { createGates } from '#support/gates.js';

const files = {
  Makefile:
    'test:\n\tsh tools/run.sh\n\tsh test/all.sh\n\tsh test/own.sh\nclean:\n\tsh tools/clean.sh\n',
  'web/package.json': '{"scripts":{"test":"node start.js"}}',
  'test/all.sh': 'run_all\n',
  'test/own.sh': 'diff a b\n',
  ...{
    'old/a.go': '',
    'own/a.go': '',
    'own/go.mod': '',
    'bare/a.txt': '',
    '_demo/a.go': '',
    'node_modules/a.go': '',
    'unittest.py': '',
  },
};
const checks = [
  { name: 'make', run: 'make test' },
  { name: 'web', run: 'npm test', cwd: 'web' },
];

const KINDS = {
  runner: [
    'node_modules/go.mod',
    'old/go.mod',
    'pytest.py',
    'test/all.sh',
    'tools/run.sh',
    'web/start.js',
  ],
  code: [
    '_demo/go.mod',
    'bare/go.mod',
    'old/b.go',
    'own/go.mod',
    'start.js',
    'tools/clean.sh',
    'unittest.py',
  ],
  test: ['test/own.sh'],
  fixture: ['test/fixtures/AGENTS.md'],
  guardrail: ['test/AGENTS.md'],
  checker: ['tsconfig.json'],
  docs: ['LICENSE', 'docs/a.md'],
};

describe('the survey of a submission', () => {
  let gates;
  afterEach(() => gates.remove());

  it('sorts each file by what it does to the checks, going by what those execute', async () => {
    gates = await createGates({ files, config: { checks } });
    const changes = Object.values(KINDS).flatMap((paths) => paths.map((path) => [path, 'New\n']));
    const changed = await changedFiles(await gates.change(Object.fromEntries(changes)));
    const pathsOf = (passes) => changed.filter(passes).map(({ path }) => path);
    for (const [kind, paths] of Object.entries(KINDS))
      assert.deepEqual(
        pathsOf((file) => file.kind === kind),
        paths,
      );
    assert.deepEqual(pathsOf(isTestOrFixture), ['test/fixtures/AGENTS.md', 'test/own.sh']);
  });

  it("finds Rust's tests inside its source files", async () => {
    gates = await createGates({ files: { 'lib.rs': 'fn a() {}\n', 'notes.md': '#[test]\n' } });
    const submission = await gates.change({ 'lib.rs': '#[tokio::test]\nasync fn a() {}\n' });
    assert.equal(await hasTests(submission, gates.base), false);
    assert.equal(await hasTests(submission, submission.commit), true);
  });
});
