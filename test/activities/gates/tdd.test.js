import assert from 'node:assert/strict';
import { createGates, WAIVER } from '#support/gates.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

// A language that Liza does not know: each file in cases/ is a script that must succeed.
const CHECK = {
  name: 'test',
  run: 'for one in cases/*; do [ ! -e $one ] || sh $one || exit 1; done',
};
const FILES = { 'answer.conf': 'old\n', 'cases/exists.sh': 'test -e answer.conf\n' };
const CODE = { 'answer.conf': 'new\n' };
const TEST = { 'cases/new.sh': 'grep new answer.conf\n' };

describe('the red-then-green gate', () => {
  let home, gates;
  before(async () => (home = await enterThrowawayHome()));
  after(() => home.remove());
  afterEach(() => gates.remove());

  async function start({ files = FILES, switches, ...config } = {}) {
    const all = { checks: [CHECK], gates: { test_files: ['cases/**'], ...switches }, ...config };
    gates = await createGates({ files, config: all });
  }
  const outcomeOf = async (...change) => (await gates.submit(...change)).receipt('tdd')?.outcome;

  it('keeps the red run as evidence, in a layout that only test_files names', async () => {
    await start();
    const { outcome, run, exitCode, commit } = (await gates.submit({ ...CODE, ...TEST })).receipt(
      'tdd',
    );
    assert.deepEqual([outcome, run, exitCode], ['passed', CHECK.run, 1]);
    assert.equal(await gates.repository.read(commit, 'answer.conf'), 'old\n');
    assert.equal(await gates.repository.read(commit, 'cases/new.sh'), TEST['cases/new.sh']);
  });

  it('does not wait the whole timeout for a test that hangs on the old code', async () => {
    await start();
    const hangs = { 'cases/new.sh': 'until grep new answer.conf; do sleep 1; done\n' };
    const { outcome, exitCode } = (await gates.submit({ ...CODE, ...hangs })).receipt('tdd');
    assert.deepEqual([outcome, exitCode], ['passed', undefined]);
  }).timeout(120_000);

  it('tells the doer how to ask for a waiver, and puts the request to the reviewer', async () => {
    await start();
    assert.match(
      (await gates.submit(CODE)).report,
      /no test does[^]*liza declare task tdd --reason/,
    );
    const { items } = await gates.submit(CODE, { declared: [WAIVER] });
    assert.deepEqual(
      items.map(({ gate, reason }) => [gate, reason]),
      [['tdd', WAIVER.reason]],
    );
  });

  it('exempts changes to docs alone, and to tests alone', async () => {
    await start();
    assert.equal(await outcomeOf({ 'docs/guide.md': '# Guide\n' }), 'exempt');
    assert.equal(await outcomeOf({ 'cases/more.sh': 'test -s answer.conf\n' }), 'exempt');
  });

  it('asks no test of a new version number, but does of a version that the code demands', async () => {
    const source = (own, least) => `__version__ = "${own}"\nMIN_VERSION = "${least}"\n`;
    await start({ files: { ...FILES, 'a.py': source('1.0.0', '3.8') } });
    assert.equal(await outcomeOf({ 'a.py': source('1.1.0', '3.8') }), 'exempt');
    assert.equal(await outcomeOf({ 'a.py': source('1.0.0', '3.9') }), 'failed');
  });

  it('judges other types of task only where their pair requires it', async () => {
    await start({ switches: { pairs: { strict: { tdd: 'required' }, lax: { tdd: 'off' } } } });
    assert.equal(await outcomeOf(CODE, { task: { type: 'planning' } }), undefined);
    assert.equal(await outcomeOf(CODE, { task: { pair: { name: 'lax' } } }), undefined);
    const task = { type: 'planning', pair: { name: 'strict' } };
    assert.equal(await outcomeOf(CODE, { task }), 'failed');
  });

  it('asks a project with no tests for one only when required', async () => {
    const switches = { pairs: { strict: { tdd: 'required' } } };
    await start({ files: { 'answer.conf': 'old\n' }, switches });
    assert.equal(await outcomeOf(CODE), 'unproven');
    assert.equal(await outcomeOf(CODE, { task: { pair: { name: 'strict' } } }), 'failed');
  });

  it('can prove nothing without checks', async () => {
    await start({ checks: [] });
    assert.equal(await outcomeOf({ ...CODE, ...TEST }), 'unproven');
  });

  it('takes the mending of a red base as proof', async () => {
    await start({ files: { ...FILES, ...TEST } });
    assert.equal(await outcomeOf(CODE), 'passed');
  });

  it('does not take a missing dependency for a failing test', async () => {
    await start();
    const change = {
      'requirements.txt': 'extra\n',
      'cases/new.sh': 'grep extra requirements.txt\n',
    };
    assert.equal(await outcomeOf({ ...CODE, ...change }), 'failed');
    assert.equal(await outcomeOf(change), 'passed');
  });

  it('asks no test of lists of dependencies, wherever they lie', async () => {
    await start();
    const lists = ['requirements/dev.txt', 'requirements/dev.in', 'constraints.txt', 'mix.exs'];
    const change = Object.fromEntries(lists.map((path) => [path, 'extra==2\n']));
    assert.equal(await outcomeOf(change), 'unproven');
  });

  it('does not take a failed set-up for a failing test', async () => {
    await start({
      post_worktree_cmd: 'touch built; [ ! -e cases/new.sh ] || grep new answer.conf',
    });
    assert.match((await gates.submit({ ...CODE, ...TEST })).report, /could not be run.*Set-up/);
  });

  it("says that it could not prove a new Rust module's tests", async () => {
    await start();
    const module = 'pub fn one() -> u8 { 1 }\n#[test]\nfn is_one() { assert_eq!(one(), 1); }\n';
    const { outcome, note } = (await gates.submit({ 'src/one.rs': module })).receipt('tdd');
    assert.equal(outcome, 'unproven');
    assert.match(note, /^Could not prove that the tests in src\/one\.rs fail/);
  });
});
