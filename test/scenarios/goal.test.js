import assert from 'node:assert/strict';
import { subtask } from '#support/pipeline-board.js';
import { crashScenario } from '#support/crashes.js';
import { scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { assertKilledThrice, KILLS } from '#support/transition-kills.js';

const output = (...names) =>
  `liza set-task-output $LIZA_TASK --output '${JSON.stringify(names.map((name) => subtask(name)))}'`;

const doer = `case $LIZA_TASK in
  goal-1-cp) ${output('One', 'Two')} ;;
  goal-1-ia-1) ${output('Mend the seam')} ;;
esac; ${WRITE_AND_SUBMIT}`;
const reviewer = '[ $LIZA_ROLE_TYPE = orchestrator ] || approve';

describe('a goal', () => {
  it('goes through a plan, code and an integration fix, each task once, though workers die in transitions', () =>
    crashScenario(
      { files: { 'specs/vision.md': '# Sums\n' }, doer, reviewer, env: KILLS },
      async (world) => {
        const { ok, statuses, runs, repo } = world;
        await ok(
          'init',
          'Sums',
          '--entry-point',
          'technical-spec',
          '--auto-resume',
          '--with',
          'security-audit',
          '--yes',
        );
        assert.equal((await ok('run')).goal.status, 'COMPLETED');
        assertKilledThrice(world);
        const board = await statuses();
        assert.deepEqual(
          runs('doer')
            .map(({ task }) => task)
            .sort(),
          Object.keys(board).sort(),
        );
        assert.deepEqual(
          Object.keys(board).map((id) => id.replace('goal-1-', '')),
          ['cp', 'cp-code-0', 'cp-code-1', 'ia-1', 'sec-1', 'ia-1-fix-0', 'ia-2', 'sec-2'],
        );
        // What an analyst leaves in its worktree is never merged.
        assert.equal(
          await repo.git('ls-tree', '--name-only', 'integration', 'goal-1-ia-1.txt'),
          '',
        );
        assert.equal(await world.merges('goal-1-ia-1-fix-0'), 1);
      },
    ));

  it('is not called done when it is stopped before it has a task', () =>
    scenario(
      {
        files: { 'specs/vision.md': '# Sums\n' },
        config: { checks: [{ name: 'test', run: '. "$SAY"; mark checking; wait_for never' }] },
      },
      async ({ ok, expect, marked }) => {
        await ok('init', 'Sums', '--yes');
        const running = expect(3, 'run');
        await marked('checking');
        await ok('stop');
        const { mode, unfinished, next } = await running;
        assert.deepEqual([mode, unfinished, next], ['stopped', [], 'liza run']);
      },
    ));
});
