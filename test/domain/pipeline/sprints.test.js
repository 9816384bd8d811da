import assert from 'node:assert/strict';
import { NO_USAGE } from '#src/domain/engine/budget/usage.js';
import { sprintReport } from '#src/domain/pipeline/sprint-report.js';
import { Board, subtask } from '#support/pipeline-board.js';
import { reviewer, toReview } from '#support/tasks.js';

const PLAN = 'code-planning-pair';
const one = [subtask('One')];

describe('a sprint', () => {
  it('comes to a checkpoint only when nothing else can go on, and says what it made', () => {
    const board = new Board().add('p', PLAN).add('c', 'coding-pair').deliver('p', one);
    assert.equal(board.hold, undefined);
    board.deliver('c');
    assert.match(
      board.hold.reason,
      /Sprint 1 is at a checkpoint: its plans wait.*code-plan-to-coding/,
    );
    assert.equal(board.hold.parks, false);
    const { made, metrics } = board.pipelineState.sprint.summary;
    assert.deepEqual([made.map(({ id }) => id), metrics.tasks_done], [['p', 'c'], 2]);
  });

  it('counts its own rounds and verdicts, and none of the sprint before', () => {
    const board = new Board().add('earlier', PLAN).deliver('earlier', one).resume();
    board.add('p', PLAN).deliver('p', one);
    board.play('earlier-code-0', [...toReview('c'), reviewer('rejected')]);
    const { metrics } = board.deliver('earlier-code-0').pipelineState.sprint.summary;
    assert.deepEqual(
      [metrics.iterations_total, metrics.review_verdict_count, metrics.review_verdict_rejections],
      [3, 3, 1],
    );
    assert.equal(metrics.review_verdict_approval_rate_percent, 67);
  });

  it('comes to no checkpoint while a task that was begun goes on, and counts a blocked one', () => {
    const board = new Board().add('p', PLAN).add('c', 'coding-pair');
    board.run('c', { type: 'stopped' });
    assert.equal(board.deliver('p', one).hold, undefined);
    board.play('c', [{ type: 'faulted', reason: 'No disk' }]);
    const { tasks_done, tasks_in_progress, tasks_blocked } =
      board.settle().pipelineState.sprint.summary.metrics;
    assert.deepEqual([tasks_done, tasks_in_progress, tasks_blocked], [1, 0, 1]);
  });

  it('is archived by resume, which fires what was shown, so that one proceed more is no error', () => {
    const board = new Board()
      .add('p', PLAN)
      .add('q', PLAN)
      .deliver('p', one)
      .deliver('q', one)
      .resume();
    assert.deepEqual(board.open, ['p-code-0', 'q-code-0']);
    assert.deepEqual(
      [board.pipelineState.sprint.number, board.pipelineState.pastSprints[0].status],
      [2, 'COMPLETED'],
    );
    board.command({ type: 'proceed', task: 'p' });
    assert.throws(() => board.command({ type: 'proceed', task: 'p' }), /fired already/);
  });

  it('lets no resume fire a plan that the person has not been shown', () => {
    const board = new Board().add('p', PLAN).add('c', 'coding-pair').deliver('p', one);
    assert.deepEqual(board.command({ type: 'resume', afterPause: true }).open, ['c']);
    assert.deepEqual(board.resume().open, ['c']);
  });

  it("parks agents at a person's checkpoint, which auto_resume does not pass, and then goes on", () => {
    const board = new Board({ config: { auto_resume: true } }).add('c', 'coding-pair');
    assert.equal(board.command({ type: 'checkpoint' }).hold.parks, true);
    assert.deepEqual([board.resume().hold, board.pipelineState.sprint.number], [undefined, 1]);
  });

  it("turns a plan's checkpoint into a person's when they call one with work under way", () => {
    const call = { type: 'checkpoint', reason: 'Wait.' };
    const board = new Board().add('p', PLAN).deliver('p', one);
    assert.equal(board.command(call).hold.parks, false);
    board.put('c', 'coding-pair');
    assert.match(board.command(call).hold.reason, /you asked for one\. Wait\.$/);
    assert.equal(board.hold.parks, true);
  });

  it('sums the cost of its own runs alone, and lists its own tasks', () => {
    const board = new Board();
    function plan(id, costUsd) {
      const [run] = board.add(id, PLAN).deliver(id, one).tasks.get(id).runs;
      Object.assign(run, { usage: { ...NO_USAGE, costUsd }, ended: board.now().time });
      return board.settle();
    }
    plan('earlier', 1).resume();
    const { usage, made } = plan('p', 2).cancel('earlier-code-0').pipelineState.sprint.summary;
    assert.deepEqual([usage.costUsd, made.map(({ id }) => id)], [2, ['p']]);
  });

  it('lets the resume that ends a pause fire nothing, unless a checkpoint showed it', () => {
    const afterPause = { type: 'resume', afterPause: true };
    const board = new Board().add('p', PLAN).add('c', 'coding-pair').deliver('p', one);
    assert.deepEqual(board.command(afterPause).open, ['c']);
    assert.deepEqual(board.deliver('c').command(afterPause).open, ['p-code-0']);
  });

  it('is reported with what it made, and the command for each thing that waits', () => {
    const { sprint, waiting } = new Board().add('p', PLAN).deliver('p', one).pipelineState;
    const report = sprintReport(sprint, waiting, 'integration');
    assert.match(report, /^Sprint 1 made:\n- p \(MERGED\)/);
    assert.match(report, /To read: liza get p\.output/);
    assert.match(report, /- liza proceed p code-plan-to-coding makes tasks for coding-pair\n/);
  });

  it('has its report cut a long list short, and say how much is left out', () => {
    const { sprint } = new Board().add('p', PLAN).deliver('p', one).pipelineState;
    sprint.summary.toRead = Array.from({ length: 32 }, (_, at) => `${at}.md`);
    const report = sprintReport(sprint, [], 'integration');
    assert.match(report, /git show integration:FILE:\n- 0\.md\n[^]*- 29\.md\n- and 2 more\n/);
    assert.doesNotMatch(report, /liza (resume|replan)/);
  });

  it('ends at its deadline', () => {
    for (const auto_resume of [false, true]) {
      const board = new Board({ config: { sprint_deadline: '1h', auto_resume } }).add(
        'c',
        'coding-pair',
      );
      assert.equal(board.hold, undefined);
      board.clock += 3_600_000;
      board.settle();
      if (auto_resume)
        assert.deepEqual([board.hold, board.pipelineState.sprint.number], [undefined, 2]);
      else assert.match(board.hold.reason, /passed sprint_deadline/);
    }
  });
});

