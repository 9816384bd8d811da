import assert from 'node:assert/strict';
import { blindCharge, chargeFor, isTakenAtItsWord } from '#src/domain/budget/charge.js';
import { priceOf, STAND_IN } from '#src/domain/budget/price.js';
import { exhausted } from '#src/domain/engine/budget/reserve.js';
import { NO_SPEND, spendingOf } from '#src/domain/engine/budget/spend.js';
import { costLine, NO_USAGE, sumUsage } from '#src/domain/engine/budget/usage.js';

describe("a run's charge", () => {
  it('is what was seen, and at least the reservation where not all could be seen', () => {
    const seen = { usd: 1, tokens: 10, timeMs: 900, toolCalls: 3, runs: 1 };
    const reserved = { usd: 5, tokens: 50, timeMs: 600 };
    assert.deepEqual(chargeFor(seen, ['usd', 'timeMs', 'toolCalls'], reserved), {
      ...seen,
      usd: 5,
    });
  });

  it("where the provider tells nothing, is the run's limit, or else $1 or a quarter of the least cap", () => {
    assert.equal(blindCharge({ runUsd: 3, projectUsd: 4 }, 'usd'), 3);
    assert.equal(blindCharge({ projectUsd: 50, projectRuns: 1 }, 'usd'), 1);
    assert.equal(blindCharge({ projectUsd: 50, taskUsd: 2 }, 'usd'), 0.5);
  });

  it("is taken on trust only from a person's own program, under no cap on dollars that they set", () => {
    const byDefault = { projectUsd: 50, isDefault: true };
    assert.equal(isTakenAtItsWord({ ...byDefault, taskRuns: 3 }, true), true);
    assert.equal(isTakenAtItsWord(byDefault, false), false);
    assert.equal(isTakenAtItsWord({ projectUsd: 50 }, true), false);
    assert.equal(isTakenAtItsWord({ ...byDefault, taskUsd: 3 }, true), false);
  });

  it('prices each kind of token at its own rate', () => {
    const usage = { inputTokens: 2e6, cachedTokens: 3e6, outputTokens: 4e6 };
    assert.equal(priceOf(usage, { input: 100, cached: 10, output: 2 }), 238);
    assert.equal(priceOf(usage, STAND_IN), 223);
  });

  it('uses up its allowance at the limit, and has none where no limit is set', () => {
    assert.equal(exhausted({ usd: 0.7 + 0.1, tokens: 9 }, { usd: 0.8 }), 'usd');
    assert.equal(exhausted({ usd: 0.79, tokens: 9 }, { usd: 0.8, toolCalls: 0 }), undefined);
    assert.equal(exhausted({ usd: 0, tokens: 9 }, { usd: 0.8, tokens: 9 }), 'tokens');
  });
});

describe('spending', () => {
  const run = (usd, day, sprint) => ({ charged: { ...NO_SPEND, usd }, day, sprint });

  it('is summed whole, and for the latest day and sprint, in any order of runs', () => {
    const runs = [run(1, '01', 1), run(2, '02', 1), run(4, '02', 2), run(8, '01', 2), run(16)];
    for (const order of [runs, runs.toReversed()]) {
      const { total, day, sprint } = spendingOf(order);
      assert.deepEqual(
        [total.usd, day.key, day.spend.usd, sprint.key, sprint.spend.usd],
        [31, '02', 6, 2, 12],
      );
    }
  });

  it('counts a run that an earlier release recorded without a charge', () => {
    const usage = { costUsd: 2, inputTokens: 30, cachedTokens: 500, outputTokens: 4 };
    const old = { usage, started: '2020-01-01T00:00:00Z', ended: '2020-01-01T00:01:00Z' };
    assert.deepEqual(spendingOf([old]), {
      total: { usd: 2, tokens: 34, timeMs: 60_000, toolCalls: 0, runs: 1 },
      ...{ day: undefined, sprint: undefined },
    });
  });

  it('is shown with the runs of unknown cost, and the part that a subscription covers', () => {
    const used = {
      inputTokens: 1000,
      cachedTokens: 200,
      outputTokens: 30,
      costUsd: 1.5,
      unpricedRuns: 0,
    };
    const all = [{ ...used, notionalUsd: 1.5 }, used, { ...NO_USAGE, unpricedRuns: 1 }];
    assert.equal(
      costLine(sumUsage(all)),
      '$3.00, and 1 run of unknown cost (2,460 tokens; $1.50 is notional, on a subscription)',
    );
    assert.equal(costLine({ ...NO_USAGE, costUsd: 0.004 }), 'under $0.01 (0 tokens)');
    assert.equal(costLine(NO_USAGE), '$0.00 (0 tokens)');
  });
});
