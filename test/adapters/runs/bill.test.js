import assert from 'node:assert/strict';
import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { billOf } from '#dist/adapters/runs/bill.js';
import { openMeter } from '#dist/adapters/runs/meter.js';
import { parseConfig } from '#dist/domain/input/config/config.js';
import { NO_USAGE } from '#dist/domain/engine/budget/usage.js';

const MILLION = {
  ...NO_USAGE,
  inputTokens: 1e6,
  cachedTokens: 1e6,
  outputTokens: 1e6,
  unpricedRuns: 1,
};
const NOTHING = { ...NO_USAGE, unpricedRuns: 1 };
const custom = { command: ['mine'], format: 'text' };

async function bill(
  plan,
  summary,
  ending = { type: 'exited', code: 0 },
  config = 'budget: { project_usd: 20 }',
) {
  const job = { ending, started: '2020-01-01T00:00:00Z', ended: '2020-01-01T00:01:00Z' };
  const { usage, costSource, charged } = await billOf(
    { funds: { allowance: { usd: 5 } }, ...plan },
    parseConfig(config, 'config'),
    { toolCalls: 0, ...summary },
    job,
  );
  return [costSource, Number(usage.costUsd.toFixed(4)), Number(charged.usd.toFixed(4))];
}

describe("a run's bill", () => {
  const ended = { usage: MILLION, hasTotal: true };

  it("is the provider's own figure, else the tokens at the person's price, else at the list price", async () => {
    const reported = { ...ended, usage: { ...MILLION, costUsd: 2, unpricedRuns: 0 } };
    assert.deepEqual(await bill({ provider: 'claude' }, reported), ['reported', 2, 2]);
    const codex = { provider: 'codex', model: 'openai/gpt-5-codex' };
    assert.deepEqual(await bill(codex, ended), ['estimated', 11.375, 11.375]);
    const prices = 'prices: { gpt-5-codex: { input: 1, output: 2 } }';
    assert.deepEqual(await bill(codex, ended, undefined, prices), ['estimated', 4, 4]);
  });

  it('is unknown for a run that was killed, or stopped before it told, and takes the reservation', async () => {
    const begun = { usage: { ...NOTHING, outputTokens: 1000 }, model: 'claude-opus-4-5' };
    assert.deepEqual(await bill({ provider: 'claude' }, begun, { type: 'killed' }), [
      'unknown',
      0.025,
      5,
    ]);
    assert.deepEqual(await bill({ provider: 'codex' }, { usage: NOTHING }, { type: 'stopped' }), [
      'unknown',
      0,
      5,
    ]);
    assert.deepEqual(await bill({ provider: 'claude' }, begun, { type: 'stopped' }), [
      'estimated',
      0.025,
      0.025,
    ]);
  });

  it('takes a smaller reservation where no price can ever be known, unless the config names one', async () => {
    const homemade = { provider: 'codex', model: 'homemade' };
    const brief = { ...ended, usage: { ...NOTHING, outputTokens: 1000 } };
    assert.deepEqual(await bill(homemade, brief), ['unknown', 0, 1]);
    assert.deepEqual(await bill(homemade, ended), ['unknown', 0, 5]);
    const mine = [{ provider: 'mine', custom }, { usage: NOTHING }, undefined];
    assert.deepEqual(await bill(...mine, 'budget: { task_usd: 3 }'), ['unknown', 0, 0.75]);
    assert.deepEqual(await bill(...mine, 'budget: { run_usd: 5 }'), ['unknown', 0, 5]);
    assert.deepEqual(await bill(...mine, ''), ['unknown', 0, 0]);
  });

  it('is nothing for a run that the provider turned away', async () => {
    const refused = { usage: NOTHING, failure: { kind: 'rate_limit' } };
    assert.deepEqual(await bill({ provider: 'codex' }, refused, { type: 'exited', code: 1 }), [
      'reported',
      0,
      0,
    ]);
  });
});

describe('the meter', () => {
  it('stops a model that no price list knows', async () => {
    const file = join(await mkdtemp(join(tmpdir(), 'liza-meter-')), 'stdout');
    const read = openMeter(dirname(file), {
      provider: 'claude',
      model: 'next-year',
      allowance: { usd: 1 },
    });
    const verdicts = [];
    for (const id of ['a', 'b']) {
      const message = { id, model: 'next-year', usage: { input_tokens: 60_000 } };
      await appendFile(file, `${JSON.stringify({ type: 'assistant', message })}\n`);
      verdicts.push(await read());
    }
    await rm(dirname(file), { recursive: true });
    assert.deepEqual(verdicts, [undefined, 'usd']);
  });
});
