import assert from 'node:assert/strict';
import { appendFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { providerNamed } from '#dist/adapters/providers/index.js';
import { readEvents } from '#dist/adapters/providers/event-file.js';
import { summarizeRun } from '#dist/adapters/runs/transcript.js';
import { NO_USAGE } from '#dist/domain/engine/budget/usage.js';
import { FALSE_ALARMS } from '#support/agents/model-errors.js';
import { allEvents } from '#support/agents/provider-harness.js';
import { recording } from '#support/recordings.js';

const MEGABYTE = 1024 * 1024;
const [claude, codex] = ['claude', 'codex'].map((name) => providerNamed(name, {}));
const reading = (format) => providerNamed('it', { it: { command: ['it'], format } });
const text = reading('text');
const jsonLines = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
const successOf = (cli) => `${recording(cli, 'success').stdout.join('\n')}\n`;

describe('transcripts', () => {
  let folder, stdout, stderr;
  beforeEach(async () => {
    folder = await mkdtemp(join(tmpdir(), 'liza-'));
    [stdout, stderr] = [join(folder, 'stdout'), join(folder, 'stderr')];
  });
  afterEach(() => rm(folder, { recursive: true }));

  async function summaryOf(output, provider, earlier) {
    await writeFile(stdout, output);
    return summarizeRun({ stdout, stderr }, provider, earlier);
  }

  describe('readEvents', () => {
    it('takes a missing file as empty', async () => {
      assert.deepEqual(await readEvents(stdout, text, 0), { events: [], next: 0 });
    });

    it('leaves an unfinished line until the output is final', async () => {
      await writeFile(stdout, 'é\ntw');
      assert.equal((await readEvents(stdout, text, 0)).next, 3);
      assert.deepEqual(await readEvents(stdout, text, 3), { events: [], next: 3 });
      assert.deepEqual(await readEvents(stdout, text, 3, { final: true }), {
        events: [{ type: 'text', text: 'tw' }],
        next: 5,
      });
    });

    it('gives each line once, wherever the writes are cut', async () => {
      const line = fc.constantFrom(0, 1, 16_383, 16_384, 40_000).map((n) => `a${'🙂'.repeat(n)}`);
      const cuts = fc.array(fc.integer({ min: 1, max: 90_000 }), { maxLength: 6 });
      const property = fc.asyncProperty(fc.array(line, { maxLength: 5 }), cuts, async (...args) => {
        const [lines, sizes] = args;
        let rest = Buffer.from(lines.map((each) => `${each}\n`).join(''));
        const seen = [];
        let from = 0;
        await writeFile(stdout, '');
        for (const size of [...sizes, Infinity]) {
          await appendFile(stdout, rest.subarray(0, size));
          rest = rest.subarray(size);
          for (let moved = true; moved;) {
            const { events, next } = await readEvents(stdout, text, from);
            seen.push(...events.map((event) => event.text));
            [moved, from] = [next > from, next];
          }
        }
        assert.deepEqual(seen, lines);
      });
      await fc.assert(property, { seed: 1, numRuns: 40 });
    });

    it('reads a bounded stretch at a time', async () => {
      await writeFile(stdout, 'line\n'.repeat(MEGABYTE));
      const { events, next } = await readEvents(stdout, text, 0, { final: true });
      assert.ok(next > 0 && next < MEGABYTE);
      assert.equal(events.length, next / 5);
    });

    it('cuts a line at 4 MB, and reads no event out of its rest', async () => {
      const [inside, after] = ['inside', 'after'].map((id) =>
        jsonLines({ type: 'thread.started', thread_id: id }),
      );
      await writeFile(stdout, 'x'.repeat(8 * MEGABYTE) + inside + after);
      assert.deepEqual(await allEvents(stdout, codex), [{ type: 'session', id: 'after' }]);
      const lengths = (await allEvents(stdout, text)).map((event) => event.text.length);
      assert.deepEqual(lengths, [4 * MEGABYTE, after.length - 1]);
    });
  });

  describe('summarizeRun', () => {
    it('reads a recorded run, also with a BOM, CRLF and blank lines', async () => {
      const output = successOf('claude');
      const summary = await summaryOf(output, claude);
      const { total_cost_usd: costUsd, session_id } = JSON.parse(output.trim().split('\n').at(-1));
      assert.deepEqual(summary, {
        sessionId: session_id,
        usage: { inputTokens: 300, cachedTokens: 90, outputTokens: 60, costUsd, unpricedRuns: 0 },
        contextTokens: 131,
        hasTotal: true,
        hasFinished: true,
        model: JSON.parse(output.split('\n')[1]).message.model,
        toolCalls: 2,
        lastWords: FALSE_ALARMS,
      });
      const saved = `\ufeff${output.replaceAll('\n', '\r\n\r\n')}`;
      assert.deepEqual(await summaryOf(saved, claude), summary);
    });

    it("keeps a killed run's session and tokens, counting an answer's blocks once", async () => {
      const [init, answer] = successOf('claude').split('\n');
      const killed = await summaryOf([init, answer, answer, '{"type":"assis'].join('\n'), claude);
      assert.equal(killed.sessionId, JSON.parse(init).session_id);
      const tokens = { inputTokens: 100, cachedTokens: 30, outputTokens: 1 };
      assert.deepEqual(killed.usage, { ...tokens, costUsd: 0, unpricedRuns: 1 });
    });

    it('takes earlier runs off a running total, unless the total started afresh', async () => {
      const output = successOf('codex');
      const inputAfter = async (inputTokens, provider = codex) =>
        (await summaryOf(output, provider, { ...NO_USAGE, inputTokens })).usage.inputTokens;
      assert.equal(await inputAfter(100), 200);
      assert.equal(await inputAfter(400), 300);
      assert.equal(await inputAfter(100, reading('codex')), 300);
    });

    it("takes earlier runs off claude's cost only when that includes them", async () => {
      const costOf = async (total, own, costed) => {
        const line = {
          type: 'result',
          total_cost_usd: total,
          usage: { output_tokens: own },
          modelUsage: { opus: { outputTokens: costed } },
        };
        const earlier = { ...NO_USAGE, costUsd: 0.1 + 0.2 };
        return (await summaryOf(jsonLines(line), claude, earlier)).usage.costUsd.toFixed(2);
      };
      assert.equal(await costOf(1, 10, 30), '0.70');
      assert.equal(await costOf(1, 10, 10), '1.00');
      assert.equal(await costOf(0.3, 0, 30), '0.00');
    });

    it('forgets a failure that the CLI got past', async () => {
      const error = { type: 'error', error: { name: 'ContextOverflowError' } };
      const stop = { type: 'step_finish', part: { reason: 'stop', tokens: {} } };
      const failureOf = async (...lines) =>
        (await summaryOf(jsonLines(...lines), reading('opencode'))).failure?.kind;
      assert.equal(await failureOf(error, stop), undefined);
      assert.equal(await failureOf(stop, error), 'overflow');
    });

    it('takes stderr for a failure only when no conversation began', async () => {
      await writeFile(stderr, 'Error: no rollout found for thread id 1\n');
      assert.equal((await summaryOf('', codex)).failure.kind, 'unknown_session');
      assert.equal((await summaryOf(successOf('codex'), codex)).failure, undefined);
    });

    it("takes cursor's stderr for a failure after the start too, if it gave up by itself", async () => {
      const begun = { type: 'system', session_id: 's' };
      const kindOf = async (ending, ...lines) => {
        await writeFile(stdout, jsonLines(begun, ...lines));
        const cursor = providerNamed('cursor', {});
        return (await summarizeRun({ stdout, stderr }, cursor, NO_USAGE, ending)).failure?.kind;
      };
      await writeFile(stderr, "ActionRequiredError: You've hit your usage limit\n");
      assert.equal(await kindOf({ type: 'exited', code: 1 }), 'quota');
      assert.equal(await kindOf({ type: 'exited', code: 1 }, { type: 'result' }), undefined);
      assert.equal(await kindOf({ type: 'exited', code: 0 }), undefined);
      assert.equal(await kindOf({ type: 'idle' }), undefined);
    });

    it('joins the pieces of the last message', async () => {
      const piece = (content) => ({ type: 'message', role: 'assistant', content });
      const output = jsonLines(piece('Old'), { type: 'tool_use' }, ...['A', ' ', 'B'].map(piece));
      assert.equal((await summaryOf(output, reading('gemini'))).lastWords, 'A B');
    });

    it('falls back on the end of stderr, in whole characters', async () => {
      await writeFile(stderr, `${'🙂'.repeat(50_000)}end\n`);
      assert.deepEqual(await summarizeRun({ stdout, stderr }, text), {
        usage: { ...NO_USAGE, unpricedRuns: 1 },
        toolCalls: 0,
        lastWords: `${'🙂'.repeat(998)}end`,
      });
    });
  });
});
