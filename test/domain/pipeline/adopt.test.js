import assert from 'node:assert/strict';
import { outputFaults } from '#src/domain/board/board-rules.js';
import { pipelineRows } from '#src/domain/board/pipeline-rows.js';
import { adopt } from '#src/domain/pipeline/adopt.js';
import { newPipelineState } from '#src/domain/pipeline/state.js';
import { fullPipeline } from '#support/full-pipeline-state.js';
import { boardOf, FULL, row } from '#support/upstream-boards.js';

function adopted(from, live = {}, ids = []) {
  const pipelineState = structuredClone({ ...newPipelineState(), ...live });
  adopt(
    { pipelineState, view: { tasks: new Map(ids.map((id) => [id, {}])) } },
    structuredClone(from),
  );
  return pipelineState;
}

describe("adopting a board's pipeline", () => {
  it('takes all of it into a new project, and numbers on from its ids', () => {
    assert.deepEqual(adopted(fullPipeline), { ...fullPipeline, specChangeCount: 2 });
    const specChanges = [{ ...fullPipeline.specChanges[0], id: 'spec-7' }];
    assert.equal(adopted({ specChanges }).specChangeCount, 7);
  });

  it('changes nothing that a live pipeline has, and decides nothing for its tasks', () => {
    const live = { ...fullPipeline, specChangeCount: 2 };
    const other = {
      ...newPipelineState(),
      goal: { ...live.goal, id: 'other' },
      instances: { 'plan/to-code': {}, 'gated/to-code': { released: 'proceed' } },
      replanned: { gated: 'plan' },
      notes: [{ id: 'note-1', message: 'Other' }],
    };
    assert.deepEqual(adopted(other, live, ['plan', 'gated']), live);
    const { instances } = adopted({ instances: { 'new/to-code': { children: [] } } }, live, [
      'plan',
    ]);
    assert.deepEqual(instances, { ...live.instances, 'new/to-code': { children: [] } });
  });

  it('does not bring back a checkpoint or a trip that a person has passed', () => {
    const sprint = { number: 1, status: 'IN_PROGRESS', started: 'then' };
    const breaker = { ...fullPipeline.breaker, tripped: undefined };
    const pipelineState = adopted({ ...fullPipeline, goal: undefined }, { sprint, breaker });
    assert.deepEqual([pipelineState.sprint, pipelineState.breaker], [sprint, breaker]);
  });

  it("takes no planned task, no order, and nothing counted by a lost ledger's sequences", () => {
    const from = { planned: [{ id: 'a' }], orders: [{}], heard: { 1: 2 }, raised: ['task 1 1'] };
    assert.deepEqual(adopted(from), newPipelineState());
  });

  it("wakes nobody for upstream's notes, and loses no matter that was yet to be judged", () => {
    const notes = [{ id: 'note-1' }];
    assert.equal(adopted({ notes }).notes[0].isHandled, true);
    assert.equal(adopted({ notes, raised: [] }).notes[0].isHandled, undefined);

    const pipelineState = {
      ...newPipelineState(),
      raised: ['HUMAN_NOTE note-1', 'HUMAN_NOTE note-2'],
    };
    const atWork = { agenda: [{ wake: 'HUMAN_NOTE', subject: 'note-2' }] };
    assert.deepEqual(pipelineRows(pipelineState, [atWork]).orchestration.raised, [
      'HUMAN_NOTE note-1',
    ]);
  });

  it('is refused for a waiting plan whose output could make no task', () => {
    const faults = (output) => {
      const plan = row('plan', 'MERGED', { role_pair: 'code-planning-pair', output });
      return outputFaults(boardOf([plan]).tasks, FULL).map(({ message }) => message);
    };
    const entry = { desc: 'One', done_when: 'Done', scope: 'Any' };
    assert.deepEqual(faults([entry]), []);
    assert.match(faults([{ ...entry, desc: undefined }])[0], /^Task plan .* "desc" of entry 0/);
    assert.match(faults([{ ...entry, depends_on: ['0'] }])[0], /cycle/);
  });
});
