import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { packagePath } from '#src/adapters/system/places.js';
import { Board, subtask } from '#support/pipeline-board.js';

const plan = (id) => ({
  id,
  description: id,
  doneWhen: 'Done',
  priority: 1,
  dependsOn: [],
  type: 'coding',
});
const finding = [subtask('Mend the seam')];

/** A goal whose plans, of these sizes, are all coded. */
function coded(sizes, config, edit) {
  const board = new Board({ config: { auto_resume: true, ...config }, edit }).goal({
    entryPoint: 'technical-spec',
  });
  board.judge({ command: 'add-tasks', tasks: Object.keys(sizes).map(plan) });
  for (const [id, length] of Object.entries(sizes))
    board.deliver(
      id,
      Array.from({ length }, () => subtask('Code')),
    );
  for (const id of board.open) {
    assert.ok(
      board.open.every((other) => other.includes('-code-')),
      'Analysis began early.',
    );
    board.deliver(id);
  }
  return board;
}

describe('integration', () => {
  it('looks at each large plan by itself, and then at the whole', () => {
    const board = coded({ p: 2, q: 1 });
    assert.deepEqual(board.open, ['goal-1-sia-0']);
    assert.match(board.tasks.get('goal-1-sia-0').description, /plan p [^]*p-code-0, p-code-1\.$/);
    assert.deepEqual(board.deliver('goal-1-sia-0', []).open, ['goal-1-ia-1']);
    assert.equal(board.deliver('goal-1-ia-1', []).pipelineState.goal.status, 'COMPLETED');
  });

  it('makes fix tasks of findings, for a bounded number of rounds', () => {
    const board = coded({ p: 2 }, { max_global_integration_generations: 2 });
    for (const id of ['goal-1-ia-1', 'goal-1-ia-2']) {
      assert.deepEqual(board.deliver(id, finding).open, [`${id}-fix-0`]);
      board.deliver(`${id}-fix-0`);
    }
    assert.deepEqual([board.open, board.pipelineState.goal.status], [[], 'IN_PROGRESS']);
    assert.match(board.hold.next, /one more round, or liza close-goal/);
    assert.deepEqual(board.resume().open, ['goal-1-ia-3']);
  });

  it('is not done if the branch has moved since the clean analysis began', () => {
    const board = coded({ p: 1 }).add('late', 'coding-pair').deliver('late');
    assert.deepEqual(board.deliver('goal-1-ia-1', []).open, ['goal-1-ia-2']);
  });

  it('is not done while one of two analyses has found a fault', () => {
    function withAudit(pipeline) {
      const file = packagePath('pipelines/additions/security-audit.yaml');
      for (const [key, more] of Object.entries(parse(readFileSync(file, 'utf8')).pipeline))
        Object.assign(pipeline[key], more);
    }
    const board = coded({ p: 1 }, {}, withAudit).deliver('goal-1-ia-1', []);
    board.deliver('goal-1-sec-1', finding).cancel('goal-1-sec-1-fix-0');
    assert.equal(board.pipelineState.goal.status, 'IN_PROGRESS');
    assert.match(board.hold.next, /one more round/);
  });

  it('takes no abandoned analysis, or abandoned fix, for a clean result', () => {
    const unread = coded({ p: 1 }).cancel('goal-1-ia-1');
    const unmended = coded({ p: 1 }).deliver('goal-1-ia-1', finding).cancel('goal-1-ia-1-fix-0');
    for (const board of [unread, unmended]) {
      assert.deepEqual([board.pipelineState.goal.status, board.open], ['IN_PROGRESS', []]);
      assert.match(board.hold.next, /one more round, or liza close-goal/);
      assert.deepEqual(board.resume().open, ['goal-1-ia-2']);
    }
  });
});

describe('a goal', () => {
  it('can follow another only once that has ended', () => {
    const board = coded({ p: 1 });
    assert.throws(() => board.goal({ description: 'Next' }), /"Ship" is not finished/);
    assert.throws(
      () => board.command({ type: 'close-goal', abort: false }),
      /unfinished tasks: goal-1-ia-1/,
    );
    board.command({ type: 'close-goal', abort: true }).goal({ description: 'Next' });
    assert.deepEqual(
      [board.status('goal-1-ia-1'), board.pipelineState.pastGoals[0].status],
      ['ABANDONED', 'ABORTED'],
    );
    assert.deepEqual(board.wakes, ['INITIAL_PLANNING goal-2']);
  });

  it('is set once, however often the command is given, and not changed by it', () => {
    const board = new Board().goal().goal();
    assert.deepEqual([board.pipelineState.goal.id, board.pipelineState.pastGoals], ['goal-1', []]);
    for (const other of [{ specRef: 'other.md' }, { entryPoint: 'technical-spec' }])
      assert.throws(() => board.goal(other), /is not finished/);
  });

  it('takes no task with it that was there before it', () => {
    const board = new Board().add('mine', 'coding-pair').goal().judge();
    assert.deepEqual(board.command({ type: 'close-goal', abort: true }).open, ['mine']);
  });

  it('pays for no analysis of a single coding task, but for one of two', () => {
    function coding(...ids) {
      const tasks = ids.map((id) => ({ ...plan(id), rolePair: 'coding-pair' }));
      const board = new Board().goal().judge({ command: 'add-tasks', tasks });
      for (const id of ids) board.deliver(id);
      return board;
    }
    assert.deepEqual([coding('a').open, coding('a').pipelineState.goal.status], [[], 'COMPLETED']);
    assert.deepEqual(coding('a', 'b').open, ['goal-1-ia-1']);
  });

  it('pays for no analysis if it made no code, and is aborted if it made nothing', () => {
    const begun = () => new Board().goal({ entryPoint: 'technical-spec' }).judge();
    assert.equal(begun().deliver('goal-1-cp', []).pipelineState.goal.status, 'COMPLETED');
    assert.equal(begun().cancel('goal-1-cp').pipelineState.goal.status, 'ABORTED');
  });
});
