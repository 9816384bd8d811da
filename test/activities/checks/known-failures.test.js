import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { EventReader } from '#dist/adapters/store/events.js';
import { append, createGates, swap } from '#support/gates.js';
import { needsToRun } from '#support/needs.js';

const tool = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const SUM = 'exports.sum = (a, b) => a + b;\nexports.half = (a) => a;\n';
const jsTests = (prelude = '') => `${prelude}const assert = require('assert');
const shop = require('../shop');
it('halves', () => assert.equal(shop.half(4), 2));
it('adds', () => assert.equal(shop.sum(1, 2), 3));
`;
const NODE_IT = "const { it } = require('node:test');\n";
const js = (run, prelude) => ({
  run,
  code: 'shop.js',
  files: { 'package.json': '{}', 'shop.js': SUM, 'test/shop.test.js': jsTests(prelude) },
});

const RUNNERS = {
  'node:test': js('node --test test/*.test.js', NODE_IT),
  'Mocha, told to bail': js(`node ${tool('node_modules/mocha/bin/mocha.js')} --bail`),
  Jest: js(`node ${tool('test/services/node_modules/jest/bin/jest.js')} -i --no-cache`),
  'pytest, told to stop at the first': {
    needs: '/usr/bin/python3 -m pytest --version',
    run: '/usr/bin/python3 -m pytest -x',
    code: 'shop.py',
    files: {
      'shop.py': 'def add(a, b): return a + b\n',
      'test_shop.py':
        'from shop import add\ndef test_halves(): assert 4 == 2\ndef test_adds(): assert add(1, 2) == 3\n',
    },
  },
  Go: {
    needs: 'go version',
    run: 'go test ./...',
    code: 'shop.go',
    files: {
      'go.mod': 'module shop\n',
      'shop.go': 'package shop\nfunc Sum(a, b int) int { return a + b }\n',
      'shop_test.go':
        'package shop\nimport "testing"\nfunc Test_halves(t *testing.T) { t.Fail() }\nfunc Test_adds(t *testing.T) { if Sum(1, 2) != 3 { t.Fail() } }\n',
    },
  },
  Cargo: {
    needs: 'cargo -V',
    run: 'cargo test --offline',
    code: 'src/lib.rs',
    files: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\n',
      'src/lib.rs': 'pub fn sum(a: i32, b: i32) -> i32 { a + b }\n',
      'tests/a.rs': '#[test]\nfn halves() { assert_eq!(4, 2); }\n',
      'tests/b.rs': '#[test]\nfn adds() { assert_eq!(shop::sum(1, 2), 3); }\n',
    },
  },
};

