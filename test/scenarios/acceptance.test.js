import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scenarioWithRealClis, SUBMIT, verdict } from '#support/agents/real-agents.js';
import { scenario } from '#support/scenario.js';

const files = {
  'package.json': '{"name":"sums","scripts":{"test":"node --test"}}\n',
  'test/old.test.js': "require('node:test')('old', () => {});\n",
};
const config = {
  post_worktree_cmd: [],
  agents: { doer: 'script', reviewer: 'script', tester: 'script' },
};
const TASK = {
  id: 'size',
  desc: 'Add size(n), the distance of n from zero',
  done: 'Add size(n), the distance of n from zero',
};

const testOf = (name, ...claims) =>
  `require('node:test')('${name}', () => { ${claims.map(([n, size]) => `require('assert').equal(require('../size').size(${n}), ${size});`).join(' ')} });`;
const write = (path, text) => `cat > ${path} <<'END'\n${text}\nEND\n`;
const doing = (body) =>
  write('size.js', `exports.size = (n) => ${body}; // DOERS_BODY`) +
  write('test/size.test.js', testOf('DOERS_TEST', [3, 3]));
// The marker is spelled in two parts, so that this script, which every run can read, does not hold it.
const testing = (expected, flags = '') =>
  `${write('test/size.test.js', `${testOf('negatives', [-4, expected])}\n${testOf('zero', [0, 0])}`)}
  echo "// HIDDEN""_SOURCE" >> test/size.test.js; liza submit-tests "$LIZA_TASK" ${flags}`;
const search = (text) => `{
  grep -rls "${text}" "$(dirname "$MARKS")" /tmp --exclude=agent.sh --exclude-dir=marks
  git cat-file --batch-all-objects --batch | grep -a "${text}"
  liza recall --search "${text}" | grep '^run'
} > "$MARKS/$LIZA_ROLE_TYPE-found"`;
const found = ({ marks }, role) => readFileSync(join(marks, `${role}-found`), 'utf8');
const order = (world) => world.runs().map(({ type }) => type);

