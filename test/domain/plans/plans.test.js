import assert from 'node:assert/strict';
import { PlanSession } from '#src/cli/features/plan/session.js';
import { NO_SPEND } from '#src/domain/engine/budget/spend.js';
import { issuesText, readIssues } from '#src/domain/plans/answers.js';
import { allowanceOf } from '#src/domain/plans/funds.js';
import { moved, settled, titleOf, without } from '#src/domain/plans/issues.js';
import { newPlan } from '#src/domain/plans/plan.js';
import { ticketBody } from '#src/domain/plans/writing.js';
import { blockersNamedIn, criteriaIn, missingFrom } from '#src/domain/tickets/reading.js';
import { toMarkdown } from '#src/domain/tickets/rich-text.js';
import { NO_USAGE } from '#src/domain/engine/budget/usage.js';
import { HOSTILE, issue } from '#support/plans.js';

const read = (written, repos = []) => settled(readIssues(JSON.stringify(written), 'output'), repos);
const idsOf = (issues) => issues.map(({ id }) => id).join('');
const planWith = (fields) => ({
  ...newPlan('1-a', { goal: 'A shop', destination: 'tracker', repos: [] }),
  ...fields,
});
const chain = () =>
  read([
    issue('c', { depends_on: ['b'] }),
    issue('b', { depends_on: 'a' }),
    issue('a'),
    issue('d'),
  ]);

describe("a plan's issues", () => {
  const FAULTS = [
    [[], /at least one/],
    [[issue('a', { depends_on: ['b'] }), issue('b', { depends_on: ['a'] })], /cycle: a → b → a/],
    [[issue('a', { depends_on: ['z'] })], /depends on "z", which is no id/],
    [[issue('a'), issue('a')], /same id/],
    [[issue('a', { criteria: [] })], /criteria has 0 items/],
    [[issue('a', { criteria: undefined })], /criteria is missing/],
    [[issue('a', { title: '\u001b[2J' })], /title is empty/],
    [[issue('a', { description: 'x'.repeat(4001) })], /limit is 4000/],
    [[issue('a', { description: 'x'.repeat(500_000) })], /over the limit/],
    [Array.from({ length: 21 }, (_, at) => issue(at)), /21 issues, and the limit is 20/],
    [[issue('a', { repo: 'api' })], /has no repos/],
  ];
  for (const [written, message] of FAULTS)
    it(`are refused with ${message}`, () => assert.throws(() => read(written), message));

  it('follow their blockers, whatever is moved or deleted', () => {
    assert.equal(idsOf(chain()), 'abcd');
    assert.equal(idsOf(moved(chain(), 4, 2)), 'adbc');
    assert.throws(() => moved(chain(), 1, 4), /Issue 2 depends on 1/);
    assert.throws(() => moved(chain(), 1, 0), /no issue 0/);
    assert.deepEqual(without(chain(), 2)[1].dependsOn, ['a']);
  });

  it('come back whole from an editor, and are never cut at a #', () => {
    const issues = read([issue(1, { title: 'null', description: `${HOSTILE}\n\n  - no: 1` })]);
    const saved = `\uFEFF\n${issuesText(issues)}`.replaceAll('\n', '\r\n');
    assert.deepEqual(readIssues(saved, 'plan.yaml'), issues);
    const cut = issuesText(chain()).replace('Build a', 'Fix #12');
    assert.throws(() => readIssues(cut, 'plan.yaml'), /plan.yaml:2: issue 1: title is cut short/);
  });

  it('have titles that lead to their own repositories', () => {
    const repos = [
      { name: 'old', match: 'api' },
      { name: 'new', match: 'api v2' },
    ];
    assert.equal(titleOf({ title: 'Go', repo: 'new' }, repos), 'api v2 Go');
    assert.equal(titleOf({ title: 'api v2 Go', repo: 'new' }, repos), 'api v2 Go');
    assert.throws(() => read([issue('a', { title: 'v2 it', repo: 'old' })], repos), /to the rep/);
  });

  it('are read by intake with just their own criteria and blockers', () => {
    for (const text of [
      '字',
      HOSTILE,
      '<!--',
      'Blocked by\nENG-7',
      '```\n- [ ] More\n# Done when',
    ]) {
      const texts = { title: text, description: text, criteria: [text, 'It works'] };
      const issues = read([
        issue('a', texts),
        issue('b'),
        issue('c', { ...texts, depends_on: ['a', 'b'] }),
      ]);
      const writes = { a: { key: '4' }, b: { key: 'ENG-5' } };
      const body = toMarkdown(ticketBody(planWith({ goal: text, issues, writes }), issues[2]));
      assert.deepEqual(missingFrom({ body }, true), []);
      assert.deepEqual(blockersNamedIn({ key: '6', body }), ['4', 'ENG-5']);
      assert.deepEqual(criteriaIn(body).slice(1), ['It works']);
    }
  });
});

describe("a plan's funds", () => {
  const costing = (usd) => planWith({ runs: [{ charged: { ...NO_SPEND, usd } }] });

  it("are at most one task's", () => {
    assert.deepEqual(allowanceOf(costing(2), { taskUsd: 3, projectUsd: 1 }), { usd: 1 });
    assert.throws(() => allowanceOf(costing(2), { taskUsd: 2 }), /task_usd/);
  });
});

describe('a planning session', () => {
  function sessionWith(stage, { outcome = 'silent', output, trouble }) {
    const reply = { run: { outcome, usage: NO_USAGE }, output: JSON.stringify(output), trouble };
    const planner = { unpark() {}, run: async () => reply };
    return new PlanSession(planWith({ stage }), { planner, save() {}, say() {} });
  }

  for (const [reply, runs, message] of [
    [{ output: [issue('a', { depends_on: ['a'] })] }, 3, /cycle/],
    [{}, 3, /no answer through/],
    [{ outcome: 'logged-out', trouble: 'Log in.' }, 1, /Log in/],
  ]) {
    it(`gives up after ${runs} with ${message}`, async () => {
      const session = sessionWith('splitting', reply);
      await assert.rejects(session.ask(), message);
      assert.deepEqual([session.plan.runs.length, session.plan.stage], [runs, 'splitting']);
      await assert.rejects(session.create(), /cannot be done/);
    });
  }

  it('ends the questions after three rounds', async () => {
    const session = sessionWith('clarifying', {
      output: [{ goal: 'A shop', questions: ['Why?'] }],
    });
    for (await session.ask(); session.plan.stage === 'asking'; await session.ask())
      await session.answer(['Because']);
    assert.deepEqual([session.plan.rounds.length, session.plan.stage], [3, 'confirming']);
  });
});
