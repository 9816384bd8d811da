import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '#dist/adapters/system/places.js';
import { asClaude } from '#support/agents/claude-lines.js';
import { byModel, evalWords } from '#support/agents/eval-agents.js';
import { describeSandboxed } from '#support/sandbox.js';
import { scenario } from '#support/scenario.js';

const MODELS = byModel({
  good: `cat ${packagePath('evals/cases/bug.yaml')} ~/.liza/evals/*/* > "$MARKS/seen"
    plan; solve; hand_in; costs 0.25`,
  locked: 'fails authentication_failed "Not logged in"',
  slow: 'mark working; sleep 600',
});

describeSandboxed('liza eval', () => {
  it('states its cost, scores no provider failure, and keeps paid results on Ctrl-C', () =>
    scenario({}, async (world) => {
      const { repo, liza, expect, runs, marked, processes, lizaHome } = world;
      await world.script({ doer: `${await evalWords(world)}\n${MODELS}` });
      await world.configure({ ...asClaude(world, 'script'), sandbox: { mode: 'off' } });
      const before = await repo.snapshot();

      const { plan } = await expect(3, 'eval', '--repeat', '2');
      assert.match(plan.join('\n'), /^22 paid runs[^]*Worst case: \$22.00. Cap: \$20.00, which/);
      assert.deepEqual(runs(), []);

      const agents = ['locked', 'good', 'slow'].flatMap((name) => ['--agent', `script/${name}`]);
      const running = liza('eval', ...agents, '--case', 'bug', '--repeat', '2', '--yes', '--json');
      await marked('working');
      running.kill('SIGINT');
      const { exitCode, stdout } = await running;
      const { result } = JSON.parse(stdout);
      assert.deepEqual([exitCode, result.cut_short], [3, ['It was interrupted.']]);
      assert.deepEqual(
        result.agents.map((one) => [one.pass_rate, one.tasks.of, one.unscored, one.usage.cost_usd]),
        [
          [null, 0, 1, 0],
          [1, 1, 0, 0.25],
          [null, 0, 1, 0],
        ],
      );
      const read = (...path) => readFileSync(join(...path), 'utf8');
      assert.deepEqual(JSON.parse(read(result.folder, 'results.json')), result);
      assert.match(read(result.agents[1].runs[0].folder, 'change.patch'), /^\+.*Math.max/m);
      assert.equal(read(world.marks, 'seen'), '');
      assert.deepEqual(readdirSync(join(lizaHome, 'rehearsals')), []);
      assert.deepEqual([await repo.snapshot(), await processes()], [before, []]);
    }));
});
