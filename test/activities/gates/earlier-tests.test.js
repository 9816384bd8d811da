import assert from 'node:assert/strict';
import { createGates, declare } from '#support/gates.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

const FILES = { 'answer.conf': 'old\n', 'tests/answer.sh': 'grep old answer.conf\n' };
const RUN = 'for one in tests/*; do sh $one || exit 1; done';
const CHANGE = { 'answer.conf': 'new\n', 'tests/answer.sh': 'grep new answer.conf\n' };

describe('the earlier-tests gate', () => {
  let home, gates;
  before(async () => (home = await enterThrowawayHome()));
  after(() => home.remove());
  afterEach(() => gates.remove());

  async function start({ files = FILES, run = RUN, tampering } = {}) {
    const config = { checks: [{ name: 'test', run }], gates: { tdd: 'off', tampering } };
    gates = await createGates({ files, config });
  }

  it('shows the reviewer that the old tests fail, under the declaration of the edited file', async () => {
    await start();
    const { items } = await gates.submit(CHANGE, { declared: [declare('tests/answer.sh')] });
    assert.deepEqual(
      items.map(({ subject }) => subject),
      ['tests/answer.sh', 'earlier-tests'],
    );
  });

  it('is off when tampering is', async () => {
    await start({ tampering: 'off' });
    const { outcome, receipt } = await gates.submit(CHANGE);
    assert.deepEqual(
      [outcome, receipt('tampering'), receipt('earlier-tests')],
      ['open', undefined, undefined],
    );
  });

  it('blames no change for tests that fail on the base too', async () => {
    await start({ files: { ...FILES, 'answer.conf': 'new\n' } });
    const change = { 'tests/answer.sh': CHANGE['tests/answer.sh'] };
    const { receipt } = await gates.submit(change, { declared: [declare('tests')] });
    assert.equal(receipt('earlier-tests').note, "The base's tests fail on the base too.");
  });

  it('does not ask the old tests to cover new code', async () => {
    const message = 'ERROR: Coverage for lines (80%) does not meet global threshold (100%)';
    await start({
      run: `[ ! -e more.conf ] || [ -e tests/more.sh ] || { echo '${message}'; exit 1; }`,
    });
    const result = await gates.submit({
      'more.conf': 'more\n',
      'tests/more.sh': 'test -s more.conf\n',
    });
    assert.deepEqual(
      [result.outcome, result.receipt('earlier-tests').outcome],
      ['open', 'unproven'],
    );
  });

  it('holds a drop in the number of tests until it is declared', async () => {
    await start({ files: { ...FILES, count: '3\n' }, run: 'echo "  $(cat count) passing"' });
    assert.equal((await gates.submit({ count: '4\n' })).outcome, 'open');
    assert.match((await gates.submit({ count: '2\n' })).report, /2 passing, against 3/);
    const declared = [declare('test-count')];
    assert.equal((await gates.submit({ count: '2\n' }, { declared })).outcome, 'open');
  });
});
