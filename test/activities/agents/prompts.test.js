import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { storeText } from '#dist/adapters/store/texts.js';
import { packagePath } from '#dist/adapters/system/places.js';
import { NO_USAGE } from '#dist/domain/engine/budget/usage.js';
import { createBoard } from '#support/prompts.js';

const SPEC = `# Shop\n\n## Cart\n\nA cart adds up.\n\n## Tax\n\n${'Tax is due. '.repeat(1000)}The end.\n`;
const GOAL = {
  id: 'goal-1',
  description: 'Open a shop',
  specRef: 'spec.md',
  status: 'IN_PROGRESS',
};
const ROLES = readdirSync(packagePath('contracts/roles')).map((file) => file.slice(0, -3));
const craftOf = (role) => readFileSync(packagePath('contracts/roles', `${role}.md`), 'utf8').trim();
const at = (hour) => `2020-01-01T0${hour}:00:00.000Z`;
const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const before = (prompt) => prompt.slice(0, prompt.search(/^# Task /m));

function assertHolds(prompt, present, absent = []) {
  for (const text of present) assert.ok(prompt.includes(text), `No "${text}" in:\n${prompt}`);
  for (const text of absent) assert.ok(!prompt.includes(text), `"${text}" in:\n${prompt}`);
}

describe('prompts', () => {
  let board;
  beforeEach(async () => {
    board = await createBoard({ 'spec.md': SPEC });
    await board.steer({ goal: { ...GOAL, baseCommit: 'abc123' } });
  });
  afterEach(() => board.repo.remove());

  it('give every role its craft, and under 12 KB before the task on a crowded board', async () => {
    const long = '長い説明 '.repeat(2000);
    const ids = many(200, (n) => `${'a-long-id-'.repeat(8)}${n}`);
    const fields = { description: long, documents: [long] };
    await board.record(...ids.map((id) => board.task(id, 'coding-pair', fields)));
    await board.steer({
      goal: { ...GOAL, description: long, specRef: long },
      instances: { origin: { children: ids } },
      lessons: many(300, (n) => ({ text: 'Mind the gap. '.repeat(1 + (n % 9)) })),
      notes: many(50, () => ({ for: 'all', time: at(1), message: long })),
    });
    await board.repo.write({
      '.liza/context.md': long,
      '.liza/lessons.md': many(100, (n) => `- Rule ${n}\n`).join(''),
    });
    board.settings.checks = many(40, (n) => ({ run: `npm run a-check-with-a-long-name-${n}` }));
    const names = many(50, (n) => `docs/a-document-${n}.md`);

    assert.equal(ROLES.length, 17);
    for (const name of ROLES) {
      const crowded = { description: long, skills: names, 'mandatory-docs': names };
      board.pipeline.roles[name] = { timeouts: {}, ...board.pipeline.roles[name], ...crowded };
    }
    const { 'role-pairs': pairs } = board.pipeline;
    const audit = { doer: 'security-auditor', reviewer: 'security-audit-reviewer' };
    pairs['audit-pair'] = { ...pairs['integration-pair'], ...audit };
    const prompts = [];
    for (const [name, pair] of Object.entries(pairs)) {
      const task = board.task(ids[99], name, { goal: GOAL.id, origin: 'origin', parents: ids });
      prompts.push(
        [pair.doer, await board.doer(task)],
        [pair.reviewer, await board.reviewer(task)],
      );
    }
    prompts.push(['tester', await board.tester(board.task(ids[99], 'coding-pair'))]);
    for (const role of ['orchestrator', 'sprint-analyzer']) {
      prompts.push([role, await board.agenda(role, { wake: 'SPRINT_COMPLETE', subject: '1' })]);
    }
    assert.deepEqual([...new Set(prompts.map(([role]) => role))].sort(), ROLES.toSorted());
    for (const [role, prompt] of prompts) {
      assertHolds(before(prompt), [craftOf(role), names[0]], ['{{']);
      const bytes = Buffer.byteLength(before(prompt));
      assert.ok(bytes < 12_000, `${role}: ${bytes} bytes`);
    }
  });

  it('give a tester each criterion once, with its number', async () => {
    const prompt = await board.tester(
      board.task('a', 'coding-pair', { doneWhen: '- It adds\n- It rounds' }),
    );
    assert.deepEqual(prompt.match(/.*It (adds|rounds)/g), ['1. It adds', '2. It rounds']);
  });

  it('remind a doer of the doubts that no reviewer has seen', async () => {
    const doerReport = JSON.stringify({ doubts: ['Is 1 right?'] });
    const task = board.task('a', 'coding-pair', { doerReport });
    for (const conversation of [undefined, { heard: 0 }])
      assertHolds(await board.doer(task, conversation), ['- Is 1 right?', 'again, with `--doubt`']);
    assertHolds(await board.doer(board.task('a', 'coding-pair')), [], ['No reviewer has seen']);
  });

  it('begin alike for all tasks of a role', async () => {
    for (const ask of [board.doer, board.reviewer]) {
      const one = await ask(board.task('one', 'architecture-pair'));
      const two = await ask(board.task('two', 'architecture-pair', { reviewCommit: 'HEAD' }));
      assert.equal(before(one), before(two));
    }
  });

  it("take a role's prompt file over its built-in, and a description for want of either", async () => {
    const task = board.task('a', 'coding-pair');
    board.settings.prompts = { coder: 'Write it in {{role}} verse.' };
    const own = ['Write it in {{role}} verse.', 'submit-for-review'];
    assertHolds(await board.doer(task), own, [craftOf('coder')]);
    task.pair.doer = { name: 'constructor', displayName: 'Builder', description: 'Lays bricks' };
    assertHolds(await board.doer(task), ['You are the Builder', 'Lays bricks', 'write-checkpoint']);
  });

  it('ask for tests of a coder alone, and for output where it leads somewhere', async () => {
    const prompt = (pair) => board.doer(board.task('a', pair));
    const [tests, output, direct] = ['with tests', 'set-task-output', 'coding_allocation'];
    assertHolds(await prompt('coding-pair'), [tests, 'record-discovery'], [output]);
    assertHolds(await prompt('us-writing-pair'), [], [tests, output]);
    assertHolds(await prompt('integration-pair'), [output, 'submit-for-review'], ['--message']);
    const root = 'must name its section in';
    assertHolds(
      await prompt('code-planning-pair'),
      [output, 'for the Coder'],
      [tests, direct, root],
    );
    assertHolds(await prompt('code-planning-main-pair'), [`${root} \`plan_ref\``], [tests]);
    assertHolds(await prompt('architecture-pair'), [direct, 'for the Code Planner'], [tests]);
  });

  it('list only the commands that the role may run', async () => {
    const task = board.task('a', 'coding-pair');
    assertHolds(await board.doer(task), ['liza handoff'], ['submit-verdict']);
    const notes = many(3, () => ({ kind: 'handoff', text: 'Half' }));
    const rejected = { ...task, notes: [{ kind: 'review', text: 'Too slow' }, ...notes] };
    assertHolds(await board.doer(rejected), ['Too slow', 'Half'], ['liza handoff']);
    task.pair.doer.operations = ['submit-for-review'];
    assertHolds(await board.doer(task), ['liza record-anomaly'], ['liza handoff']);
  });

  it('quote the part of the spec that the task names', async () => {
    const prompt = (specRef, specText) =>
      board.doer(board.task('a', 'coding-pair', { specRef, specText }));
    assertHolds(await prompt('spec.md#cart'), ['A cart adds up.'], ['Tax is due']);
    assertHolds(await prompt('spec.md#Tax'), ['Tax is due', 'rest of that section'], ['The end.']);
    assertHolds(await prompt('spec.md'), ['read spec.md first'], ['A cart adds up.']);
    assertHolds(await prompt('gone.md#Cart'), ['gone.md#Cart. Read it first.']);
    const edited = SPEC.replace('The end', 'Not committed');
    assertHolds(await prompt('spec.md#Tax', edited), ['Not committed'], ['A cart adds up.']);

    const notes = [{ kind: 'spec-changed', text: 'spec.md#Cart' }];
    const changed = board.task('a', 'coding-pair', { specRef: 'spec.md#Cart', notes });
    assertHolds(await board.doer(changed, { heard: 0 }), ['has changed', 'A cart adds up.']);
  });

  it("place a task among its kin, with its role's lessons and the notes for it", async () => {
    const task = board.task('b', 'coding-pair', {
      ...{ goal: GOAL.id, origin: 'plan/code', parents: ['plan'], validation: ['make try'] },
      refs: { plan_ref: 'plan.md#B' },
      runs: [
        { roleType: 'doer', outcome: 'submitted', started: at(2) },
        { roleType: 'doer', outcome: 'unavailable', started: at(4) },
      ],
    });
    const plan = board.task('plan', 'code-planning-pair', { documents: ['plan.md'] });
    await board.record(task, plan, board.task('a', 'coding-pair'));
    await board.steer({
      instances: { 'plan/code': { children: ['a', 'b'] } },
      lessons: [
        { text: 'For all' },
        { text: 'Mine', role: 'coder' },
        { text: 'Theirs', role: 'x' },
      ],
      notes: [
        { for: 'all', time: at(1), message: 'Early word' },
        { for: 'b', time: at(3), message: 'Late word' },
        { for: 'a', time: at(3), message: 'Other word' },
      ],
    });
    const shared = ['Open a shop', 'wrote plan.md): Do plan', '- a (DRAFT_CODE): Do a', 'For all'];
    shared.push('plan.md#B', 'make try', 'Early word', 'Late word');
    assertHolds(await board.doer(task), [...shared, 'Mine'], ['- b (', 'Theirs', 'Other word']);
    assertHolds(await board.reviewer(task), shared, ['Mine']);
    assertHolds(await board.doer(task, { heard: 0 }), ['Late word'], ['Early word', 'Open a shop']);
  });

  it('show a reviewer the output, and no diff or receipts where nothing merges', async () => {
    const output = JSON.stringify([{ desc: 'Add a cart' }]);
    const plan = board.task('a', 'code-planning-pair', { output });
    const entry = '0: {"desc":"Add a cart"}';
    assertHolds(await board.reviewer(plan), [entry, '+a new line', '# What Liza ran']);

    const analysis = board.task('a', 'integration-pair', { goal: GOAL.id, mergesNothing: true });
    const range = `abc123..${board.baseCommit}`;
    assertHolds(await board.doer(analysis), [range, '`[]`'], ['with tests']);
    const absent = ['# The change', '# What Liza ran'];
    assertHolds(await board.reviewer(analysis), [range, 'There are none'], absent);
    assertHolds(await board.reviewer({ ...analysis, output }), [entry, 'for the Coder'], absent);

    const json = JSON.stringify(many(200, () => ({ desc: 'Long. '.repeat(100) })));
    const prompt = await board.reviewer({ ...plan, output: await storeText(board.project, json) });
    assert.equal(readFileSync(/all 200 entries in (.*)\.$/m.exec(prompt)[1], 'utf8'), json);
  });

  it('give the orchestrator the facts of each matter, and the choices open to it', async () => {
    const phase = { name: 'blocked', reason: 'No API key', questions: ['Which account?'] };
    const history = many(4, (n) => ({ event: 'rejected', reason: `Fault ${n}` }));
    const waiting = board.task('next', 'coding-pair', { dependsOn: ['stuck'] });
    await board.record(board.task('stuck', 'coding-pair', { phase, history }), waiting);
    await board.steer({
      discoveries: [{ id: 'd1', description: 'Prices are floats', recommendation: 'Use cents' }],
      notes: [{ id: 'n1', for: 'all', time: at(1), message: 'Drop coupons' }],
      specChanges: [{ id: 's1', ref: 'spec.md#Cart', held: ['next'], merged: [] }],
    });
    const prompt = (wake, subject) => board.agenda('orchestrator', { wake, subject });
    const start = ['role_pair code-planning-pair, whose root pair is code-planning-main-pair'];
    assertHolds(await prompt('INITIAL_PLANNING', GOAL.id), start, ['submit-for-review']);
    const facts = ['No API key', 'Which account?', 'Fault 1', 'Fault 3', '- next (', 'cancel it'];
    assertHolds(await prompt('BLOCKED_TASKS', 'stuck'), facts, ['Fault 0']);
    assertHolds(await prompt('IMMEDIATE_DISCOVERY', 'd1'), ['Prices are floats', 'Use cents']);
    assertHolds(await prompt('SPEC_CHANGED', 's1'), ['A cart adds up.', '- next (']);
    assert.equal((await prompt('HUMAN_NOTE', 'n1')).match(/Drop coupons/g).length, 1);
    assertHolds(await prompt('HYPOTHESIS_EXHAUSTED', 'deleted'), ['no longer on record']);

    board.pipeline.roles.orchestrator['allowed-operations'] = ['unblock-task'];
    const barred = ['cancel it', 'cancel-task'];
    assertHolds(await prompt('BLOCKED_TASKS', 'stuck'), ['liza unblock-task'], barred);
  });

  it('give the sprint analyzer a bounded digest of that sprint alone', async () => {
    const run = (hour) => ({ ended: at(hour), usage: { ...NO_USAGE, costUsd: 1.5 } });
    const history = [
      { time: at(1), event: 'rejected', reason: 'Last sprint' },
      { time: at(3), event: 'checks_failed', reason: 'Stale stubs' },
      { time: at(3), event: 'blocked', reason: 'No API key' },
      ...many(500, () => ({ time: at(3), event: 'rejected', reason: 'Wrong. '.repeat(99) })),
    ];
    const task = board.task('a', 'coding-pair', { history, runs: [run(1), run(3), run(5)] });
    await board.record(task);
    await board.steer({
      pastSprints: [{ number: 7, started: at(2), ended: at(4) }],
      anomalies: [{ time: at(3), task: 'a', type: 'workaround', details: { root_cause: 'DNS' } }],
      lessons: [{ text: 'Known already', role: 'coder' }],
    });
    const prompt = await board.agenda('sprint-analyzer', { wake: 'SPRINT_COMPLETE', subject: '7' });
    const facts = ['1 run, $1.50', 'Rejections (500)', 'Stale stubs', 'No API key', 'DNS'];
    facts.push('coder: Known already', `${board.project.home}/runs/a@${task.sequence}`);
    assertHolds(prompt, [...facts, 'liza record-lesson'], ['Last sprint', 'add-tasks']);
    assert.ok(prompt.length < 10_000, `${prompt.length}`);
  });
});
