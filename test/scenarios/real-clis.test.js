import assert from 'node:assert/strict';
import { TOKENS_PER_ANSWER } from '#support/agents/model-apis.js';
import { scenarioWithRealClis, SUBMIT, verdict } from '#support/agents/real-agents.js';

const TASK = 'Add double() for the invoice totals';
const REASON = 'double.js does not explain itself';
const API = { claude: 'anthropic', codex: 'openai' };

const PROJECT = {
  files: {
    'package.json': '{ "name": "sums", "scripts": { "test": "node --test" } }\n',
    'sum.js': 'exports.sum = (a, b) => a + b;\n',
    'test.js': "require('assert').equal(require('./sum').sum(1, 2), 3);\n",
    'README.md': '# Sums\n',
  },
  doer: `if [ "$LIZA_ITERATION" = 1 ]; then
      echo 'exports.double = (n) => 2 * n;' > double.js
      echo "require('assert').equal(require('./double').double(3), 6); console.log('doubles')" >> test.js
    else
      echo '// Twice n.' >> double.js
    fi
    ${SUBMIT}`,
  tester: `echo "require('node:test')('negatives', () => require('assert').equal(require('./double').double(-1), -2));" > double.test.js
    liza submit-tests "$LIZA_TASK" --criterion "It doubles" --shows "1: negatives"`,
  reviewer: `if grep -q Twice double.js; then ${verdict('APPROVED --met "1: I ran it" --met "2: I read it"')}
    else ${verdict(`REJECTED --reason "${REASON}"`)}; fi`,
};

async function assertReworkedAndMerged({ liza, ok, repo }, model, { doer, reviewer }) {
  const [task] = await ok('get', 'tasks');
  assert.equal(task.status, 'MERGED');
  assert.match(await repo.read('integration', 'double.js'), /2 \* n;\n\/\/ Twice n/);
  assert.deepEqual(
    task.runs.map(({ provider, outcome }) => `${provider} ${outcome}`),
    [
      `${doer} submitted`,
      `${reviewer} tested`,
      `${reviewer} rejected`,
      `${doer} submitted`,
      `${reviewer} approved`,
    ],
  );

  const turnsOf = (cli) => model.requests.filter(({ api, step }) => api === API[cli] && !step);
  const [first, rework] = turnsOf(doer);
  assert.ok(first.prompt.includes(TASK));
  assert.deepEqual(rework.prompts, [first.prompt, rework.prompt], 'the conversation is resumed');
  assert.ok(rework.prompt.includes(REASON) && !rework.prompt.includes(TASK), rework.prompt);
  const reviews = turnsOf(reviewer).map(({ prompts }) => prompts.length);
  assert.deepEqual(
    reviews,
    [1, 2, 1],
    'the first review goes on from the tester, and the next starts afresh',
  );

  // Every run is two answers, so a resumed run that counted its past again would show here.
  const { input, cached, output } = TOKENS_PER_ANSWER;
  for (const run of task.runs) {
    const tokens = [run.input_tokens, run.cached_tokens, run.output_tokens];
    assert.deepEqual(tokens, [2 * input, 2 * cached, 2 * output]);
    assert.equal(run.cost_source, run.provider === 'codex' ? 'estimated' : 'reported');
  }
  for (const cli of [doer, reviewer]) {
    const [cost, again] = task.runs.filter((run) => run.provider === cli).map((r) => r.cost_usd);
    assert.ok(cost > 0);
    assert.equal(again, cost);
  }
  const sum = task.runs.reduce((total, run) => total + run.cost_usd, 0);
  assert.equal(task.usage.cost_usd.toFixed(5), sum.toFixed(5));

  const { stdout } = await liza('logs', task.id);
  assert.deepEqual(
    [...stdout.matchAll(/^== .*\((\w+)\), iteration (\d)$/gm)].map(([, cli, n]) => `${cli} ${n}`),
    [`${doer} 1`, `${reviewer} 1`, `${reviewer} 1`, `${doer} 2`, `${reviewer} 2`],
  );
  assert.equal(stdout.match(/^> \w+: .*LIZA_ROLE_TYPE/gm).length, 5, stdout);
  assert.equal(stdout.match(/^My turn is over\.$/gm).length, 5);
  const rounds = stdout.split(/^== .*, iteration 2$/m).slice(0, 2);
  // Before Node 23, the runner reports in TAP, which makes a comment of what a test prints.
  for (const round of rounds)
    assert.match(round, /^(# )?doubles$/m, "the checks' output is there too");
}

describe('the real claude and codex', () => {
  it('are found and paired with no config, and leave a dirty checkout as it was', () =>
    scenarioWithRealClis(PROJECT, async (world, model) => {
      const { repo, liza } = world;
      await repo.write({ 'README.md': 'Stashed\n' });
      await repo.git('stash');
      await repo.write({ 'sum.js': 'staged, and not even JavaScript\n' });
      await repo.git('add', 'sum.js');
      await repo.write({ 'test.js': 'process.exit(1);\r\n', 'double.js': 'untracked\n' });
      const status = await repo.git('status', '--porcelain', '-uall');
      const before = await repo.snapshot();

      const { exitCode, stdout, stderr, all } = await liza('run', TASK);
      assert.equal(exitCode, 0, all);
      assert.match(stderr, /^Agents: claude as doer, codex as reviewer$/m);
      assert.match(stderr, /^Set-up: npm install --no-package-lock\nChecks: npm test$/m);
      assert.match(stdout, /^Cost: \$0\.02 \(1,500 tokens\)$/m);
      await assertReworkedAndMerged(world, model, { doer: 'claude', reviewer: 'codex' });

      assert.deepEqual(await repo.snapshot(), before);
      assert.equal(await repo.git('status', '--porcelain', '-uall'), status);
      const changed = await repo.git('diff', '--name-only', 'main', 'integration');
      assert.equal(changed, 'double.js\ntest.js');
    }));

  it('work the other way round [long]', () =>
    scenarioWithRealClis(PROJECT, async (world, model) => {
      await world.repo.write({ '.liza/config.yaml': 'agents: { doer: codex }\n' });
      await world.ok('run', TASK);
      await assertReworkedAndMerged(world, model, { doer: 'codex', reviewer: 'claude' });
    }));
});
