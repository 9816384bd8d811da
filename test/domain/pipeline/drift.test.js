import assert from 'node:assert/strict';
import { BoardIndex } from '#src/domain/board/board-index.js';
import { watchedSpecs } from '#src/domain/pipeline/drift.js';
import { Board } from '#support/pipeline-board.js';
import { approval, toReview } from '#support/tasks.js';

const accept = { type: 'accept-spec', by: 'you' };

function planned() {
  const board = new Board();
  board.specs.set('s.md#A', { hash: 'a1' }).set('s.md#B', { hash: 'b1' });
  for (const id of ['done', 'approved', 'new']) board.add(id, 'coding-pair', { specRef: 's.md#A' });
  board.add('other', 'coding-pair', { specRef: 's.md#B' }).deliver('done');
  board.play('approved', [...toReview('c'), approval('c')]);
  return board;
}

function edit(board, hash) {
  board.specs.set('s.md#A', { hash });
  return board.settle();
}

const statuses = (board) => ['approved', 'new', 'other'].map(board.status);

describe('a changed spec', () => {
  it('holds the unmerged tasks of its section, and lists the merged ones', () => {
    const board = edit(planned(), 'a2');
    assert.deepEqual(statuses(board), ['BLOCKED', 'BLOCKED', 'DRAFT_CODE']);
    const [{ held, merged }, another] = board.pipelineState.specChanges;
    assert.deepEqual([held, merged, another], [['approved', 'new'], ['done'], undefined]);
    assert.deepEqual(board.wakes, ['SPEC_CHANGED spec-1']);
  });

  it('voids an approval under the old text once it is accepted, and is not raised again', () => {
    const board = edit(planned(), 'a2').command(accept);
    assert.deepEqual(statuses(board), ['DRAFT_CODE', 'DRAFT_CODE', 'DRAFT_CODE']);
    const { approvals, notes } = board.tasks.get('approved');
    assert.deepEqual([approvals, notes.at(-1).kind], [[], 'spec-changed']);
    assert.throws(() => board.command(accept), /None is open/);
  });

  it('lets go by itself when the edit is undone', () => {
    const board = edit(edit(planned(), 'a2'), 'a1');
    assert.deepEqual(statuses(board), ['CODE_APPROVED', 'DRAFT_CODE', 'DRAFT_CODE']);
    assert.deepEqual(board.pipelineState.specChanges, []);
  });

  it('takes no decision on one version for a decision on the next', () => {
    const board = edit(edit(planned(), 'a2'), 'a3');
    assert.throws(() => board.command({ ...accept, change: 'spec-1' }), /Open ones: spec-2/);
    assert.equal(board.status('new'), 'BLOCKED');
  });

  it('is accepted by its id or its section, and lets go of that one alone', () => {
    for (const change of ['spec-1', 's.md#A']) {
      const board = edit(planned(), 'a2');
      board.specs.set('s.md#B', { hash: 'b2' });
      board.settle().command({ ...accept, change });
      assert.deepEqual(statuses(board), ['DRAFT_CODE', 'DRAFT_CODE', 'BLOCKED']);
    }
  });

  it('is raised again by a later edit, and the orchestrator may accept it', () => {
    const board = edit(
      edit(planned(), 'a2').judge({ command: 'accept-spec-change', id: 'spec-1' }),
      'a3',
    );
    assert.deepEqual([board.wakes, board.status('new')], [['SPEC_CHANGED spec-2'], 'BLOCKED']);
    assert.equal(
      board.judge({ command: 'accept-spec-change', id: 'spec-2' }).status('new'),
      'DRAFT_CODE',
    );
  });

  it('lifts no block that a task has for a reason of its own, when it is accepted', () => {
    const board = edit(planned().block('new'), 'a2').command({ ...accept, reason: 'Fine' });
    assert.deepEqual(statuses(board), ['DRAFT_CODE', 'BLOCKED', 'DRAFT_CODE']);
    const { by, reason } = board.pipelineState.specChanges[0].decision;
    assert.deepEqual([by, reason], ['you', 'Fine']);
  });

  it('lets go of tasks that were held for an edit which a second one overtook', () => {
    const board = edit(edit(planned(), 'a2'), 'a3').command(accept);
    assert.deepEqual(statuses(board), ['DRAFT_CODE', 'DRAFT_CODE', 'DRAFT_CODE']);
    assert.equal(board.tasks.get('new').specHash, 'a3');
  });

  it('is no news to the task that wrote the new text', () => {
    const board = planned();
    board.tasks.get('done').ownSpecHash = 'a2';
    assert.deepEqual(edit(board, 'a2').pipelineState.specChanges[0].merged, []);
  });

  it('is told once, and no longer lists a task that was cancelled meanwhile', () => {
    const board = edit(planned(), 'a2').cancel('new');
    const told = board.news.filter(({ action }) => action === 'spec_changed');
    assert.deepEqual(
      told.map(({ detail }) => detail),
      ['s.md#A; held: approved, new; merged before: done'],
    );
    assert.deepEqual(board.pipelineState.specChanges[0].held, ['approved']);
  });

  it('is not raised for what was merged before the latest goal', () => {
    const board = edit(planned().cancel('approved').cancel('new').goal(), 'a2');
    assert.deepEqual(board.pipelineState.specChanges, []);
  });

  it('is watched for unfinished and merged tasks, and not for cancelled ones', () => {
    const watched = ({ tasks, pipelineState }) => [
      ...new Set(watchedSpecs(new BoardIndex(tasks.values()), pipelineState)),
    ];
    const board = planned();
    assert.deepEqual(watched(board).sort(), ['s.md#A', 's.md#B']);
    assert.deepEqual(watched(board.cancel('approved').cancel('new').cancel('other')), ['s.md#A']);
  });
});
