import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toYaml } from '#dist/adapters/exports/state.js';
import { readBoardFile } from '#dist/adapters/exports/read-board.js';
import { pipelineRows } from '#dist/domain/board/pipeline-rows.js';
import { newPipelineState } from '#dist/domain/pipeline/state.js';
import { fullPipeline } from '../../support/full-pipeline-state.js';

const plain = (value) => JSON.parse(JSON.stringify(value));

describe('reading an export', () => {
  let folder;
  before(async () => (folder = await mkdtemp(join(tmpdir(), 'liza-'))));
  after(() => rm(folder, { recursive: true }));
  const read = async (text) => {
    await writeFile(join(folder, 'state.yaml'), text);
    return readBoardFile(join(folder, 'state.yaml'));
  };

  it('takes a BOM, CRLF and keywords in any letter case', async () => {
    const text = '\uFEFFtasks:\r\n  - { id: a, description: A, status: merged, type: Coding }\r\n';
    const [{ status, type }] = (await read(text)).tasks;
    assert.deepEqual([status, type], ['MERGED', 'coding']);
  });

  it('keeps the spelling of text that looks like a number, and takes quoted numbers', async () => {
    const { tasks } = await read(`version: "1"
tasks:
  - &a { id: 1.10, status: MERGED, description: true, merge_commit: 0123e45, priority: "2" }
  - { <<: *a, id: 007, depends_on: [1.10], budget_share: 0.50, integration_fix: yes }`);
    assert.deepEqual(
      tasks.map((task) => [task.id, task.description, task.merge_commit, task.priority]),
      [
        ['1.10', 'true', '0123e45', 2],
        ['007', 'true', '0123e45', 2],
      ],
    );
    const { depends_on, budget_share, integration_fix } = tasks[1];
    assert.deepEqual([depends_on, budget_share, integration_fix], [['1.10'], 0.5, true]);
  });

  it("reads a run's times in UTC, and refuses a day that the budget could not compare", async () => {
    const withDay = (day) => `tasks:
  - id: a
    status: MERGED
    runs:
      - { role_type: doer, agent: a, provider: a, outcome: submitted, day: ${day},
          started: 2026-03-01 05:30:00+05:30, ended: 2026-03-01T01:00:00Z }`;
    const [{ runs }] = (await read(withDay('2026-03-01'))).tasks;
    assert.deepEqual([runs[0].started, runs[0].day], ['2026-03-01T00:00:00.000Z', '2026-03-01']);
    await assert.rejects(read(withDay('01/03/2026')), /task 1: runs.0.day is not a day such as/);
  });

  it('names the line and cause of broken YAML, and not the code in a text', async () => {
    const start = 'tasks:\n  - id: a\n    description: |\n      // code\n';
    await assert.rejects(read(`${start}\tstatus: DRAFT`), /state.yaml:5: a tab indents/);
    await assert.rejects(read(`${start}<<<<<<< HEAD\na: b`), /state.yaml:5: .*conflict marker/);
  });

  it('refuses a newer format, and names a task that lacks a field', async () => {
    await assert.rejects(read('version: 2\n'), /format 2\. Upgrade Liza/);
    await assert.rejects(read('tasks: [{ id: a, description: A }]'), /task 1: status/);
  });

  it('gives back the pipeline that was exported', async () => {
    for (const pipelineState of [newPipelineState(), fullPipeline]) {
      const board = await read(toYaml({ project: 'p', tasks: [], ...pipelineRows(pipelineState) }));
      assert.equal(board.isUpstream, false);
      assert.deepEqual({ ...newPipelineState(), ...plain(board.pipelineState) }, pipelineState);
    }
  });

  it('does not export a transition as fired while its children are on their way', () => {
    const pipelineState = { ...fullPipeline, planned: [{ id: 'plan-code-0' }] };
    assert.equal(pipelineRows(pipelineState).transitions[0].children, undefined);
  });

  it("reads upstream's records, with their times in UTC and the year 1 as unset", async () => {
    const { isUpstream, pipelineState, agents } = await read(`
goal: { id: g, spec_ref: s.md, created: "2026-03-01T10:00:00.123456+02:00", status: IN_PROGRESS }
tasks:
  - { id: plan, status: MERGED, transitions_executed: { to-code: true, other: false } }
  - { id: kid, status: DRAFT_CODE, parent_task: plan }
agents: { coder-1: { role: coder, pid: none } }
sprint:
  { number: 2, status: CHECKPOINT, checkpoint_trigger: SPRINT_COMPLETE,
    timeline: { started: 2026-03-02T00:00:00-05:00, ended: 0001-01-01T00:00:00Z } }
sprint_history: [{ number: 1, status: COMPLETED, ended: 2026-03-02T00:00:00Z }]
anomalies: [{ timestamp: 2026-03-02T06:00:00Z, task: kid, reporter: coder-1, type: workaround }]
spec_changes: [{ timestamp: 2026-03-02T06:00:00Z, spec: s.md, change: Clearer, triggered_by: kid }]
circuit_breaker:
  status: TRIGGERED
  current_trigger: { timestamp: 2026-03-03T00:00:00Z, pattern: retry_cluster, severity: FLAW }
  history: [{ timestamp: 2026-03-02T07:00:00Z, pattern: x, resolved_at: 2026-03-02T09:00:00+01:00 }]
`);
    assert.deepEqual(
      [isUpstream, pipelineState.goal.isPlanned, agents[0].pid],
      [true, true, undefined],
    );
    assert.equal(pipelineState.goal.created, '2026-03-01T08:00:00.123Z');
    assert.deepEqual(pipelineState.instances, { 'plan/to-code': { children: ['kid'] } });
    const started = '2026-03-02T05:00:00.000Z';
    const checkpoint = { trigger: 'REQUESTED', time: started };
    assert.deepEqual(plain(pipelineState.sprint), {
      number: 2,
      status: 'CHECKPOINT',
      started,
      checkpoint,
    });
    assert.equal(pipelineState.pastSprints[0].ended, '2026-03-02T00:00:00.000Z');
    assert.deepEqual(
      [pipelineState.anomalies[0].id, pipelineState.anomalies[0].agent],
      ['anomaly-1', 'coder-1'],
    );
    assert.equal(pipelineState.specChanges[0].decision.reason, 'Clearer');
    assert.equal(pipelineState.breaker.tripped.patterns[0].name, 'retry_cluster');
    assert.equal(pipelineState.breaker.mutedUntil, '2026-03-02T08:00:00.000Z');
  });

  it('refuses a time that has no zone, and a file that is no board', async () => {
    const task = 'tasks: [{ id: a, status: DRAFT, created: 01/02/2026 }]';
    await assert.rejects(read(task), /task 1: created is not a time with its zone/);
    await assert.rejects(read('pipeline: {}'), /no key "tasks"/);
  });
});
