import assert from 'node:assert/strict';
import fc from 'fast-check';
import { budgetHold, budgetsUsed, dayOf, reserve } from '#src/domain/engine/budget/reserve.js';
import { NO_SPEND } from '#src/domain/engine/budget/spend.js';
import { overBudget, withinTask } from '#src/domain/engine/budget/task-budget.js';
import { momentOf } from '#src/domain/budget/until.js';
import { parseConfig } from '#src/domain/input/config/config.js';
import { limitsOf } from '#src/domain/engine/budget/limits.js';
import { accountOf } from '#src/domain/engine/project/account.js';
import { allot, recordOf, takeSummary } from '#src/domain/engine/project/allot.js';
import { summarizeTask, isWorking, newProject } from '#src/domain/engine/project/project.js';
import { newTask } from '#support/tasks.js';

const NOON = Date.parse('2020-01-01T12:00:00Z');
const limitsFor = (budget, slots = 8) => ({
  ...limitsOf(parseConfig(JSON.stringify({ budget, max_agents: slots }), 'config')),
  utcOffsetMinutes: 0,
});

/** A project whose tasks all want a paid run, again and again. */
function project(budget, slots = 8) {
  const tasks = Array.from({ length: slots }, (_, at) => newTask(`t${at}`, { runs: [] }));
  const briefFor = (task) => ({ ...summarizeTask(task), next: 'doer', unclaimed: false });
  const state = { ...newProject(limitsFor(budget, slots)), mode: 'running', now: NOON };
  state.tasks = tasks.map((task) => ({ summary: briefFor(task), ready: true }));
  return {
    state,
    grant() {
      for (const { task, ...grant } of allot(state))
        Object.assign(task, grant, { granted: task.summary.step });
      return state.tasks.filter(isWorking);
    },
    end({ summary, funds: { day, sprint } }, spend) {
      const task = tasks.find(({ id }) => id === summary.id);
      const charged = { ...NO_SPEND, runs: 1, ...spend };
      task.runs.push({ usage: { costUsd: charged.usd }, charged, day, sprint });
      task.step += 1;
      takeSummary(state, briefFor(task));
    },
    hold: () => recordOf(state).holds[0],
  };
}

