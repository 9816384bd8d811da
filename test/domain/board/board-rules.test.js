import assert from 'node:assert/strict';
import { structureFaults } from '#src/domain/board/board-rules.js';
import { ExportedTask } from '#src/domain/board/exported-task.js';
import { taskRow } from '#src/domain/board/row.js';
import { stageOf } from '#src/domain/board/stages.js';
import { upstreamFaults } from '#src/domain/board/upstream-rules.js';
import { approval, newTask, through, toReview } from '#support/tasks.js';
import { boardOf, FULL, LEASE, row } from '#support/upstream-boards.js';

const handoffs = (trigger) => ({ handoff_events: [{ trigger }] });
const CLAIM = { assigned_to: 'coder-1', worktree: 'w', lease_expires: LEASE, base_commit: 'b' };
const SUBMITTED = { review_commit: 'c', ...handoffs('submission') };
const REVIEWER = { reviewing_by: 'code-reviewer-1', review_lease_expires: LEASE };

function faultsOf(rows, { missingSpecs, ...rest } = {}) {
  const board = boardOf(rows, rest);
  const context = { pipeline: FULL, missingSpecs };
  return [...structureFaults(board.tasks, context), ...upstreamFaults(board, context)];
}

function assertFaults(rows, expected, rest) {
  const faults = faultsOf(rows, rest);
  assert.equal(faults.length, expected.length, JSON.stringify(faults));
  expected.forEach((pattern, at) =>
    assert.match(`${faults[at].rule} ${faults[at].message}`, pattern),
  );
}

describe("the board's rules", () => {
  it('pass a sound board with a task at every stage', () => {
    const rows = [
      { id: 'draft', status: 'DRAFT', description: 'Later' },
      row('new', 'DRAFT_CODE', { depends_on: ['draft'] }),
      row('coding', 'IMPLEMENTING_CODE', { ...CLAIM, depends_on: ['merged'] }),
      row('old-name', 'CODE_READY_FOR_REVIEW', SUBMITTED),
      row('second', 'REVIEWING_CODE_2', { ...SUBMITTED, ...REVIEWER }),
      row('rejected', 'CODE_REJECTED', { rejection_reason: 'x'.repeat(4096) }),
      row('blocked', 'BLOCKED', { blocked_reason: 'Why', blocked_questions: ['How?'] }),
      row('replaced', 'SUPERSEDED', { rescope_reason: 'Too large' }),
      row('merged', 'MERGED', handoffs('completion')),
    ];
    assertFaults(rows, []);
  });

  it("know each state of the full pipeline by upstream's naming alone", () => {
    for (const { states } of Object.values(FULL['role-pairs'])) {
      for (const [stage, name] of Object.entries(states)) {
        if (name) assert.equal(stageOf(name), stage, name);
      }
    }
    assertFaults([row('a', 'MERGD')], [/^6 Task a has the unknown status "MERGD"/]);
  });

  it('want ids that are unique and can name a branch', () =>
    assertFaults(
      ['a', 'A', 'b..c'].map((id) => row(id, 'DRAFT')),
      [/^1 Task A is a duplicate/, /^1 Task b\.\.c .*holds "\.\."/],
    ));

  it('want a description, and a type that is known', () =>
    assertFaults(
      [row('a', 'DRAFT', { description: '', type: 'coding.' })],
      [/^2 Task a has no description/, /^2 .*unknown type "coding\."\. Did you mean "coding"/],
    ));

  it('want done_when and a spec that exists, past DRAFT', () =>
    assertFaults(
      [row('a', 'DRAFT_CODE', { done_when: '' }), row('b', 'DRAFT_CODE', { spec_ref: 'no.md#x' })],
      [/^2 Task a .*no done_when/, /^2 Task b has the spec no\.md, which does not exist/],
      { missingSpecs: ['no.md'] },
    ));

  it('want a whole claim on a task under way, and none on a new one', () =>
    assertFaults(
      [row('a', 'DRAFT_CODE', CLAIM), row('b', 'IMPLEMENTING_CODE')],
      [/^3 Task a .*assigned/, /^3 Task b .*assigned_to, worktree, lease_expires, base_commit/],
    ));

  it('want the commit under review, and its reviewer', () =>
    assertFaults(
      [row('a', 'CODE_APPROVED', handoffs('submission')), row('b', 'REVIEWING_CODE', SUBMITTED)],
      [/^4 Task a .*no review_commit/, /^4 Task b .*reviewing_by, review_lease_expires/],
    ));

  it('want a reason for a rejection, a block and a replacement', () =>
    assertFaults(
      [
        ...['CODE_REJECTED', 'BLOCKED', 'SUPERSEDED'].map((status) => row(status, status)),
        row('long', 'CODE_REJECTED', { rejection_reason: 'é'.repeat(2049) }),
        row('done', 'MERGED', { worktree: 'w', ...handoffs('completion') }),
      ],
      [
        /rejection_reason/,
        /blocked_reason, blocked_questions/,
        /rescope_reason/,
        /4096/,
        /worktree/,
      ],
    ));

  it('want dependencies that exist, form no cycle, point upstream and merge first', () => {
    const after = (id, other, status = 'DRAFT_CODE', fields) =>
      row(id, status, { depends_on: [other], ...fields });
    assertFaults(
      [
        ...[after('lost', 'gone'), after('a', 'b'), after('b', 'a'), after('self', 'self')],
        after('plan', 'a', 'DRAFT_CODING_PLAN'),
        after('early', 'a', 'IMPLEMENTING_CODE', CLAIM),
      ],
      [/gone, which is not a task/, /a → b → a/, /self → self/, /later step/, /claimed before/],
    );
  });

  it('want one task for each doer, one orchestrator, and a lease for work', () => {
    const agents = [
      { id: 'coder-1', role: 'coder', status: 'WORKING', current_task: 'a' },
      ...[1, 2].map((n) => ({ id: `orchestrator-${n}`, role: 'orchestrator', status: 'IDLE' })),
    ];
    assertFaults(
      ['a', 'b'].map((id) => row(id, 'IMPLEMENTING_CODE', CLAIM)),
      [/^9 Task b is the second/, /^9 Agent coder-1 is WORKING/, /^9 .*more than one orchestrator/],
      { agents },
    );
  });

  it('want no repeat in failed_by, and a failure behind an integration fix', () =>
    assertFaults(
      [row('a', 'DRAFT_CODE', { failed_by: ['x', 'x'], integration_fix: true })],
      [/^13 .*failed_by/, /^13 .*no integration_failed event/],
    ));

  it('want the hand-off event of a submission and of a merge', () =>
    assertFaults(
      [row('a', 'CODE_TO_REVIEW', { review_commit: 'c' }), row('b', 'MERGED', SUBMITTED)],
      [/^14 Task a .*no submission/, /^14 Task b .*no completion/],
    ));

  it("pass Liza's own row of a task at each step from new to approved", () => {
    const steps = [...toReview('c'), approval('c')];
    const stages = [0, ...steps.map((_, at) => at + 1)].map((taken) => {
      const task = through(newTask('a'), steps.slice(0, taken));
      const exported = ExportedTask.parse(taskRow(task, String));
      assert.deepEqual(structureFaults([exported], {}), []);
      return stageOf(exported.status);
    });
    assert.deepEqual(
      [...new Set(stages)],
      ['initial', 'executing', 'submitted', 'reviewing', 'approved'],
    );
  });
});
