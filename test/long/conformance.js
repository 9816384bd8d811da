// Every pinned CLI against the whole table. For one: npm test -- test/long/conformance.js -g qwen
import assert from 'node:assert/strict';
import { providerNamed } from '#dist/adapters/providers/index.js';
import { ALL_CASES, CAP_CASE, conform, subagentCase } from '#support/agents/conformance.js';
import { itLeavesMcpOff } from '#support/agents/mcp-case.js';
import { TOKENS_PER_ANSWER } from '#support/agents/model-apis.js';
import { scenarioWithRealClis, SUBMIT, verdict } from '#support/agents/real-agents.js';
import { fencedIn, REAL_CLIS } from '#support/real-clis.js';

function mergesThroughLiza(name) {
  const project = {
    clis: [name],
    files: {
      'package.json': '{ "scripts": { "test": "node test.js" } }\n',
      'sum.js': 'exports.sum = (a, b) => a + b;\n',
      'test.js': "require('assert').equal(require('./sum').sum(1, 2), 3);\n",
    },
    doer: `echo 'exports.double = (n) => 2 * n;' > double.js
      echo "require('assert').equal(require('./double').double(2), 4);" >> test.js
      ${SUBMIT}`,
    reviewer: verdict('APPROVED'),
  };
  return scenarioWithRealClis(project, async ({ liza, ok, repo, env }, model) => {
    Object.assign(env, fencedIn(model));
    const { exitCode, all } = await liza('run', 'Add double()');
    assert.equal(exitCode, 0, all);
    const [{ status, runs }] = await ok('get', 'tasks');
    assert.equal(status, 'MERGED');
    assert.match(await repo.read('integration', 'double.js'), /2 \* n/);
    assert.equal(
      await repo.git('diff', '--name-only', 'main', 'integration'),
      'double.js\ntest.js',
    );
    const input = 2 * TOKENS_PER_ANSWER.input;
    assert.deepEqual(
      runs.map((run) => [run.provider, run.outcome, run.input_tokens]),
      ['submitted', 'tested', 'approved'].map((outcome) => [name, outcome, input]),
    );
  });
}

for (const name of REAL_CLIS) {
  describe(`the real ${name}`, () => {
    const hasCap = name === 'claude' || name === 'copilot';
    conform(providerNamed(name, {}), {
      ...ALL_CASES,
      ...(hasCap && CAP_CASE),
      ...subagentCase(name),
    });
    it('takes a task through liza run to MERGED', () => mergesThroughLiza(name)).timeout(600_000);
  });
}

describe("the user's MCP servers", () => ['qwen', 'kilo', 'copilot'].forEach(itLeavesMcpOff));
