import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse, stringify } from 'yaml';
import { scenario } from '#support/scenario.js';
import { FULL_TEXT, row } from '#support/upstream-boards.js';

const output = [{ desc: 'One', done_when: 'It is done', scope: 'Any file' }];
const timestamp = '2020-01-01T00:00:00Z';
const retry = {
  timestamp,
  reporter: 'coder-1',
  type: 'retry_loop',
  details: { count: 3, error_pattern: 'linker timeout' },
};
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
  const unreviewed = await repo.git('rev-parse', 'task/fired-0');
  const board = stringify({
    version: 1,
    goal: { id: 'goal-17', description: 'Ship', spec_ref: 'README.md', status: 'IN_PROGRESS' },
    tasks: [
      plan('fired', { merge_commit: base, transitions_executed: { 'code-plan-to-coding': true } }),
      row('fired-0', 'CODE_APPROVED', {
        ...{ parent_task: 'fired', iteration: 1, plan_ref: 'README.md', approved_by: 'nobody' },
        review_commit: unreviewed,
      }),
      row('unfit', 'DRAFT_CODE'),
      plan('waits'),
      plan('childless', { transitions_executed: { 'code-plan-to-coding': true } }),
      row('look', 'SLICE_INTEGRATION_ANALYSIS_CLEAN'),
      row('claimed', 'MERGED', { merge_commit: 'f'.repeat(40) }),
      row('forged', 'MERGED', { merge_commit: unreviewed }),
    ],
    agents: { 'coder-1': { role: 'coder', pid }, 'coder-2': { role: 'coder', pid: 1 } },
    anomalies: ['a', 'b', 'c'].map((task) => ({ ...retry, task })),
    human_notes: [{ timestamp, for: 'all', message: 'Old news' }],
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

const reviewer = '[ "$LIZA_ROLE_TYPE" = orchestrator ] || approve';

describe("the Go Liza's folder", () => {
  it('is taken over with its work, once its agents have stopped, and nothing fires twice [long]', () =>
    scenario({ config: null, reviewer }, async (world) => {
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
      assert.match(
        read(repo.root, '.git/info/exclude'),
        /^\.liza\/\n\.worktrees\/\n\n# Liza's own/,
      );
      assert.deepEqual(unused_config, ['lease_duration']);
      assert.equal((await liza('config', 'get', 'max_review_cycles')).stdout, '7');
      assert.deepEqual(await statuses(), {
        ...{ fired: 'MERGED', 'fired-0': 'DRAFT_CODE', waits: 'MERGED', childless: 'MERGED' },
        ...{
          look: 'SLICE_INTEGRATION_ANALYSIS_CLEAN',
          claimed: 'BLOCKED',
          forged: 'BLOCKED',
          unfit: 'DRAFT_CODE',
        },
      });

      await world.configure({
        gates: { tdd: 'off' },
        post_worktree_cmd: 'case "$PWD" in */unfit) echo No tools; exit 1;; esac',
      });
      assert.equal((await expect(3, 'analyze')).patterns[0].pattern, 'retry_cluster');
      assert.equal((await ok('get', 'circuit_breaker')).status, 'TRIGGERED');
      assert.deepEqual((await ok('proceed', 'waits')).children, ['waits-code-0']);
      for (const id of ['fired', 'childless', 'waits'])
        assert.match((await expect(1, 'proceed', id)).message, /has fired already/);
      await ok('resume');
      await ok('add-human-note', 'all', 'Fresh news');
      await expect(3, 'run');
      assert.match((await task('unfit')).blocked_reason, /No tools/);
      assert.ok(!world.runs().some((run) => run.task === 'unfit'));
      assert.equal((await task('waits-code-0')).status, 'MERGED');
      assert.equal((await task('fired-0')).status, 'MERGED');
      assert.equal(world.runs('reviewer').filter((run) => run.task === 'fired-0').length, 1);
      const files = await repo.git('ls-tree', '-r', '--name-only', 'integration');
      assert.match(files, /committed\.txt[^]*loose\.txt/);
      assert.doesNotMatch(files, /liza-hooks/);
      assert.ok(!existsSync(join(repo.root, '.worktrees/fired-0')));
      assert.deepEqual(await ok('validate', '--repair'), { valid: true });
      assert.deepEqual(await ok('validate', '.liza/state.yaml'), { valid: true });

      // An old board changes nothing in a live pipeline, and a lost one comes back from the export.
      const standing = async () => {
        await ok('export');
        const {
          goal,
          sprint,
          sprint_history,
          transitions,
          circuit_breaker,
          human_notes,
          orchestration,
        } = parse(read(repo.root, '.liza/state.yaml'));
        return {
          goal,
          sprint: sprint.number,
          sprint_history,
          transitions,
          circuit_breaker,
          human_notes,
          orchestration,
          tasks: await statuses(),
          runs: world.runs().length,
        };
      };
      const before = await standing();
      assert.deepEqual(
        [before.goal.id, before.sprint, before.orchestration.runs],
        ['goal-17', 5, 1],
      );
      assert.deepEqual((await ok('import', join(backup, 'state.yaml'))).imported, []);
      assert.deepEqual(await standing(), before);
      for (const lost of ['ledger/course.json', 'ledger']) {
        await ok('down');
        await rm(join(repo.root, '.git/liza', lost), { recursive: true });
        await ok('import');
        await expect(3, 'run');
        assert.deepEqual(await standing(), before);
      }
    }));
});
