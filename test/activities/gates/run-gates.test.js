import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stopFileOf } from '#dist/adapters/store/step-folder.js';
import { createGates, declare } from '#support/gates.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

const STUB = "throw new Error('TODO');\n";
const QUIET = { tdd: 'off', tampering: 'off' };

describe('the gates together', () => {
  let home, gates;
  before(async () => (home = await enterThrowawayHome()));
  after(() => home.remove());
  afterEach(() => gates.remove());

  const start = async (config) => (gates = await createGates({ files: { 'a.txt': 'A' }, config }));
  const checking = (run) => start({ checks: [{ name: 'test', run }], gates: QUIET });

  it('open only for a declaration of the right kind that covers the file', async () => {
    await start();
    const submission = await gates.change({ 'src/a.js': STUB });
    const wrong = [declare('src/b.js'), { ...declare('src/a.js'), kind: 'extension' }];
    const held = await gates.judge(submission, wrong);
    assert.deepEqual(
      [held.outcome, held.mustRewrite, held.receipt('shortcuts').outcome],
      ['shut', false, 'failed'],
    );
    const { items, itemCount, concerns, receipt } = await gates.judge(submission, [declare('src')]);
    assert.deepEqual([itemCount, concerns, receipt('shortcuts').outcome], [1, [], 'unproven']);
    assert.deepEqual(items, [
      {
        number: 1,
        gate: 'shortcuts',
        subject: 'src/a.js',
        detail: 'Line 1 is a stub.',
        reason: 'The task asks.',
      },
    ]);
  });

  it('leave a protected path to a person, in any letter case or Unicode form', async () => {
    await start({ protected_paths: ['deploy/**', 'caf\u00e9'] });
    const { outcome, itemCount, concerns } = await gates.submit({
      'Deploy/.key': 'A',
      'cafe\u0301': 'B',
      'free.txt': 'C',
    });
    assert.deepEqual([outcome, itemCount], ['open', 0]);
    assert.deepEqual(concerns, [
      { kind: 'protected', detail: 'It changes protected paths: Deploy/.key, cafe\u0301.' },
    ]);
  });

  it('let no declaration excuse junk in history, and run no check on it', async () => {
    const checks = [{ name: 'test', run: `touch ${home.path('ran')}` }];
    await start({ checks, gates: { max_file_mb: 1 / 1024 } });
    const [limit, over] = [1024, 1025].map((bytes) => 'x'.repeat(bytes));
    await gates.change({ 'big one': over, limit, 'lib/node_modules/a': 'A' });
    const commit = await gates.repository.commit({
      'big one': null,
      'lib/node_modules/a': null,
      'a.txt': '<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n',
    });
    const result = await gates.judge(await gates.submissionOf(gates.base, commit), [declare('.')]);
    assert.deepEqual(
      [result.gates, result.mustRewrite, existsSync(home.path('ran'))],
      [['junk'], true, false],
    );
    assert.deepEqual(result.report.match(/^junk, [^:]+/gm), [
      'junk, big one',
      'junk, commits',
      'junk, files',
    ]);
    assert.match(result.report, /in your commits: lib\/node_modules\.\nLiza has undone/);
  });

  it('end at a check that stays red, with what it printed', async () => {
    await checking('[ ! -e broken ] || { echo Broken; exit 1; }');
    const red = await gates.submit({ broken: '' });
    assert.deepEqual([red.gates, red.receipts.at(-1).outcome], [['checks'], 'failed']);
    assert.match(red.report, /^Check "test"[^]*Broken/);
  });

  it('leave to a person, and not to the doer, a check that fails and then passes', async () => {
    const mark = home.path('failed-once');
    await checking(`[ ! -e racy ] || [ -e ${mark} ] || { touch ${mark}; echo Raced; exit 1; }`);
    const { outcome, concerns } = await gates.submit({ racy: '' });
    assert.deepEqual([outcome, concerns.map(({ kind }) => kind)], ['open', ['flaky']]);
  });

  it('blame no task for a check that has begun to fail on the base too', async () => {
    await checking(`[ ! -e ${home.path('outage')} ]`);
    const submission = await gates.change({ 'a.txt': 'B' });
    await submission.check(gates.base, { purpose: 'base' });
    await writeFile(home.path('outage'), '');
    await assert.rejects(gates.judge(submission), /now fails there too/);
  });

  it('neither open nor shut when their step is stopped', async () => {
    await checking('true');
    const submission = await gates.change({ 'a.txt': 'B' });
    await mkdir(submission.site.folder, { recursive: true });
    await writeFile(stopFileOf(submission.site.folder), '');
    assert.equal((await gates.judge(submission)).outcome, 'stopped');
  });

  it("ask the repository's pre-push hook about a pull request, and about no other task", async () => {
    await start({ gates: QUIET });
    const hook = join(gates.project.gitDir, 'hooks/pre-push');
    await writeFile(hook, '#!/bin/sh\necho "husky=$HUSKY $1 $(cat)"; exit 1\n');
    await chmod(hook, 0o755);
    assert.equal((await gates.submit({ 'a.txt': 'B' })).outcome, 'open');
    const task = { delivery: { branch: 'b' }, pull: { commit: 'pushed' } };
    const { report, submission, receipt } = await gates.submit({ 'a.txt': 'B' }, { task });
    assert.equal(receipt('pre-push').outcome, 'failed');
    // Other jobs have husky turned off, and its hook would then pass without a look.
    assert.match(report, /husky=1 /);
    assert.match(report, RegExp(`origin refs/heads/b ${submission.commit} refs/heads/b pushed`));
  });
});
