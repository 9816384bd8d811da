import assert from 'node:assert/strict';
import { asClaude, CLAUDE_WORDS } from '#support/agents/claude-lines.js';
import { crashScenario } from '#support/crashes.js';
import { eventually, WRITE_AND_SUBMIT } from '#support/scenario.js';

describe('a budget', () => {
  it('that covers 3 of 8 runs holds with no worker alive, and keeps the work for when it is raised', () => {
    const doer = `${CLAUDE_WORDS}
      if marked thrifty; then ${WRITE_AND_SUBMIT}; costs 0.25; exit; fi
      echo kept > $LIZA_TASK.kept; mark $LIZA_TASK; wait_for spend
      answer 60; answer 60; sleep 600`;
    return crashScenario(
      { doer, reviewer: `${CLAUDE_WORDS} approve; costs 0.25` },
      async (world) => {
        const { add, ok, expect, liza, mark, runs, repo } = world;
        const budget = { project_usd: 3, run_usd: 1 };
        await world.configure({ ...asClaude(world, 'script'), max_agents: 8, budget });
        await add(...'abcdefgh');
        assert.match((await liza('start')).stderr, /Budget: \$1\.00 per run, \$3\.00 per project/);
        await eventually('three runs', () => runs().length === 3);
        await eventually(
          'the rest to wait',
          async () =>
            (await ok('status')).tasks.filter(({ reason }) => /reserved the rest/.test(reason))
              .length === 5,
        );
        assert.equal((await ok('budget')).budgets[1].reserved, 3);

        await world.kill('supervisor', 'worker');
        await mark('spend');
        await eventually(
          'the runners to end them',
          async () => !(await world.parts('runner')).length,
        );
        const { holds, usage } = await expect(3, 'run');
        // Each passed its reservation by less than the one answer that crossed it.
        assert.deepEqual([runs().length, usage.cost_usd, holds[0].kind], [3, 3.6, 'budget']);
        const spenders = runs().map(({ task }) => task);
        assert.match(
          (await world.task(spenders[0])).blocked_reason,
          /\$1\.00 that budget\.run_usd allows/,
        );

        await mark('thrifty');
        await Promise.all(
          [...'abcdefgh'].filter((id) => !spenders.includes(id)).map((id) => ok('cancel-task', id)),
        );
        // It was run_usd that blocked them, and an edit of the config lifts that as the command does.
        assert.equal((await ok('budget', '--project-usd', '10')).blocked_tasks.length, 3);
        const raised = { project_usd: 10, run_usd: 1.1 };
        await world.configure({ ...asClaude(world, 'script'), max_agents: 8, budget: raised });
        await ok('run');
        assert.equal(await repo.read('integration', `${spenders[0]}.kept`), 'kept\n');
        const { rows, total, cost_per_merged_task_usd: each } = await ok('usage', '--by', 'role');
        assert.deepEqual(
          rows.map(({ role, cost_usd }) => [role, cost_usd]),
          [
            ['coder', 4.35],
            ['code-reviewer', 0.75],
          ],
        );
        assert.deepEqual([total.estimated_usd, each], [3.6, 1.7]);
        assert.match(
          (await liza('usage', '--by', 'sprint', '--format', 'csv')).stdout,
          /^sprint,runs,.*\n1,9,0,0,366,5\.1,0,/,
        );
      },
    );
  });
});

describe('a step that faults after its run', () => {
  it('still has the run charged', () => {
    const doer = `${CLAUDE_WORDS} costs 2; mkdir "$LIZA_MAILBOX/../../../executing-none.json"`;
    return crashScenario({ doer }, async (world) => {
      await world.configure({ ...asClaude(world, 'script'), sandbox: 'off' });
      await world.add('a');
      const { unfinished, usage } = await world.expect(3, 'run');
      assert.deepEqual([unfinished[0].status, usage.cost_usd], ['BLOCKED', 2]);
      assert.match((await world.liza('status')).stdout, /Budget: \$2\.00 of \$50\.00 \(project\)/);
    });
  });
});

