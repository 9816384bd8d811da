import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { z } from 'zod';
import { BUILT_IN_PROVIDERS, providerNamed } from '#dist/adapters/providers/index.js';
import { summarizeRun } from '#dist/adapters/runs/transcript.js';
import { UsageTally } from '#dist/adapters/runs/usage-tally.js';
import { NO_USAGE } from '#dist/domain/engine/budget/usage.js';
import { FAILURE_KINDS } from '#dist/domain/scheduling/provider-failure.js';
import { damaged, holds, textOf } from '#support/fuzzing.js';
import { recording } from '#support/recordings.js';

const RECORDED = readdirSync(new URL('../adapters/providers/fixtures', import.meta.url))
  .map((file) => /^(\w+)-(\w+)\.json$/.exec(file))
  .flatMap((found) => (found ? { cli: found[1], ...recording(found[1], found[2]) } : []));

const tokens = { inputTokens: 5, cachedTokens: 2, outputTokens: 1 };
// For the formats that have no recording.
const WRITTEN = {
  kimi: [
    { role: 'assistant', content: 'a', tool_calls: [{ function: { name: 'a', arguments: '{}' } }] },
    { role: 'tool', content: 'a' },
    { role: 'meta', type: 'session.resume_hint', session_id: 's', error_message: 'a' },
  ],
  cursor: [
    { type: 'system', session_id: 's' },
    { type: 'assistant', message: { content: [{ text: 'a' }] } },
    ...['started', 'completed'].map((subtype) => ({
      ...{ type: 'tool_call', subtype },
      tool_call: { shellToolCall: { args: { a: 1 }, result: { success: { stdout: 'a' } } } },
    })),
    { type: 'result', is_error: true, error: 'a', usage: { ...tokens, cacheWriteTokens: 1 } },
  ],
  goose: [
    ...[
      { type: 'text', text: 'a' },
      { type: 'toolRequest', toolCall: { value: { name: 'a', arguments: { a: 1 } } } },
      { type: 'toolResponse', toolResult: { status: 'a', value: { content: [{ text: 'a' }] } } },
    ].map((block) => ({ type: 'message', message: { content: [block] } })),
    { type: 'error', error: 'Rate limit. Try again in 5s' },
    { type: 'complete', input_tokens: 5, output_tokens: 1, cost_usd: 0.5 },
  ],
  mistral: [
    { type: 'session', id: 's' },
    { type: 'text', text: 'a' },
    { type: 'tool', name: 'shell', input: 'ls' },
    { type: 'tool-result', output: 'a', failed: false },
    { type: 'usage', covers: 'turn', tokens, model: 'm' },
    { type: 'usage', covers: 'conversation', costUsd: 0.5 },
    { type: 'failure', failure: { kind: 'quota', message: 'a', resetsAt: '2031-01-05T10:00:00Z' } },
    { type: 'finished' },
  ],
};

const samplesOf = (name) => [
  ...(WRITTEN[name] ?? []),
  ...RECORDED.filter(({ cli }) => cli === name)
    .flatMap(({ stdout }) => stdout)
    .map((line) => JSON.parse(line)),
];

const Amount = z.number().nonnegative();
const Tokens = z.object({ inputTokens: Amount, cachedTokens: Amount, outputTokens: Amount });
const Usage = Tokens.extend({ costUsd: Amount, unpricedRuns: z.literal([0, 1]) });
const Failure = z.object({
  kind: z.enum(FAILURE_KINDS),
  message: z.string(),
  resetsAt: z.iso.datetime().optional(),
});
const event = (type, fields) => z.object({ type: z.literal(type), ...fields });
const Events = z.array(
  z.discriminatedUnion('type', [
    event('session', { id: z.string().min(1) }),
    event('text', { text: z.string() }),
    event('tool', { name: z.string(), input: z.string(), id: z.string().optional() }),
    event('tool-result', { output: z.string(), failed: z.boolean(), id: z.string().optional() }),
    event('usage', {
      covers: z.enum(['step', 'turn', 'conversation']),
      tokens: Tokens.optional(),
      costUsd: Amount.optional(),
      model: z.string().optional(),
    }),
    event('failure', { failure: Failure }),
    event('finished'),
  ]),
);

const FORMATS = BUILT_IN_PROVIDERS.filter(({ name }) => samplesOf(name).length).filter(
  ({ parse }, at, all) => all.findIndex((other) => other.parse === parse) === at,
);

const errorText = textOf([
  ...['try again in ', 'try again at ', 'retry after ', 'Jan 6th, 2031 ', 'Foo 99, 0000 '],
  ...['12:00 AM', '99:99 PM', '9'.repeat(30), '1', '.', 's', ' days', ', ', 'rate limit ', '429'],
  ...['error: failed to run prompt: ', '\nSee log: a', ' error="', '"', '\\', '\n'],
]);

describe("an agent CLI's output, damaged", () => {
  it('is tried in every format but plain text', () => {
    const untried = BUILT_IN_PROVIDERS.filter(
      ({ parse }) => !FORMATS.some((tried) => tried.parse === parse),
    );
    for (const { parse } of untried) assert.deepEqual(parse('a'), [{ type: 'text', text: 'a' }]);
  });

  for (const { name, parse } of FORMATS) {
    it(`gives sound events and sums for ${name}`, () => {
      const isSound = (line) => {
        const events = parse(line);
        Events.parse(events);
        const tally = new UsageTally();
        for (const one of [...events, ...events]) if (one.type === 'usage') tally.add(one);
        Usage.parse(tally.since({ ...NO_USAGE, ...tokens, costUsd: 0.25 }));
      };
      holds(250, fc.property(damaged(samplesOf(name)), isSound));
    });
  }

  it('keeps the rest of a line in which one count is absurd', () => {
    const { parse } = providerNamed('mistral', {});
    for (const outputTokens of [-1, 1.7e308, null]) {
      const line = { type: 'usage', covers: 'turn', tokens: { ...tokens, outputTokens } };
      assert.deepEqual(parse(JSON.stringify(line))[0].tokens, { ...tokens, outputTokens: 0 });
    }
  });

  it('gives a sound failure, or none, for any words on stderr', () => {
    const isSound = (stderr) => {
      for (const { startupFailure, silentRetry } of BUILT_IN_PROVIDERS) {
        Failure.optional().parse(startupFailure?.(stderr));
        Failure.optional().parse(silentRetry?.failure(stderr));
      }
    };
    holds(200, fc.property(errorText, isSound));
  });

  it('is summed up, whatever lines are cut short or stand between', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'liza-'));
    const files = { stdout: join(folder, 'stdout'), stderr: join(folder, 'stderr') };
    const runOf = ({ name }) => {
      const whole = damaged(samplesOf(name));
      const cut = fc.tuple(whole, fc.nat()).map(([text, at]) => text.slice(0, at % text.length));
      return fc.tuple(fc.constant(name), fc.array(fc.oneof(whole, whole, cut, errorText)));
    };
    const isSound = async ([name, lines]) => {
      await writeFile(files.stdout, lines.join('\n'));
      const { usage, failure, lastWords } = await summarizeRun(files, providerNamed(name, {}));
      Usage.parse(usage);
      Failure.optional().parse(failure);
      assert.ok(lastWords.length <= 2000);
    };
    try {
      await holds(60, fc.asyncProperty(fc.oneof(...FORMATS.map(runOf)), isSound));
    } finally {
      await rm(folder, { recursive: true });
    }
  });
});
