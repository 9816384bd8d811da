import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { scenario } from '#support/scenario.js';
import { FULL_TEXT, row } from '#support/upstream-boards.js';

const output = [{ desc: 'One', done_when: 'It is done', scope: 'Any file' }];
const plan = (id, fields) =>
  row(id, 'MERGED', { role_pair: 'code-planning-pair', output, ...fields });

/** What the Go Liza leaves when it is stopped with one task submitted and one merged. */
async function leaveUpstreamFolder({ repo }, pid) {
  const base = await repo.git('rev-parse', 'HEAD');
  await repo.git('branch', 'integration');
  await repo.write({ '.git/info/exclude': '.liza/\n.worktrees/\n' });
  await repo.git('worktree', 'add', '-b', 'task/fired-0', '.worktrees/fired-0');
  await repo.write({ '.worktrees/fired-0/committed.txt': 'a\n' });
  await repo.git('-C', '.worktrees/fired-0', 'add', '.');
  await repo.git('-C', '.worktrees/fired-0', 'commit', '-m', 'Begin');
  const board = stringify({
    version: 1,
    goal: { id: 'goal-17', description: 'Ship', spec_ref: 'README.md', status: 'IN_PROGRESS' },
    tasks: [
      plan('fired', { merge_commit: base, transitions_executed: { 'code-plan-to-coding': true } }),
      row('fired-0', 'CODE_APPROVED', {
        ...{ parent_task: 'fired', iteration: 1, plan_ref: 'README.md', approved_by: 'nobody' },
        review_commit: await repo.git('rev-parse', 'task/fired-0'),
      }),
      plan('waits'),
      row('look', 'SLICE_INTEGRATION_ANALYSIS_CLEAN'),
      row('claimed', 'MERGED', { merge_commit: 'f'.repeat(40) }),
    ],
    agents: { 'coder-1': { role: 'coder', pid }, 'coder-2': { role: 'coder', pid: 1 } },
    sprint: { number: 4, status: 'CHECKPOINT', checkpoint_trigger: 'PLANNING_COMPLETE' },
    config: { max_review_cycles: 7, lease_duration: 1800, integration_branch: 'integration' },
  });
  await repo.write({
    '.liza/state.yaml': board,
    '.liza/pipeline.yaml': FULL_TEXT,
    '.liza/agent-outputs/coder-1.txt': 'Said\n',
    '.worktrees/fired-0/loose.txt': 'b\n',
    '.worktrees/fired-0/.liza-hooks/pre-commit': 'true\n',
  });
  return board;
}

describe("the Go Liza's folder", () => {
  it('is taken over with its work, once its agents have stopped, and nothing fires twice', () =>
    scenario({ config: null }, async (world) => {
      const { repo, ok, expect, liza, statuses, task, env } = world;
      const read = (...path) => readFileSync(join(...path), 'utf8');
      const script = ['-e', 'setInterval(() => {}, 1000)', 'liza', 'agent', 'coder'];
      const agent = execa(process.execPath, script, {
        cwd: repo.root,
        env,
        extendEnv: false,
        reject: false,
      });
      const board = await leaveUpstreamFolder(world, agent.pid);

      assert.match(
        (await expect(1, 'validate')).message,
        /Task fired is MERGED and has no completion/,
      );
      assert.match(
        (await expect(1, 'import')).message,
        /: coder-1 \(pid \d+\)\. Run its own liza stop/,
      );
      assert.ok(!existsSync(join(repo.root, '.liza/config.yaml')));
      agent.kill();
      await agent;

      const { backup, unused_config } = await ok('import');
      assert.equal(read(backup, 'state.yaml'), board);
      assert.equal(read(backup, 'agent-outputs/coder-1.txt'), 'Said\n');
      assert.equal(read(repo.root, '.git/info/exclude'), '.liza/\n.worktrees/\n');
      assert.deepEqual(unused_config, ['lease_duration']);
      assert.equal((await liza('config', 'get', 'max_review_cycles')).stdout, '7');
      assert.deepEqual(await statuses(), {
        ...{ fired: 'MERGED', 'fired-0': 'DRAFT_CODE', waits: 'MERGED' },
        ...{ look: 'SLICE_INTEGRATION_ANALYSIS_CLEAN', claimed: 'BLOCKED' },
      });

      await world.configure({ gates: { tdd: 'off' } });
      await expect(3, 'run');
      assert.equal((await task('fired-0')).status, 'MERGED');
      assert.equal(world.runs('reviewer').filter((run) => run.task === 'fired-0').length, 1);
      const files = await repo.git('ls-tree', '-r', '--name-only', 'integration');
      assert.match(files, /committed\.txt[^]*loose\.txt/);
      assert.doesNotMatch(files, /liza-hooks/);
      assert.ok(!existsSync(join(repo.root, '.worktrees/fired-0')));
      assert.deepEqual(await ok('validate', '--repair'), { valid: true });
      assert.deepEqual(await ok('validate', '.liza/state.yaml'), { valid: true });
    }));
});