describe('acceptance tests, written blind', () => {
  it('keeps each side from the other, sends back what fails, and lands the tests that found it', () =>
    scenario(
      {
        files,
        config,
        doer: `if first_time coded; then\n${doing('n')}else\n${search('HIDDEN""_SOURCE')}\n${doing('Math.abs(n)')}fi; submit`,
        tester: `${search('DOERS""_')}; git log --all --oneline | wc -l > "$MARKS/commits"
          ${testing(4, '--criterion "A negative gives its opposite" --shows "1: negatives"')}`,
        reviewer:
          'liza submit-verdict "$LIZA_TASK" APPROVED --met "1: I ran it" --met "2: I read it"',
      },
      async (world) => {
        await world.add(TASK);
        await world.ok('run');

        assert.deepEqual(order(world), ['doer', 'tester', 'doer', 'reviewer']);
        const [, tester, rework, review] = world.runs();
        assert.equal(found(world, 'tester'), '');
        assert.equal(readFileSync(join(world.marks, 'commits'), 'utf8').trim(), '1');
        assert.match(tester.prompt, /size\.js\n {2}exports\.size = \(n\) =>\n/);
        assert.doesNotMatch(tester.prompt, /DOERS_/);
        assert.equal(found(world, 'doer'), '');
        assert.match(rework.prompt, /T1, negatives\n[^]*-4 == 4/);
        assert.doesNotMatch(rework.prompt, /HIDDEN|'zero'|T2/);
        assert.match(
          review.prompt,
          /1\. A negative gives its opposite \(acceptance test: negatives\)/,
        );

        assert.match(
          await world.repo.git('show', 'integration:test/acceptance_size.test.js'),
          /HIDDEN_SOURCE/,
        );
        assert.match(await world.repo.git('show', 'integration:test/size.test.js'), /DOERS_TEST/);
        const { criteria, gates } = await world.ok('explain', 'size');
        assert.deepEqual(criteria[0], {
          text: 'A negative gives its opposite',
          test: 'negatives',
          evidence: 'I ran it',
        });
        assert.equal(gates.find(({ gate }) => gate === 'strength').strength.killed, 1);
        assert.deepEqual((await world.ok('verify')).faults, []);
      },
    ));

  it('lets the reviewer overturn a wrong test, which then stays out', () =>
    scenario(
      {
        files,
        config,
        doer: `${doing('Math.abs(n)')} if first_time coded; then submit; else
          liza submit-for-review "$LIZA_TASK" --contest "T2: no such test" || mark refused
          liza submit-for-review "$LIZA_TASK" --contest "T1: a distance is never negative"; fi`,
        tester: testing(-4),
        reviewer: 'approve || liza submit-verdict "$LIZA_TASK" APPROVED --accept 1',
      },
      async (world) => {
        await world.add(TASK);
        await world.ok('run');

        assert.deepEqual(order(world), ['doer', 'tester', 'doer', 'reviewer']);
        assert.ok(world.isMarked('refused'));
        assert.match(
          world.runs('reviewer')[0].prompt,
          /1\. acceptance, T1: negatives[^]*never negative[^]*HIDDEN_SOURCE/,
        );
        assert.deepEqual((await world.task('size')).approvals[0].accepted, [1]);
        assert.doesNotMatch(
          await world.repo.git('ls-tree', '-r', '--name-only', 'integration'),
          /acceptance/,
        );
      },
    ));

  it('holds no task up for a tester that crashes, or whose tests show nothing, and pays none for prose', () =>
    scenario(
      {
        files,
        config: { ...config, max_agents: 1 },
        doer: `if [ $LIZA_TASK = prose ]; then echo Hello > README.md; else
          echo "exports.$LIZA_TASK = 1;" > $LIZA_TASK.js
          echo "require('assert').equal(require('../$LIZA_TASK').$LIZA_TASK, 1);" > test/$LIZA_TASK.test.js; fi; submit`,
        tester: `[ $LIZA_TASK = crash ] && exit 3
          echo "// more" >> test/old.test.js; liza submit-tests $LIZA_TASK || mark refused
          git checkout test; cp test/old.test.js test/new.test.js; liza submit-tests $LIZA_TASK`,
      },
      async (world) => {
        await world.add('crash', 'idle', 'prose');
        await world.ok('run');

        assert.deepEqual(
          world.runs('tester').map(({ task }) => task),
          ['crash', 'crash', 'idle'],
        );
        assert.ok(world.isMarked('refused'));
        const noteOf = async (id) =>
          (await world.task(id)).receipts.find(({ gate }) => gate === 'acceptance');
        assert.match((await noteOf('crash')).note, /The tester failed\. It exited with status 3/);
        assert.match((await noteOf('idle')).note, /pass on the code as it was/);
        assert.equal((await noteOf('idle')).outcome, 'unproven');
      },
    ));

  it('repeats no paid run when the worker is killed during the tester, and during each run of its tests', () =>
    scenario(
      {
        files,
        config,
        doer: `if first_time coded; then\n${doing('n')}else\n${doing('Math.abs(n)')}fi; submit`,
        tester: `mark stage-0; wait_for go-0; cat >> test/size.test.js <<END
          const { existsSync, writeFileSync } = require('fs');
          const stage = [1, 2, 3, 4].find((n) => !existsSync('$MARKS/go-' + n));
          if (stage) writeFileSync('$MARKS/stage-' + stage, '1');
          while (stage && !existsSync('$MARKS/go-' + stage)) require('child_process').execSync('sleep 0.05');
          ${testOf('negatives', [-4, 4])}\nEND\nliza submit-tests "$LIZA_TASK"`,
      },
      async (world) => {
        await world.add(TASK);
        await world.ok('run', '--detach');
        // The tester, then its tests on the base, on each submission, and among the project's checks.
        for (const stage of [0, 1, 2, 3, 4]) {
          await world.marked(`stage-${stage}`);
          process.kill((await world.ok('status')).worker.pid, 'SIGKILL');
          await world.mark(`go-${stage}`);
        }
        await world.reaches('size', 'MERGED');
        assert.deepEqual(order(world), ['doer', 'tester', 'doer', 'reviewer']);
        assert.equal(await world.merges('size'), 1);
      },
    ));
});