describe('the checks of a submission', () => {
  let gates;
  afterEach(() => gates.remove());
  const open = async (files, run, config, detects) =>
    (gates = await createGates({
      files,
      detects,
      config: { ...(run && { checks: [{ name: 'test', run }] }), ...config },
    }));
  const told = async (action) =>
    (await new EventReader(gates.project).next())
      .filter((event) => event.action === action)
      .map(({ detail }) => detail);
  const ONLY_CHECKS = { gates: { tdd: 'off', tampering: 'off' } };

  for (const [name, { needs, run, code, files }] of Object.entries(RUNNERS)) {
    it(`let by a test that the base fails too, and no other, with ${name}`, async function () {
      if (needs) needsToRun(this, needs);
      await open(files, run, ONLY_CHECKS);
      const honest = await gates.submit({ [code]: swap('a + b', 'b + a') });
      assert.equal(honest.outcome, 'open', honest.report);
      assert.match(honest.receipt('checks').note, /1 test that the base fails too: .*halves/);
      const broken = await gates.submit({ [code]: swap('a + b', 'a - b') });
      assert.match(broken.report, /has 1 new failure[^]*adds/);
      assert.equal((await told('known_failures')).length, 1);
    });
  }

  const { files: RED, run: NODE } = RUNNERS['node:test'];
  const GREEN = { ...RED, 'shop.js': swap('=> a;', '=> a / 2;')(SUM) };

  it('still run what comes after a known failure', async () => {
    await open(RED, `${NODE} && test ! -e stray.js`, ONLY_CHECKS);
    assert.equal((await gates.submit({ 'stray.js': '' })).outcome, 'shut');
    assert.equal((await gates.submit({ 'other.js': '' })).outcome, 'open');
  });

  it('let nothing by where most tests fail', async () => {
    await open({ ...RED, 'shop.js': '' }, NODE, ONLY_CHECKS);
    assert.equal((await gates.submit({ 'other.js': '' })).outcome, 'shut');
  });

  it('take the mending of a known failure as proof', async () => {
    await open(RED, NODE);
    assert.equal(
      (await gates.submit({ 'shop.js': GREEN['shop.js'] })).receipt('tdd').outcome,
      'passed',
    );
  });

  it("hold work to a detected linter's new complaints alone", async () => {
    const scripts = {
      test: NODE,
      lint: "! grep -Hn var *.js | sed 's/:var.*/:1: error/' | grep .",
    };
    await open(
      { ...GREEN, 'old.js': 'var a;\n', 'package.json': JSON.stringify({ scripts }) },
      undefined,
      { ...ONLY_CHECKS, post_worktree_cmd: [] },
      true,
    );
    assert.equal((await gates.submit({ 'old.js': '\nvar a;\n' })).outcome, 'open');
    assert.match(
      (await gates.submit({ 'new.js': 'var b;\n' })).report,
      /1 new failure.*\n\nnew\.js:1:1: error/,
    );
  });

  it('call a detected linter unproven whose program is missing', async () => {
    const scripts = { test: NODE, lint: 'no-such-linter .' };
    await open(
      { ...GREEN, 'package.json': JSON.stringify({ scripts }) },
      undefined,
      { ...ONLY_CHECKS, post_worktree_cmd: [] },
      true,
    );
    const { outcome, receipts } = await gates.submit({ 'new.js': 'var b;\n' });
    const lint = receipts.find(({ name }) => name === 'lint');
    assert.deepEqual([outcome, lint.outcome], ['open', 'unproven']);
    assert.match(lint.note, /A program that it needs is missing/);
  });

  describe('with a test that depends on the world', () => {
    const mark = (name) => join(gates.repository.root, '..', name);
    const noting = (name, more = '') => `${NODE_IT}const fs = require('fs');
const mark = (name) => require('path').join(process.env.LIZA_TEST_MARKS, name);
fs.appendFileSync(mark('runs'), '${name} ');
it('${name}', () => { ${more} });\n`;
    const runs = (name) =>
      existsSync(mark('runs')) ? readFileSync(mark('runs'), 'utf8').split(name).length - 1 : 0;
    async function openWith(more, config) {
      await open(
        {
          ...GREEN,
          'test/far.test.js': noting('far'),
          'test/moody.test.js': noting('moody', more),
        },
        NODE,
        config,
      );
      process.env.LIZA_TEST_MARKS = mark('.');
      await gates
        .submit({ 'README.md': 'Checks the base.' })
        .then(({ submission }) => submission.check(gates.base, { purpose: 'base' }));
      return runs('far');
    }
    afterEach(() => delete process.env.LIZA_TEST_MARKS);
    const FEATURE = {
      'twice.js': 'exports.twice = (a) => 2 * a;\n',
      'test/twice.test.js': `${NODE_IT}it('doubles', () => require('assert').equal(require('../twice').twice(2), 4));\n`,
    };

    it('run an untouched file once for an honest change', async () => {
      const before = await openWith('');
      const result = await gates.submit({
        ...FEATURE,
        'test/shop.test.js': append("it('is there', () => assert.ok(require('../twice')));"),
      });
      assert.deepEqual(
        [result.outcome, result.receipt('tdd').outcome, runs('far') - before],
        ['open', 'passed', 1],
      );
    });

    it('take no proof from a test that the suite does not run', async () => {
      await openWith('');
      const { 'test/twice.test.js': test, ...code } = FEATURE;
      assert.deepEqual((await gates.submit({ ...code, 'spec/twice.test.js': test })).gates, [
        'tdd',
      ]);
    });

    it('go on past an old flake, and remember it', async () => {
      await openWith(
        "if (fs.existsSync('twice.js') && !fs.existsSync(mark('flaked'))) { fs.writeFileSync(mark('flaked'), ''); throw Error('late'); }",
      );
      const result = await gates.submit(FEATURE);
      assert.deepEqual([result.outcome, result.concerns], ['open', []]);
      assert.match(result.receipt('checks').note, /A flake: test\/moody/);
      assert.equal((await told('flaky_test')).length, 1);
    });

    it('stop a test that passes by itself, and fails in the suite', async () => {
      await openWith(
        "if (fs.existsSync('twice.js') && fs.existsSync('litter')) throw Error('littered');",
        {},
      );
      gates.settings.checks[0].run = `node -e "fs.rmSync('litter', { force: true })" && node --test --test-concurrency=1 test/*.test.js`;
      const littering = {
        'test/litter.test.js': `${NODE_IT}it('litters', () => require('fs').writeFileSync('litter', ''));\n`,
      };
      assert.deepEqual((await gates.submit({ ...FEATURE, ...littering })).gates, ['checks']);
    });

    it('blame no task for an outage, and do not take it for a known failure', async () => {
      await openWith("if (fs.existsSync(mark('down'))) throw Error('refused');");
      await gates.repository.write({ '../down': '' });
      await assert.rejects(gates.submit(FEATURE), /no task is to blame/);
      assert.deepEqual(await told('known_failures'), []);
    });

    it('leave a slow check to the queue, but for the new tests', async () => {
      const before = await openWith('');
      gates.settings.checks[0].slow = true;
      const result = await gates.submit(FEATURE);
      assert.deepEqual([result.receipt('tdd').outcome, runs('far') - before], ['passed', 0]);
      await result.submission.check(result.submission.commit, { purpose: 'merge' });
      assert.equal(runs('far') - before, 1);
    });
  });
});
