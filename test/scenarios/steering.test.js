import assert from 'node:assert/strict';
import { parse, stringify } from 'yaml';
import { builtInPipeline } from '#dist/adapters/project/user-config.js';
import { subtask } from '#support/pipeline-board.js';
import { crashScenario } from '#support/crashes.js';
import { eventually, WRITE_AND_SUBMIT } from '#support/scenario.js';

const SPEC = '# Sums\n\n## Sum\n\nAdds.\n\n## Mean\n\nAverages.\n';
const output = (...entries) =>
  `liza set-task-output $LIZA_TASK --output '${JSON.stringify(entries)}'`;
const marksText = (world, name) => world.lines(name).join('\n');

/** The planner and coder, and after them a pair that Liza has never heard of. */
async function withDocsPair(...additions) {
  const { pipeline } = parse(await builtInPipeline('plan-and-code', additions));
  pipeline.roles.writer = { type: 'doer', 'prompt-file': 'writer.md' };
  pipeline.roles.editor = { type: 'reviewer' };
  const phases = ['initial', 'executing', 'submitted', 'reviewing', 'approved', 'rejected'];
  const states = Object.fromEntries(phases.map((phase) => [phase, `DOCS_${phase.toUpperCase()}`]));
  pipeline['role-pairs']['docs-pair'] = { doer: 'writer', reviewer: 'editor', states };
  const { steps, transitions } = pipeline['sub-pipelines']['coding-subpipeline'];
  steps.push('docs-pair');
  transitions.push({
    ...{ name: 'docs', from: 'coding-pair.approved', to: 'docs-pair.initial' },
    ...{ trigger: 'auto', cardinality: 'many-to-one' },
  });
  return stringify({ pipeline });
}

