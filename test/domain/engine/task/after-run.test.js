import assert from 'node:assert/strict';
import { nextStep } from '#src/domain/engine/task/step.js';
import { isFinished, statusOf } from '#src/domain/engine/task/task.js';
import { approval, CLAIM, doer, lastEvent, newTask, NOW, PAIR } from '#support/tasks.js';
import { reviewer, through, toReview, within } from '#support/tasks.js';

const after = (...steps) => through(newTask('t'), steps);
const times = (count, ...steps) => Array(count).fill(steps).flat();
const SUBMIT = doer('submitted', {}, { checkpoint: '{}' });

describe('the end of a run', () => {
  it('is taken only from the side whose turn it is', () => {
    assert.throws(() => after(CLAIM, approval('c')), /result of a reviewer/);
    assert.throws(() => after(...toReview('c'), SUBMIT), /result of a doer/);
    assert.throws(() => after(SUBMIT), /result of a doer/);
  });

  it("is a failure if it is the other side's closing command, or approves another commit", () => {
    for (const type of ['submitted', 'handoff', 'forked', 'overflowed']) {
      const task = after(...toReview('c'), reviewer(type));
      assert.deepEqual(
        [task.phase, lastEvent(task)],
        [{ name: 'reviewing', commit: 'c' }, 'run_failed'],
        type,
      );
    }
    for (const type of ['approved', 'rejected']) {
      const task = after(CLAIM, doer(type, { accepted: [] }));
      assert.deepEqual([nextStep(task), lastEvent(task)], ['claim', 'run_failed'], type);
    }
    const other = after(...toReview('c'), approval('d'));
    assert.deepEqual([nextStep(other), other.approvals], ['review', []]);
  });

  it('is on record for its cost, whatever its outcome', () => {
    const types = ['failed', 'silent', 'stopped', 'killed', 'spent', 'logged-out', 'unusable'];
    const { runs } = after(...toReview('c'), ...types.map((type) => reviewer(type)));
    assert.deepEqual(
      runs.map(({ outcome }) => outcome),
      ['submitted', ...types],
    );
  });

  it('resumes the conversation at no iteration if it was only interrupted', () => {
    const conversation = { id: 'talk' };
    for (const type of ['stopped', 'killed', 'crowded', 'spent', 'logged-out', 'unavailable']) {
      const task = after(CLAIM, doer(type, {}, { conversation }));
      assert.deepEqual(
        [nextStep(task), task.phase.nudge, task.iteration, task.conversation],
        ['doer', 'interrupted', 1, conversation],
        type,
      );
    }
  });

  it("keeps a reviewer's conversation and vendor apart from the doer's", () => {
    const task = after(...toReview('c'), reviewer('stopped', {}, { conversation: { id: 'own' } }));
    assert.deepEqual(
      [task.phase.conversation, task.conversation, task.doerVendors],
      [{ id: 'own' }, undefined, ['doer']],
    );
  });

  it('adds to what earlier runs declared, reported and set, and to their checkpoint', () => {
    const first = { checkpoint: '{}', declared: 'd1', reported: 'r1', output: 'o1', vendor: 'x' };
    const second = { declared: 'd2', reported: 'r2' };
    const task = after(
      CLAIM,
      doer('stopped', {}, first),
      doer('stopped'),
      doer('submitted', {}, second),
    );
    assert.deepEqual(
      [nextStep(task), task.declared, task.output, task.doerVendors],
      ['commit', ['d1', 'd2'], 'o1', ['x', 'doer']],
    );
    assert.deepEqual(
      task.reports.map(({ requests }) => requests),
      ['r1', 'r2'],
    );
    assert.deepEqual(
      task.history.map(({ event }) => event),
      [
        'created',
        'claimed',
        'pre_execution_checkpoint',
        'task_output_set',
        'run_stopped',
        'run_stopped',
      ],
    );
  });

  it('passes damage and a lost login on, for the project to hold', () => {
    const task = after(CLAIM, doer('logged-out', {}, { damage: 'It moved main.' }));
    assert.deepEqual(task.damage, { step: 2, reason: 'It moved main.' });
    assert.deepEqual(task.loggedOut, { step: 2, reason: 'why' });
    assert.equal(after(CLAIM, SUBMIT).damage, undefined);
  });

  it("puts an agent's questions to a person, and starts its side over afterwards", () => {
    const asks = { questions: ['Which one?'] };
    assert.deepEqual(after(CLAIM, doer('blocked', asks)).phase, {
      ...{ name: 'blocked', reason: 'why', questions: ['Which one?'], cause: 'asked' },
      resume: { name: 'initial' },
    });
    const { phase } = after(...toReview('c'), reviewer('blocked', asks, { conversation: {} }));
    assert.deepEqual(phase.resume, { name: 'reviewing', commit: 'c' });
  });

  it('hands an overflowed doer over to a new one', () => {
    const task = after(CLAIM, doer('overflowed'));
    assert.deepEqual(
      [nextStep(task), task.notes[0].kind, task.streaks.failed],
      ['claim', 'handoff', 0],
    );
    const handed = after(CLAIM, doer('handoff', { note: 'Half' }, { conversation: {} }));
    assert.deepEqual(
      [handed.conversation, handed.notes],
      [undefined, [{ kind: 'handoff', text: 'Half' }]],
    );
  });

  it('finishes an orchestration that ends in silence, and fails one that overflows', () => {
    const agenda = through(newTask('_duty', { agenda: [] }), [CLAIM]);
    const done = through(agenda, [doer('silent')]);
    assert.deepEqual([statusOf(done), isFinished(done)], ['DONE', true]);
    assert.equal(lastEvent(through(agenda, [doer('overflowed')])), 'run_failed');
  });
});

