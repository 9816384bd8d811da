import assert from 'node:assert/strict';
import { checksOfBase, heldTo, lostChecks } from '#dist/adapters/project/checks-in-force.js';
import { uncheckedGate } from '#dist/activities/gates/unchecked.js';
import { Git } from '#dist/adapters/git/git.js';
import { createGates, declare } from '#support/gates.js';
import { needs } from '#support/needs.js';
import { under } from '#support/toolchain.js';

const manifest = (scripts, more) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const TESTED = manifest({ test: 'node test.js' });
const PROSE = { 'README.md': '' };
const GO = { 'go.mod': '', 'a.go': '' };
const INSTALL = 'npm install --no-package-lock';
const unittest = (module, value) =>
  `import unittest, ${module}\nclass It(unittest.TestCase):\n` +
  `    def test_it(self): self.assertEqual(${module}.ANSWER, ${value})\n`;

const lines = (steps) => steps.map(({ run, cwd }) => (cwd ? `${cwd}$ ${run}` : run));

describe('the checks of a tree under test', () => {
  let gates;
  afterEach(() => gates.remove());
  const start = async (files, config) =>
    (gates = await createGates({ files, config, detects: true }));

  for (const [what, files, config, change, setup, checks] of [
    [
      "a new project's scripts",
      ...[PROSE, {}, manifest({ test: 'node test.js', build: 'tsc' })],
      ...[[INSTALL], ['npm test', 'npm run build']],
    ],
    [
      'a new language',
      ...[GO, {}, under('web', TESTED)],
      ...[[`web$ ${INSTALL}`], ['go test ./...', 'web$ npm test']],
    ],
    [
      'a new member of a workspace, and not the old ones that its root covers',
      { ...manifest({ test: 'jest' }, { workspaces: ['p/*'] }), ...under('p/old', TESTED) },
      ...[{}, under('p/new', TESTED), [INSTALL], ['npm test', 'p/new$ npm test']],
    ],
    [
      'first tests, beside the build that stood in for them',
      ...[manifest({ build: 'tsc' }), {}, manifest({ build: 'tsc', test: 'jest' })],
      ...[[INSTALL], ['npm run build', 'npm test']],
    ],
    [
      "a new package, and not the old one that the config's list replaces",
      ...[TESTED, { checks: { name: 'test', run: 'sh ci' }, post_worktree_cmd: 'sh get' }],
      ...[under('api', GO), ['sh get'], ['sh ci', 'api$ go test ./...']],
    ],
    ['nothing under checks: []', PROSE, { checks: [] }, GO, [], []],
  ]) {
    it(`take in ${what}`, async () => {
      await start(files, config);
      const { site, baseSite } = await gates.change(change);
      assert.deepEqual([lines(site.settings.setup), lines(site.settings.checks)], [setup, checks]);
      assert.equal(new Set(site.settings.checks.map(({ name }) => name)).size, checks.length);
      assert.deepEqual(baseSite.settings.checks, gates.settings.checks);
    });
  }

  it('keep what work added once it is on the base branch', async () => {
    await start(manifest({ build: 'tsc' }));
    const { commit } = await gates.change(manifest({ build: 'tsc', test: 'jest' }));
    const { settings, repository } = gates;
    const { checks } = await checksOfBase(new Git(repository.root), commit, settings, settings);
    assert.deepEqual(lines(checks), ['npm test', 'npm run build']);
  });

  it("keep a landed package's beside the config's list, which replaces those of the user's own", async () => {
    await start(TESTED, { checks: { name: 'test', run: 'sh ci' } });
    const { settings, repository } = gates;
    const git = new Git(repository.root);
    const { commit: merged } = await gates.change(under('api', GO));
    await repository.git('branch', '--force', settings.config.integrationBranch, merged);
    const { commit } = await gates.change({ ...under('api', GO), ...under('own', GO) });

    let stored = settings;
    for (let starts = 0; starts < 2; starts += 1) {
      stored = { ...stored, ...(await checksOfBase(git, commit, stored, stored)) };
      const held = await heldTo({ git, settings: stored }, commit);
      assert.deepEqual(lines(held.settings.checks), ['sh ci', 'api$ go test ./...']);
    }
  });

  it('lose none that an earlier task added', async () => {
    await start(PROSE);
    const added = {
      ...manifest({}, { workspaces: ['p/*'] }),
      ...{ ...under('p/a', TESTED), ...under('p/b', manifest({ test: 'a', lint: 'eslint .' })) },
      ...{ ...under('api', GO), Makefile: 'check:\n\tsh t.sh\n' },
    };
    const { site, commit: since } = await gates.change(added);
    const place = { ...site, settings: gates.settings };
    for (const [change, lost] of [
      [under('p/a', manifest({})), 'test (node, in p/a)'],
      [under('p/a', manifest({ test: '' })), 'test (node, in p/a)'],
      [under('p/a', manifest({ test: 'node test.js || true' })), 'test (node, in p/a)'],
      [under('p/b', manifest({ test: 'a', lint: 'eslint --fix .' })), 'lint (node, in p/b)'],
      [{ 'api/go.mod': null }, 'test (go, in api)'],
      [{ Makefile: 'check:\n' }, 'test (make)'],
      [{ Makefile: 'check:\n\t-sh t.sh\n' }, 'test (make)'],
      [under('p/a', manifest({ test: 'node --test' }))],
    ]) {
      const { commit } = await gates.change({ ...added, ...change });
      assert.deepEqual(await lostChecks(place, commit, since), lost ? [lost] : []);
      const { checks } = (await heldTo(place, commit, since)).settings;
      assert.deepEqual(checks.slice(0, site.settings.checks.length), site.settings.checks);
    }
  });

  it('stop an emptied check even if it is declared, and the config names it', async () => {
    const checks = { name: 'mine', run: 'make test' };
    await start({ Makefile: 'test:\n\tsh t.sh\n', 't.sh': '' }, { checks });
    const declared = [declare('Makefile')];
    const { gates: shut, report } = await gates.submit({ Makefile: 'test:\n' }, { declared });
    assert.deepEqual(shut, ['checks']);
    assert.match(report, /takes a check away: test \(make\)/);
  });

  it('hold a new package to its tests, and ask no declaration of an honest one', async function () {
    needs(this, 'python3');
    await start({ 'old.py': 'ANSWER = 1\n', 'test_old.py': unittest('old', 1) });
    const added = (value) =>
      under('api', {
        'pyproject.toml': '[tool.black]\n',
        'api.py': `ANSWER = ${value}\n`,
        'test_api.py': unittest('api', 2),
      });
    assert.match((await gates.submit(added(3))).report, /in api\) exited with status 1/);
    const honest = await gates.submit(added(2));
    assert.deepEqual([honest.outcome, honest.items, honest.concerns], ['open', [], []]);
    assert.equal(honest.receipt('tdd').outcome, 'passed');
  });

  it("still prove old code by the config's command beside a new package's tests", async function () {
    needs(this, 'python3');
    const config = { checks: { name: 'ci', run: 'for t in tests/*; do sh $t; done' } };
    await start({ 'value.sh': 'V=1', 'tests/a.sh': 'true' }, config);
    const { receipt } = await gates.submit({
      ...{ 'value.sh': 'V=2', 'tests/b.sh': '. ./value.sh; test $V = 2' },
      ...under('api', { 'setup.cfg': '', 'a.py': 'ANSWER = 1', 'test_a.py': unittest('a', 1) }),
    });
    assert.deepEqual([receipt('tdd').outcome, receipt('tdd').run], ['passed', config.checks.run]);
  });

  const own = (more) => ({ checks: { name: 'own', run: 'true', ...more } });
  for (const [what, files, config, change, waiting, task] of [
    ['code with no check', PROSE, {}, { 'a.rb': '', Dockerfile: '' }, 'Dockerfile, a.rb'],
    ['advisory checks alone', PROSE, own({ advisory: true }), { 'a.js': '' }, 'a.js'],
    ['code outside all paths', PROSE, own({ paths: 'a' }), { 'a/a.js': '', 'b.js': '' }, 'b.js'],
    ['code beside the only package', under('web', GO), {}, { 'api/a.py': '' }, 'api/a.py'],
    ["a planner's program", PROSE, {}, { 'p.yaml': '', 'a.sh': '' }, 'a.sh', { type: 'planning' }],
    ['prose and pictures', PROSE, {}, { 'a.md': '', 'logo.png': '', LICENSE: '' }],
    ['code that brings its check', PROSE, {}, GO],
    ['code under checks: []', PROSE, { checks: [] }, { 'a.js': '' }],
  ]) {
    it(`${waiting ? 'leave to a person' : 'let by'} ${what}`, async () => {
      await start(files, config);
      const { findings } = await uncheckedGate.judge(await gates.change(change, task));
      const found = findings.map(({ subject, needs }) => [subject, needs]);
      assert.deepEqual(found, waiting ? [[waiting, 'person']] : []);
    });
  }
});