describe('steering', () => {
  it("takes a corrected plan through a checkpoint and a pair of the user's own, then a second goal", async () => {
    const files = {
      'specs/vision.md': SPEC,
      'writer.md': 'Write for a reader in a hurry.',
      '.liza/pipeline.yaml': await withDocsPair('sprint-analyzer'),
    };
    const doer = `if [ $LIZA_ROLE = code-planner ]; then
      { liza set-task-output $LIZA_TASK --output '[{"desc":'
        ${output(subtask('A', { depends_on: ['0'] }))}
        node -e 'console.log(JSON.stringify(Array(5000).fill({desc:"A",done_when:"B",scope:"C"})))' > "$MARKS/many.json"
        liza set-task-output $LIZA_TASK --output "$MARKS/many.json"
        ${output(subtask('A', { spec_ref: 'specs/none.md' }))}
        submit; } >> "$MARKS/refusals" 2>&1
      ${output(subtask('Add sum', { spec_ref: 'specs/vision.md#Sum' }), subtask('Add mean'))}
      fi; ${WRITE_AND_SUBMIT}`;
    const reviewer = `if [ $LIZA_ROLE = sprint-analyzer ]; then liza record-lesson --text "Name tests well." --role writer; else approve; fi`;
    await crashScenario({ files, doer, reviewer }, async (world) => {
      const { ok, liza, expect, statuses, file, runs } = world;
      await ok('init', 'Sums', '--yes');
      const stopped = await liza('run');
      assert.equal(stopped.exitCode, 3, stopped.all);
      assert.match(
        stopped.stdout,
        /made:\n- goal-1-cp[^]*To read[^]*goal-1-cp\.txt[^]*Cost of the sprint[^]*liza proceed goal-1-cp code-plan-to-coding/,
      );
      assert.match(
        marksText(world, 'refusals'),
        /JSON[^]*cycle[^]*limit is 200[^]*none\.md[^]*First run: liza set-task-output/,
      );
      assert.equal(runs('doer').length, 1);
      assert.match(file('.liza/alerts.log'), /AWAITING HUMAN/);

      await ok('add-human-note', 'all', 'Keep to the standard library.');
      assert.deepEqual((await ok('proceed', 'goal-1-cp')).children, [
        'goal-1-cp-code-0',
        'goal-1-cp-code-1',
      ]);
      assert.match((await expect(1, 'proceed', 'goal-1-cp')).message, /fired already/);
      await ok('resume');
      await ok('run');
      assert.deepEqual(
        Object.entries(await statuses()),
        ['', '-code-0', '-code-1', '-docs'].map((end) => [`goal-1-cp${end}`, 'MERGED']),
      );
      const { prompt } = runs('doer').at(-1);
      for (const said of [/in a hurry/, /standard library/, /Name tests well/])
        assert.match(prompt, said);
      assert.match(file('.liza/archive/sprint-1.yaml'), /status: COMPLETED/);
      assert.equal((await ok('status')).goal.status, 'COMPLETED');

      await ok('init', 'More sums', '--yes');
      assert.equal((await expect(3, 'run')).merged[0].id, 'goal-2-cp');
    });
  });

  it('holds exactly the tasks of an edited section, and has the orchestrator judge', async () => {
    const files = { 'spec.md': SPEC, '.liza/pipeline.yaml': await builtInPipeline('full') };
    const doer = `case $LIZA_TASK in
      sum | mean) mark $LIZA_TASK; wait_for edited ;;
      big) liza mark-blocked big --reason "Too large"; exit ;;
    esac; ${WRITE_AND_SUBMIT}`;
    const reviewer = `case $LIZA_WAKE in
      BLOCKED_TASKS*) liza add-task --id small --desc Less --done Done; liza supersede-task big small --reason Split ;;
      '') approve ;;
    esac`;
    await crashScenario({ files, doer, reviewer }, async (world) => {
      const { add, ok, expect, marked, mark, repo, statuses, runs, task } = world;
      // Of an agent that shows its tool calls, Liza can tell that the edit was not its doing.
      const script = { command: ['sh', `${world.folder}/agent.sh`], format: 'claude' };
      await world.configure({ providers: { script } });
      const [sum, mean] = ['spec.md#Sum', 'spec.md#Mean'];
      await add(
        { id: 'early', spec: sum },
        { id: 'sum', spec: sum, depends: ['early'] },
        { id: 'later', spec: sum, depends: ['sum'] },
        { id: 'mean', spec: mean },
      );
      await ok('start');
      await Promise.all(['sum', 'mean'].map(marked));
      // Saved by another editor, too: that alone changes no section.
      await repo.write({
        'spec.md': SPEC.replace('Adds.', 'Adds any number of terms.').replaceAll('\n', '\r\n'),
      });
      await mark('edited');
      const { holds } = await expect(3, 'run');
      assert.deepEqual(holds, []);
      assert.deepEqual(await statuses(), {
        early: 'MERGED',
        sum: 'BLOCKED',
        later: 'BLOCKED',
        mean: 'MERGED',
      });
      assert.match(
        (await world.liza('status')).stdout,
        /Held: sum, later\. Merged under its old text: early\./,
      );
      assert.match(runs('orchestrator')[0].prompt, /spec-1/);

      await ok('accept-spec-change');
      await add('big');
      await ok('run');
      assert.match(
        runs('doer').findLast((run) => run.task === 'sum').prompt,
        /any number of terms/,
      );
      assert.deepEqual((await task('big')).superseded_by, ['small']);
      assert.equal((await task('small')).status, 'MERGED');
      assert.equal(runs('orchestrator').length, 2);

      const typo = ['--id', 'typo', '--desc', 'Do', '--done', 'Done', '--spec', 'spec.md#Meen'];
      const { stderr } = await world.liza('add-task', ...typo);
      assert.match(stderr, /spec\.md has no heading "Meen".* Did you mean "Mean"/);

      assert.match((await world.expect(2, 'add-task', '--id', 'x')).message, /with --desc TEXT/);
      for (const id of ['add-a-median', 'add-a-median-2']) {
        assert.deepEqual(await world.ok('add-task', '--desc', 'Add a median'), { added: [id] });
        assert.equal((await task(id)).done_when, 'Add a median');
      }
    });
  });

  it('trips the breaker on agents that go round in circles and report nothing', () => {
    const config = {
      auto_resume: true,
      max_review_cycles: 20,
      max_coder_iterations: 20,
      breaker: { runs_without_merge: 10 },
    };
    const doer =
      'echo same > "$LIZA_TASK.txt"; git add .; git commit -q --allow-empty -m "Try $LIZA_ITERATION"; submit';
    const reviewer =
      'if marked content; then approve; else reject "Not yet, round $LIZA_ITERATION."; fi';
    return crashScenario(
      { config, doer, reviewer },
      async ({ add, ok, expect, mark, file, runs }) => {
        await add('a', 'b');
        const { holds } = await expect(3, 'run');
        assert.match(holds[0].reason, /circuit breaker has tripped\. spend_without_merge/);
        assert.ok(runs('doer').length <= 7, `${runs('doer').length} runs`);
        assert.deepEqual(await ok('get', 'anomalies'), []);
        assert.match(file('.liza/circuit_breaker_report.md'), /spend_without_merge/);
        assert.match(file('.liza/alerts.log'), /has had one change sent back/);
        assert.match(file('.liza/alerts.log'), /CIRCUIT BREAKER/);

        const spent = runs().length;
        await expect(3, 'run');
        assert.equal(runs().length, spent);
        await mark('content');
        await ok('resume');
        assert.equal((await ok('run')).unfinished.length, 0);
      },
    );
  });

  it('gives liza agent a slot beyond max_agents, and streams its work [long]', () => {
    const doer = `mark $LIZA_TASK; wait_for a; wait_for b; echo "Working on $LIZA_TASK as $LIZA_MODEL"; ${WRITE_AND_SUBMIT}`;
    return crashScenario({ config: { max_agents: 1 }, doer }, async ({ add, ok, liza, marked }) => {
      await add('a', 'b');
      await ok('start');
      await marked('a');
      const extraSlot = liza('agent', 'coder', '--cli', 'script/guest');
      let said = '';
      extraSlot.stdout.on('data', (chunk) => (said += chunk));
      await eventually('its output', () => said.includes('Working on b as guest'));
      extraSlot.kill('SIGINT');
      assert.equal((await extraSlot).exitCode, 0);
      assert.deepEqual((await ok('run')).unfinished, []);
    });
  });
});