describe('a tester beside the doer', () => {
  const desc = 'Add `size(n)` to `size.js`, the distance of n from zero';
  const KNOWN = { id: 'size', desc, done: desc };
  const notYet = (script) => script.replace('liza submit-tests', ': ');

  it('is blind both ways while both are alive, and a kill of the worker repeats neither', () =>
    scenario(
      {
        files,
        // The most that a config can lay open: the folder of all checkouts.
        config: { ...config, sandbox: { allow: { read: ['..'] } } },
        doer: `if first_time coded; then\n${doing('n')} git add -A; git commit -qm Work; mark did; wait_for wrote
          ${search('HIDDEN""_SOURCE')}; ls "$(git rev-parse --git-dir)/../../.." > "$MARKS/checkouts"
          mark doer-looked; wait_for go; else\n${doing('Math.abs(n)')}fi; submit`,
        tester: `${notYet(testing(4))}; git add -A; mark wrote; wait_for did; ${search('DOERS""_')}
          git reset -q; mark tester-looked; wait_for go-on; liza submit-tests "$LIZA_TASK"`,
      },
      async (world) => {
        await world.add(KNOWN);
        await world.ok('run', '--detach');
        await Promise.all(['doer-looked', 'tester-looked'].map(world.marked));
        assert.deepEqual([found(world, 'doer'), found(world, 'tester')], ['', '']);
        assert.equal(readFileSync(join(world.marks, 'checkouts'), 'utf8'), 'size\n');
        const { stdout } = await world.liza('status');
        assert.match(stdout, /the doer is at work, and the tester is at work/);

        const kill = async () => process.kill((await world.ok('status')).worker.pid, 'SIGKILL');
        await kill();
        await world.mark('go');
        // The submission is checked while the tester is still at work.
        await world.reaches('size', 'REVIEWING_CODE');
        await kill();
        await world.mark('go-on');
        const { runs } = await world.reaches('size', 'MERGED');
        assert.deepEqual(order(world).sort(), ['doer', 'doer', 'reviewer', 'tester']);
        assert.equal(runs.length, 4);
        assert.match(
          await world.repo.git('show', 'integration:test/acceptance_size.test.js'),
          /HIDDEN_SOURCE/,
        );
        assert.deepEqual((await world.ok('verify')).faults, []);
      },
    ));

  for (const [what, guess] of [
    ['function', testing(4).replaceAll('.size(', '.sizeOf(')],
    ['file [long]', testing(4).replace("require('node:test')", "require('../sizes'); $&")],
  ])
    it(`writes its tests anew, at no cost to the doer, if they guess the wrong ${what}`, () =>
      scenario(
        {
          files,
          config,
          doer: `${doing('Math.abs(n)')} submit`,
          tester: `if first_time guessed; then\n${guess}\nelse\n${testing(4)}\nfi`,
        },
        async (world) => {
          await world.add(KNOWN);
          await world.ok('run');
          assert.deepEqual(order(world).sort(), ['doer', 'reviewer', 'tester', 'tester']);
          const { receipts } = await world.task('size');
          assert.equal(receipts.find(({ gate }) => gate === 'acceptance').outcome, 'passed');
        },
      ));

  // Each role waits until its own prompt is on disk, and then until the other's is.
  const PROMPTS = {
    doer: 'Make the change ""with tests',
    tester: 'Write the acceptance ""tests that',
  };
  const listening = (own, other) => `until grep -rqs "${PROMPTS[own]}" "$HOME"; do sleep 0.1; done
    touch "$MARKS/${own}"; until [ -e "$MARKS/${other}" ]; do sleep 0.1; done
    grep -rls "${PROMPTS[other]}" "$HOME" > "$MARKS/${own}-found"\n`;

  for (const [reviewer, tag] of [
    ['claude', ''],
    ['codex', ' [long]'],
  ])
    it(`shares no conversation between claude and ${reviewer}, whose review resumes it${tag}`, () =>
      scenarioWithRealClis(
        {
          files,
          doer: `${listening('doer', 'tester')}${doing('Math.abs(n)')}${SUBMIT}`,
          tester: `${listening('tester', 'doer')}${testing(4)}`,
          reviewer: verdict('APPROVED --met "1: I ran it"'),
        },
        async (world, model) => {
          const own = {
            agents: { doer: 'claude', reviewer },
            sandbox: world.sandbox(),
            post_worktree_cmd: [],
          };
          await world.repo.write({ '.liza/config.yaml': JSON.stringify(own) });
          await world.ok('run', desc);
          assert.deepEqual([found(world, 'doer'), found(world, 'tester')], ['', '']);
          const turns = model.requests.filter(({ step }) => !step);
          assert.deepEqual(
            turns.map(({ prompts }) => prompts.length),
            [1, 1, 2],
          );
        },
      ));
});