describe('a run that would be paid for again and again', () => {
  it('blocks its task at the third failure in a row, and the doer is told each cause', () => {
    const twice = after(...times(2, CLAIM, doer('failed')));
    assert.equal(nextStep(twice), 'claim');
    const { phase, notes } = through(twice, [CLAIM, doer('failed')]);
    assert.equal(phase.reason, 'The doer failed 3 times in a row. why');
    assert.deepEqual(notes, times(3, { kind: 'failed', text: 'why' }));
    assert.equal(through(twice, [CLAIM, SUBMIT]).streaks.failed, 0);
  });

  it('blocks it at the sixth death in a row', () => {
    const five = after(CLAIM, ...times(4, doer('killed')), doer('forgotten'));
    assert.deepEqual([nextStep(five), lastEvent(five)], ['doer', 'conversation_lost']);
    assert.match(through(five, [doer('killed')]).phase.reason, /died 6 times/);
  });

  it('blocks it at once for a limit on every run, or a CLI that cannot work', () => {
    const { phase } = after(CLAIM, doer('spent', { limit: 'run_tool_calls' }));
    assert.equal(phase.isOverBudget, true);
    assert.match(phase.reason, /liza budget --run-tool-calls MORE/);
    assert.equal(statusOf(after(CLAIM, doer('unusable'))), 'BLOCKED');
  });

  it("heeds a pull request's reaction to a stuck agent", () => {
    const delivery = { reactions: { agent_stuck: { action: 'notify' } } };
    const { phase } = through(newTask('t', { delivery }), [CLAIM, doer('failed')]);
    assert.match(phase.reason, /reactions\.agent_stuck/);
  });

  it('is for the orchestrator to judge once its iterations or reviews are used up', () => {
    for (const limit of ['maxCoderIterations', 'maxReviewCycles']) {
      const steps = [...toReview('c'), reviewer('rejected')];
      assert.equal(through(newTask('t'), steps, within({ [limit]: 1 })).phase.cause, 'exhausted');
    }
  });
});

describe('an approval', () => {
  it('cannot lower the impact that the doer named', () => {
    const steps = [CLAIM, doer('stopped', {}, { impact: 'architecture' })];
    assert.equal(
      after(...steps, ...toReview('c').slice(1), approval('c', { impact: 'standard' })).impact,
      'architecture',
    );
  });

  it('is kept with the commit, the run and the vendor that gave it', () => {
    assert.deepEqual(after(...toReview('c'), approval('c', { model: 'm' })).approvals, [
      {
        ...{ commit: 'c', run: 5, agent: 'reviewer-1', provider: 'script', vendor: 'reviewer' },
        ...{ model: 'm', time: NOW.time, accepted: [], evidence: undefined },
      },
    ]);
  });

  it('of work that merges nothing ends the task, with no gate and no merge', () => {
    const ending = (pair, output) =>
      through(newTask('t', { pair, output }), [
        ...[CLAIM, SUBMIT, { type: 'committed', commit: 'c', mergesNothing: true }],
        approval('c'),
      ]);
    const analysis = { ...PAIR, cleanState: 'CLEAN' };
    const tasks = [
      ending(PAIR),
      ending(analysis),
      ending(analysis, '[]'),
      ending(analysis, '[{}]'),
    ];
    assert.deepEqual(tasks.map(statusOf), ['MERGED', 'CLEAN', 'CLEAN', 'CODE_APPROVED']);
    assert.deepEqual(tasks.map(nextStep), times(4, 'retire'));
  });
});
