import assert from 'node:assert/strict';
import { takeOver } from '#src/domain/board/takeover.js';
import { Models, translateConfig } from '#src/domain/board/upstream-config.js';
import { boardOf, FULL, row } from '#support/upstream-boards.js';

const goal = { id: 'g', status: 'IN_PROGRESS', created: 'then' };
const take = (rows, pipelineState) =>
  takeOver(boardOf(rows, { pipelineState: { goal, ...pipelineState } }), FULL);
const merged = (id, pair, fields) => row(id, 'MERGED', { role_pair: `${pair}-pair`, ...fields });

describe("taking over upstream's board", () => {
  it('counts a transition as fired by its mark, by its children or by a new plan', () => {
    const fired = (name) => ({ transitions_executed: { [name]: true } });
    const { pipelineState, tasks } = take([
      merged('marked', 'code-planning', fired('code-plan-to-coding')),
      merged('parent', 'code-planning'),
      row('child', 'DRAFT_CODE', { parent_task: 'parent' }),
      merged('dropped', 'code-planning', fired('replanned')),
      merged('waiting', 'code-planning'),
      ...['us-0', 'us-1'].map((id) => merged(id, 'us-writing', { parent_task: 'epic' })),
      row('joined', 'DRAFT_ARCHITECTURE_MAIN', { parent_tasks: ['us-0', 'us-1'] }),
    ]);
    assert.deepEqual(pipelineState.instances, {
      'marked/code-plan-to-coding': { children: [] },
      'parent/code-plan-to-coding': { children: ['child'] },
      'dropped/code-plan-to-coding': { children: [] },
      'epic/us-to-coding': { children: ['joined'] },
    });
    const { role_pair, type, origin, goal: of } = tasks.at(-1);
    assert.deepEqual(
      [role_pair, type, origin, of],
      ['architecture-main-pair', 'architecture', 'epic/us-to-coding', 'g'],
    );
  });

  it('counts the rounds of analysis, and holds a sprint that was resumed only once', () => {
    const analysis = row('ia', 'INTEGRATION_ANALYSIS_CLEAN', { base_commit: 'abc' });
    const { pipelineState } = take([analysis], { sprint: { number: 3, status: 'COMPLETED' } });
    assert.deepEqual(pipelineState.goal.rounds, [{ commit: 'abc', tasks: ['ia'] }]);
    assert.deepEqual([pipelineState.sprint.number, pipelineState.sprint.status], [3, 'CHECKPOINT']);
  });

  it('makes a task that has begun wait for a dependency that it was given since', () => {
    const begun = (id, other) => row(id, 'CODE_REJECTED', { iteration: 2, depends_on: [other] });
    const { tasks } = take([merged('done', 'coding'), begun('a', 'done'), begun('b', 'a')]);
    assert.deepEqual(
      tasks.map(({ iteration }) => iteration),
      [0, 2, 0],
    );
  });

  it('carries the settings over, and names those that have no use', () => {
    const config = {
      ...{ max_review_cycles: 7, max_global_integration_generations: 0, lease_duration: 1800 },
      ...{ agent_progress_timeout: 90, default_cli: 'codex', post_worktree_cmd: 'make' },
    };
    const models = Models.parse({
      defaults: { doer: { model: 'big' } },
      roles: { architect: { cli: 'kimi' }, 'code-reviewer': [{ cli: 'claude', model: 'opus' }] },
    });
    assert.deepEqual(translateConfig({ config, models }, ['claude', 'codex']), {
      settings: {
        ...{ max_review_cycles: 7, post_worktree_cmd: 'make', timeouts: { idle: '90s' } },
        agents: {
          doer: ['codex/big'],
          reviewer: ['codex'],
          roles: { 'code-reviewer': ['claude/opus'] },
        },
      },
      unused: ['lease_duration', 'kimi as the architect'],
    });
  });
});
