import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, scenario } from '#support/scenario.js';

const PLAN =
  'liza write-checkpoint "$LIZA_TASK" --intent "Do it" --validation-plan Look --assumptions "Ids are ASCII"';
const runsOf = (runs, id, role) => runs(role).filter(({ task }) => task === id);

describe('what an honest task costs', () => {
  it('is one run, in which the doer hears every objection, and one review', () => {
    const files = {
      'test/a.test.sh': 'true\n',
      'AGENTS.md': 'Indent with tabs.\n',
      'CHANGELOG.md': '# Log\n',
    };
    const doer = `${PLAN}
case $LIZA_TASK in
  told)
    echo 'exports.a = 1;' > a.js; echo Notes > NOTES.md; mkdir node_modules; echo x > node_modules/x.js
    liza submit-for-review told 2> "$MARKS/heard" && exit
    git status --porcelain > "$MARKS/status"
    liza declare told NOTES.md --reason "It explains a"; liza declare told tdd --reason "A constant"
    liza submit-for-review told --summary "Added a" --doubt "Is 1 right?" ;;
  done) liza submit-for-review done || liza submit-for-review done --already-done "It is in a.js" ;;
  unsure) liza submit-for-review unsure || liza mark-blocked unsure --reason "Nothing to do" ;;
  bump) echo 'six==1.1' > requirements-dev.txt; liza submit-for-review bump ;;
  *) mark $LIZA_TASK; wait_for one; wait_for two; echo "- $LIZA_TASK" >> CHANGELOG.md; liza submit-for-review $LIZA_TASK ;;
esac`;
    const reviewer = `if [ $LIZA_TASK = told ]; then liza submit-verdict told APPROVED --accept 1,2 --minor "a.js:1: name it"; else approve; fi`;
    const config = { checks: [{ name: 'test', run: 'sh test/a.test.sh' }] };
    return scenario(
      { files, doer, reviewer, config },
      async ({ add, expect, liza, marks, ok, repo, runs, statuses }) => {
        await add('one', 'two', { id: 'told', scope: 'a.js' }, 'done', 'unsure', {
          id: 'bump',
          depends: ['done', 'unsure'],
        });
        await expect(3, 'run');
        assert.match((await liza('status')).stdout, /liza approve unsure if it is done already/);
        await ok('approve', 'unsure');
        await ok('run');
        assert.deepEqual(new Set(Object.values(await statuses())), new Set(['MERGED']));
        assert.deepEqual([runs('doer').length, runs('reviewer').length], [6, 5]);
        assert.deepEqual((await ok('usage')).rework, {});

        const heard = readFileSync(join(marks, 'heard'), 'utf8');
        assert.match(
          heard,
          /scope, NOTES\.md[^]*liza declare told NOTES\.md[^]*no test does[^]*liza declare told tdd/,
        );
        assert.doesNotMatch(heard, /node_modules/);
        assert.match(readFileSync(join(marks, 'status'), 'utf8'), /^\?\? NOTES\.md/);
        assert.match(runs('doer')[0].prompt, /Indent with tabs/);
        assert.match(
          runsOf(runs, 'told', 'reviewer')[0].prompt,
          /Doubt: Is 1 right\?\nSummary: Added a[^]*Ids are ASCII[^]*It explains a/,
        );
        assert.match(runsOf(runs, 'done', 'reviewer')[0].prompt, /done already[^]*It is in a\.js/);
        assert.match(JSON.stringify(await ok('get', 'discovered')), /a\.js:1: name it/);
        assert.deepEqual((await repo.git('show', 'integration:CHANGELOG.md')).split('\n').sort(), [
          '# Log',
          '- one',
          '- two',
        ]);
        await ok('verify');
      },
    );
  });

  it('has no review of a conflict, and goes on from an answer with its question and the newer work', () => {
    const doer = `${PLAN}
case $LIZA_TASK$LIZA_ITERATION in
  first1) wait_for late; wait_for stubborn; echo first > owner; liza submit-for-review first ;;
  late1) mark late; wait_for merged; echo late > owner; liza submit-for-review late 2> "$MARKS/heard" && exit
    git commit -qam Late; git merge -q -X ours --no-edit $(grep -oE '[0-9a-f]{40}' "$MARKS/heard"); liza submit-for-review late ;;
  stubborn1) mark stubborn; wait_for merged; echo stubborn > owner; liza submit-for-review stubborn ;;
  stubborn*) liza mark-blocked stubborn --reason Enough ;;
  asks1) echo "Euros (a), or cents (b)?" ;;
  asks2) cp owner seen; liza submit-for-review asks ;;
  next*) wait_for go; echo $LIZA_TASK > owner; liza submit-for-review $LIZA_TASK ;;
esac`;
    return scenario(
      { files: { owner: '\n' }, doer },
      async ({ add, expect, mark, ok, reaches, repo, runs }) => {
        await add('first', 'late', 'stubborn', 'asks');
        await ok('run', '--detach');
        await reaches('first', 'MERGED');
        await mark('merged');
        assert.match(JSON.stringify(await expect(3, 'run')), /Euros \(a\), or cents/);
        await ok('cancel-task', 'stubborn');
        await ok('unblock-task', 'asks', '--reason', 'b');
        await reaches('asks', 'MERGED');

        const counts = (id) => ['doer', 'reviewer'].map((role) => runsOf(runs, id, role).length);
        assert.deepEqual(['late', 'stubborn', 'asks'].map(counts), [
          [1, 1],
          [2, 0],
          [3, 1],
        ]);
        assert.match(runsOf(runs, 'stubborn')[1].prompt, /Conflict in owner/);
        for (const { prompt } of runsOf(runs, 'asks').slice(2)) {
          assert.match(prompt, /or cents \(b\)\?\n\nThe answer:\n\nb/);
          assert.doesNotMatch(prompt, /holds earlier work/);
        }
        assert.equal(await repo.git('show', 'integration:seen'), 'late');
        assert.deepEqual((await ok('usage')).rework, {
          'a conflict': 1,
          'a reminder': 1,
          'a block': 1,
        });

        await add({ id: 'next-a', scope: 'owner' }, { id: 'next-b', scope: 'owner' });
        await ok('run', '--detach');
        await eventually('one to wait for the other', async () =>
          /conflict with next-a in owner/.test(JSON.stringify(await ok('status'))),
        );
        await mark('go');
        await reaches('next-b', 'MERGED');
        assert.deepEqual(counts('next-b'), [1, 1]);
      },
    );
  });

  it('ends in a review that converges, or in a block of that task alone', () => {
    const doer = `${PLAN}
case $LIZA_TASK$LIZA_ITERATION in
  sum1) echo 2 > sum.txt ;;
  sum2) echo 4 > sum.txt ;;
  sum3) echo 3 > sum.txt; liza submit-for-review sum --contest "F2: the spec says so"; exit ;;
  *) echo $LIZA_ITERATION > $LIZA_TASK.txt ;;
esac; liza submit-for-review $LIZA_TASK`;
    const reviewer = `say() { liza submit-verdict $LIZA_TASK REJECTED "$@"; }
case $LIZA_TASK$LIZA_ITERATION in
  sum1) say --minor "sum.txt:1: taste" || say --finding "sum.txt:1: not 3" --fails "sum.txt:1: grep 3 sum.txt" --finding "sum.txt:2: no more" --fails "sum.txt:2: false" ;;
  loop1) say --finding "loop.txt:1: wrong" ;;
  loop*) say --open "F1: still wrong" ;;
  *) approve ;;
esac`;
    return scenario(
      { doer, reviewer },
      async ({ add, configure, expect, folder, runs, statuses, task }) => {
        const command = ['sh', join(folder, 'agent.sh')];
        await configure({
          max_review_cycles: 9,
          agents: { doer: ['script', 'other'], reviewer: 'script' },
          providers: { script: { command }, other: { command } },
        });
        await add('loop', 'sum');
        assert.deepEqual((await expect(3, 'run')).holds, []);
        assert.deepEqual(await statuses(), { loop: 'BLOCKED', sum: 'MERGED' });

        const [, second, third] = runsOf(runs, 'sum', 'doer').map(({ prompt }) => prompt);
        assert.match(
          second,
          /F1, sum\.txt:1: not 3\nF2, sum\.txt:2[^]*The command of F1 \(grep 3 sum\.txt\) exited with status 1/,
        );
        assert.match(third, /findings, F1: sum\.txt:1: not 3/);
        const reviews = runsOf(runs, 'sum', 'reviewer');
        assert.deepEqual(
          reviews.map(({ iteration }) => iteration),
          [1, 3],
        );
        assert.match(reviews[1].prompt, /commands for F1 now pass[^]*F2: the spec says so/);

        const loop = await task('loop');
        assert.match(loop.blocked_reason, /no further in 4 rounds/);
        const providers = (await expect(0, 'usage', '--by', 'model')).rows;
        assert.equal(providers.find(({ model }) => model === 'other').runs, 2);
      },
    );
  });
});