describe('the breaker', () => {
  const loop = {
    command: 'record-anomaly',
    type: 'retry_loop',
    details: { count: 3, error_pattern: 'ETIMEDOUT' },
  };

  it('parks everything, auto_resume or not, and after a resume needs new evidence', () => {
    const board = new Board({ config: { auto_resume: true } });
    for (const id of ['a', 'b', 'c']) board.add(id, 'coding-pair').block(id, loop);
    assert.deepEqual([board.hold.kind, board.hold.parks], ['breaker', true]);
    assert.match(board.hold.reason, /retry_cluster/);
    assert.equal(board.resume().hold, undefined);
    assert.equal(board.pipelineState.breaker.history.length, 1);
  });

  it('keeps the orchestrator from running while it is tripped', () => {
    const board = new Board();
    for (const id of ['a', 'b', 'c']) board.put(id, 'coding-pair');
    const blocked = { type: 'blocked', reason: 'Stuck', questions: [] };
    for (const id of board.open) board.run(id, blocked, { reported: JSON.stringify([loop]) });
    assert.deepEqual(board.settle().wakes, []);
    assert.equal(board.resume().wakes.length, 3);
  });

  it('only tells of a pattern, and once, if it is set to warn', () => {
    const board = new Board({ config: { breaker: { mode: 'warn' } } });
    for (const id of ['a', 'b', 'c']) board.add(id, 'coding-pair').block(id, loop);
    const told = board.settle().news.filter(({ detail }) => detail.startsWith('retry_cluster'));
    assert.deepEqual(
      [board.hold, told.map(({ action }) => action)],
      [undefined, ['pattern_warning']],
    );
  });
});