describe('reservations', () => {
  it('keep the spend within every budget, in whatever order runs end', () => {
    const budgets = fc.record({
      project_usd: fc.integer({ min: 1, max: 40 }),
      run_usd: fc.option(fc.constantFrom(0.5, 1, 7), { nil: undefined }),
      day_tokens: fc.option(fc.constantFrom(1000, 5e6), { nil: undefined }),
      sprint_runs: fc.integer({ min: 1, max: 30 }),
    });
    const endings = fc.infiniteStream(fc.tuple(fc.nat(), fc.constantFrom(0, 0.3, 1)));
    const property = fc.property(budgets, endings, (budget, stream) => {
      const { state, grant, end, hold } = project(budget);
      for (let running = grant(); running.length; running = grant()) {
        const [which, part] = stream.next().value;
        const run = running[which % running.length];
        const { usd, tokens = 0 } = run.funds.allowance;
        end(run, { usd: part * usd, tokens: part * tokens });
      }
      const { usd, tokens, runs } = accountOf(state).spending.total;
      assert.ok(usd <= budget.project_usd + 1e-6 && tokens <= (budget.day_tokens ?? 0) + 1e-6);
      assert.ok(runs > 0 && runs <= budget.sprint_runs);
      assert.equal(hold().kind, 'budget');
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('start as many runs as the budget covers, and hold nothing while those may leave some', () => {
    const { grant, end, hold } = project({ project_usd: 3, run_usd: 1 });
    const running = grant();
    assert.deepEqual([running.length, hold()], [3, undefined]);
    end(running[0], { usd: 0 });
    assert.equal(grant().length, 3);
  });

  it('go to the review of finished work before they go to more work', () => {
    const { state, grant, end } = project({ project_usd: 2 }, 3);
    end(grant()[0], { usd: 0.9 });
    const [done] = state.tasks.splice(0, 1);
    state.tasks.push(done);
    takeSummary(state, { ...done.summary, next: 'commit' });
    assert.deepEqual(grant(), []);
    takeSummary(state, { ...done.summary, step: 9, next: 'review' });
    assert.deepEqual(grant(), [done]);
  });

  it('have a default cap, which idles no slot, and which a person can lift', () => {
    const { grant, end, hold } = project({}, 16);
    assert.equal(grant().length, 16);
    end(grant()[0], { usd: 50 });
    assert.match(hold().reason, /project_usd is \$50\.00 by default/);
    assert.deepEqual(limitsFor({ project_usd: 'none' }).budget, {});
    assert.deepEqual(limitsFor({ day_usd: 5 }).budget, { dayUsd: 5 });
    assert.equal(limitsFor({ day_runs: 5, task_usd: 5 }).budget.projectUsd, 50);
  });

  it('begin anew with the day or the sprint, and not with a restart', () => {
    for (const [key, advance] of [
      ['day_usd', (state) => (state.now += 13 * 3_600_000)],
      ['sprint_usd', (state) => (state.pipeline = { sprint: 2, extraSlots: [] })],
    ]) {
      const { state, grant, end, hold } = project({ [key]: 2 });
      end(grant()[0], { usd: 2 });
      assert.match(recordOf(JSON.parse(JSON.stringify(state))).holds[0].reason, new RegExp(key));
      advance(state);
      assert.deepEqual([hold(), grant().length], [undefined, 1]);
    }
  });

  it('end at the time given with --until', () => {
    const { state, grant, hold } = project({}, 1);
    state.run = { until: new Date(NOON).toISOString() };
    assert.deepEqual(grant(), []);
    assert.match(hold().reason, /--until/);
    state.now -= 1;
    assert.equal(grant().length, 1);
  });
});

describe('the funds for one run', () => {
  const account = (budget, spent) => ({
    limits: { budget, maxAgents: 8 },
    spending: { total: { ...NO_SPEND, ...spent } },
    now: NOON,
  });

  it("have each of the run's own limits, with no shared budget too", () => {
    assert.deepEqual(reserve(account({ runUsd: 2, runToolCalls: 9 }), []).allowance, {
      usd: 2,
      toolCalls: 9,
    });
  });

  it('are the usual amount of each measure, or all that is left of it', () => {
    const { allowance, left } = reserve(
      account({ projectUsd: 8, projectTokens: 4e6 }, { usd: 6 }),
      [],
    );
    assert.deepEqual([allowance, left], [{ usd: 2, tokens: 2e6 }, 0.25]);
    const byDefault = { projectUsd: 48, isDefault: true, projectTokens: 4e6 };
    assert.deepEqual(reserve(account(byDefault), []).allowance, { usd: 3, tokens: 2e6 });
  });

  it("are refused unless a run's whole limit is left, though a budget below that covers one run", () => {
    const budget = { projectUsd: 10, runUsd: 3 };
    assert.equal(budgetHold(account(budget, { usd: 7 })), undefined);
    assert.deepEqual(budgetHold(account(budget, { usd: 7.5 })), {
      kind: 'budget',
      reason:
        'The project has too little left for another run: budget.project_usd is $10.00. All work is kept.',
      next: 'liza budget --project-usd MORE, then liza run',
    });
    assert.deepEqual(reserve(account({ projectUsd: 2, runUsd: 3 }), []).allowance, { usd: 2 });
  });

  it("are charged to the day on the person's own clock", () => {
    assert.deepEqual(
      [0, 12 * 60, -13 * 60].map((offset) => dayOf(NOON, offset)),
      ['2020-01-01', '2020-01-02', '2019-12-31'],
    );
  });

  it('are shown as used in the unit of each budget', () => {
    const budget = { projectTokens: 5000, projectTimeMs: 5_405_000, projectToolCalls: 9 };
    assert.deepEqual(budgetsUsed(account(budget, { tokens: 1200, toolCalls: 1 })), [
      '1,200 tokens of 5,000 tokens (project)',
      '0s of 1h30m5s (project)',
      '1 tool call of 9 tool calls (project)',
    ]);
  });
});

describe("a task's budget", () => {
  const spent = (usd, share) => ({
    ...newTask('a', { share }),
    runs: [{ charged: { ...NO_SPEND, usd, runs: 1 } }],
  });

  it('narrows each allowance to what the task, or its share after a fork, has left', () => {
    const funds = { allowance: { usd: 5 }, left: 1 };
    assert.deepEqual(withinTask(funds, spent(1), { taskUsd: 4 }), {
      allowance: { usd: 3 },
      left: 0.75,
    });
    assert.deepEqual(withinTask(funds, spent(1, 0.5), { taskUsd: 4 }), {
      allowance: { usd: 1 },
      left: 0.5,
    });
  });

  it('widens no allowance, and lifts none', () => {
    const funds = { allowance: { usd: 5, tokens: 9 }, left: 1 };
    assert.deepEqual(withinTask(funds, spent(1), { taskUsd: 100, taskRuns: 3 }).allowance, {
      usd: 5,
      tokens: 9,
      runs: 2,
    });
  });

  it('says which limit was reached, and how to raise it', () => {
    assert.equal(overBudget(spent(3.9), { taskUsd: 4, taskRuns: 2 }), undefined);
    assert.match(overBudget(spent(1), { taskRuns: 1 }), /used 1 run.*liza budget --task-runs/);
    assert.match(overBudget(spent(1, 0.5), { taskRuns: 3 }), /its share after a fork is 50%/);
  });
});

describe('--until', () => {
  const evening = new Date(2030, 0, 31, 22, 30);

  it('takes the next time that the clock reads so', () => {
    for (const text of ['07:00', '7:00', '7am', '7 AM', '2030-02-01T07:00']) {
      assert.equal(momentOf(text, evening), new Date(2030, 1, 1, 7).toISOString(), text);
    }
    for (const text of ['11:15pm', ' 23:15 '])
      assert.equal(momentOf(text, evening), new Date(2030, 0, 31, 23, 15).toISOString());
    assert.equal(momentOf('12pm', evening), new Date(2030, 1, 1, 12).toISOString());
    assert.equal(momentOf('22:30', evening), new Date(2030, 1, 1, 22, 30).toISOString());
  });

  it('refuses what is no time to come', () => {
    for (const text of ['', '7', '24:00', '07:60', '13pm', 'dawn', '2020-01-01T07:00']) {
      assert.throws(() => momentOf(text, evening), /no time to come/, text);
    }
  });
});