describe("a provider's failure", () => {
  it('makes all its tasks wait for the reset that it names, at no iteration [long]', () => {
    const reset = Math.round(Date.now() / 1000) + 86_400;
    const words = `unavailable until ${new Date(reset * 1000).toISOString()}`;
    const doer = `${CLAUDE_WORDS}
      if [ $LIZA_TASK = a ] && first_time a; then wait_for b; limited ${reset}; fi
      mark b; wait_for parked; ${WRITE_AND_SUBMIT}; costs 0.1`;
    return crashScenario({ doer }, async (world) => {
      const { add, ok, mark, runs, task } = world;
      await world.configure({ ...asClaude(world, 'script'), max_coder_iterations: 1 });
      await add('a', 'b');
      await ok('start');
      const waiting = (count) =>
        eventually(`${count} to wait`, async () => {
          const { tasks } = await ok('status');
          return tasks.filter(({ reason }) => reason.includes(words)).length === count;
        });
      await waiting(1);
      await mark('parked');
      await waiting(2);
      assert.equal(runs().length, 2);

      for (const id of ['a', 'b']) await ok('recover-task', id);
      assert.deepEqual((await ok('run')).unfinished, []);
      assert.equal((await task('a')).iteration, 1);
    });
  });

  it('is one pause for a login, a fallback for a limit and a hand-off for an overflow', () => {
    const doer = `${CLAUDE_WORDS}
      echo "$LIZA_TASK $PROVIDER $LIZA_MODEL" >> "$MARKS/seats"
      marked logged-in || { mark $LIZA_TASK; wait_for a; wait_for b; fails authentication_failed "Not logged in"; }
      [ $PROVIDER = first ] && fails billing_error "Credit balance is too low"
      if [ $LIZA_TASK/$LIZA_ITERATION = a/1 ]; then
        echo '{"type":"assistant","message":{"content":[{"type":"text","text":"The KEY is under the mat."}]}}'
        fails invalid_request "Prompt is too long"
      fi
      liza recall --search "the key" > "$MARKS/recalled-$LIZA_TASK"
      ${WRITE_AND_SUBMIT}; costs 0.1`;
    const reviewer = `${CLAUDE_WORDS} liza recall --search "the key" >> "$MARKS/reviewed"; approve; costs 0.1`;
    return crashScenario({ doer, reviewer }, async (world) => {
      const { add, ok, expect, mark, lines, file, task } = world;
      await world.configure({
        ...asClaude(world, 'first', 'second'),
        agents: { doer: ['first', 'second/cheap'], reviewer: 'second' },
        routing: [{ role: 'coder', size: 'large', from_iteration: 2, use: 'second/strong' }],
        ...{ max_coder_iterations: 1, max_failed_runs: 1 },
      });
      await add({ id: 'a', size: 'large' }, 'b', { id: 'c', depends: ['b'] });
      const { holds, unfinished } = await expect(3, 'run');
      assert.deepEqual(
        holds.map(({ kind }) => kind),
        ['login'],
      );
      assert.ok(unfinished.every(({ status }) => status !== 'BLOCKED'));

      await mark('logged-in');
      await ok('run');
      const alerts = file('.liza/alerts.log');
      assert.deepEqual(alerts.match(/LOGIN|PROVIDER UNAVAILABLE|RUN FAILED|BLOCKED/g), [
        'LOGIN',
        'PROVIDER UNAVAILABLE',
      ]);
      assert.deepEqual(
        lines('seats').filter((line) => line.startsWith('c ')),
        ['c second cheap'],
      );
      const { runs } = await task('a');
      assert.deepEqual(
        runs.slice(-3, -1).map(({ model, choice, failure }) => [model, choice, failure]),
        [
          ['cheap', 'agents.doer, since first must wait', 'overflow'],
          ['strong', 'routing rule 1: coder, a large task, iteration 2', undefined],
        ],
      );
      assert.match(lines('recalled-a')[0], /^run \d, line \d+: The KEY is under the mat\.$/);
      assert.deepEqual(new Set(lines('reviewed')), new Set(['Nothing was found.']));
    });
  });
});

describe('a doer that forks', () => {
  it('gives up its only slot, and is resumed with the reviewed work of its subtasks [long]', () => {
    const doer = `case $LIZA_TASK/$LIZA_ITERATION in
      whole/1) echo "Found: use tabs"; echo own > own.txt
        liza fork whole --tasks '[{"desc":"Left","done":"Done"},{"desc":"Right","done":"Done"}]' ;;
      whole/2) cat whole-sub-0.txt whole-sub-1.txt > joined.txt; submit ;;
      *) liza delegate $LIZA_TASK --desc Deeper --done Done 2> "$MARKS/deeper"
        liza recall --search "found:" > $LIZA_TASK.txt; submit ;;
    esac`;
    const config = { max_agents: 1, max_fork_depth: 1, max_coder_iterations: 1 };
    return crashScenario({ config, doer }, async ({ add, ok, repo, runs, lines }) => {
      await add('whole');
      assert.deepEqual(
        (await ok('run')).merged.map(({ id }) => id),
        ['whole', 'whole-sub-0', 'whole-sub-1'],
      );
      assert.equal(runs('reviewer').length, 3);
      assert.match(
        await repo.read('integration', 'joined.txt'),
        /^(run 1, line \d+: Found: use tabs\n){2}$/,
      );
      assert.equal(await repo.read('integration', 'own.txt'), 'own\n');
      assert.match(lines('deeper')[0], /cannot run "delegate"/);

      const { lines: page } = await ok('recall', 'whole', '--run', '1');
      assert.ok(
        page
          .map(({ text }) => text)
          .join('\n')
          .includes(runs()[0].prompt.trim()),
      );
    });
  });
});
