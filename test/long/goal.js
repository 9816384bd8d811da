// Too slow for every change: npm test -- test/long/goal.js
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { runExampleGoal } from '#support/example-goal.js';
import { scenario } from '#support/scenario.js';
import { assertKilledThrice, KILLS } from '#support/transition-kills.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

describe("the example's goal", function () {
  this.timeout(600_000);

  it('ends with auto_resume', () => runExampleGoal());

  it('ends though workers die in transitions', () => runExampleGoal(KILLS, assertKilledThrice));

  it('ends under npm start, with a person at each checkpoint', () =>
    scenario({}, async ({ env, folder }) => {
      const { stdout } = await execa('npm', ['start', '--silent', '--', 'example', 'goal'], {
        cwd: ROOT,
        env: { ...env, TMPDIR: folder },
        extendEnv: false,
      });
      assert.deepEqual(stdout.match(/(?<=^\$ liza proceed \S+ ).*/gm), [
        'epic-to-us',
        'us-to-coding',
        'architecture-to-code-plan',
        'code-plan-to-coding',
      ]);
      assert.match(stdout, /Goal: A library that converts units \(COMPLETED\)/);
    }));
});
