import assert from 'node:assert/strict';
import fc from 'fast-check';
import { resetAfter, resetIn } from '#dist/adapters/providers/formats/reset-times.js';
import { providerNamed } from '#dist/adapters/providers/index.js';
import { FAILURE_KINDS, FALSE_ALARMS } from '#support/agents/model-errors.js';
import { REAL_CLIS } from '#support/real-clis.js';
import { recording, summaryOfRecording } from '#support/recordings.js';

const parserOf = (cli) => providerNamed(cli, {}).parse;
const parse = (cli, ...lines) => lines.flatMap((line) => parserOf(cli)(JSON.stringify(line)));
const kindsOf = (events) => events.flatMap(({ failure }) => failure?.kind ?? []);

for (const cli of REAL_CLIS) {
  describe(`recorded ${cli} output`, () => {
    const provider = providerNamed(cli, {});
    const success = () => recording(cli, 'success').stdout;

    it('gives each command and result, and no failure for the errors that they quote', async () => {
      const events = success().flatMap(provider.parse);
      const told = events.filter(({ type }) => type !== 'usage' && type !== 'session');
      assert.deepEqual(
        told.map(({ type }) => type),
        ['tool', 'tool-result', 'tool', 'tool-result', 'text', 'finished'],
      );
      assert.match(told[0].input, /echo done/);
      assert.ok(told[1].output.includes(FALSE_ALARMS));
      // gemini does not tell a command's status.
      assert.deepEqual([told[1].failed, told[3].failed], [cli !== 'gemini', false]);
      assert.equal(told[4].text, FALSE_ALARMS);

      const summary = await summaryOfRecording(provider, 'success', { stderr: [FALSE_ALARMS] });
      const { inputTokens, cachedTokens, outputTokens } = summary.usage;
      assert.deepEqual([inputTokens, cachedTokens, outputTokens], [300, 90, 60]);
      assert.match(summary.sessionId, /^[\w-]{30,36}$/);
      assert.equal(summary.failure, undefined);
      assert.equal(Boolean(summary.model), !['codex', 'opencode', 'kilo'].includes(cli));
    });

    it('gives no failure for a run cut off after any line, however it then ends', async () => {
      const lines = success();
      const begun = lines.findIndex((line) => provider.parse(line)[0]?.type === 'session');
      for (let length = begun + 1; length < lines.length; length += 1) {
        const cut = { stdout: lines.slice(0, length), stderr: [FALSE_ALARMS] };
        for (const ending of [{ type: 'idle' }, { type: 'exited', code: 173 }]) {
          const { failure } = await summaryOfRecording(provider, 'success', { ...cut, ending });
          assert.equal(failure, undefined);
        }
      }
    });

    const hasCap = cli === 'claude' || cli === 'copilot';
    for (const kind of [...FAILURE_KINDS, 'unknown_session', ...(hasCap ? ['budget'] : [])]) {
      it(`gives a failure of kind ${kind}`, async () => {
        assert.equal((await summaryOfRecording(provider, kind)).failure.kind, kind);
      });
    }

    it('reads a line with any one field changed without throwing', () => {
      const lines = [...success(), ...recording(cli, 'login').stdout].map((line) =>
        JSON.parse(line),
      );
      const change = fc.property(fc.constantFrom(...lines), fc.nat(), fc.jsonValue(), (...args) => {
        const [line, index, value] = args;
        const keys = Object.keys(line);
        const events = parse(cli, { ...line, [keys[index % keys.length]]: value });
        return events.every(({ type }) => typeof type === 'string');
      });
      fc.assert(change, { seed: 1, numRuns: 300 });
    });
  });
}

describe('the end of a limit', () => {
  const now = new Date(2031, 0, 5, 10, 0).getTime();
  const secondsTo = (time) => time && (Date.parse(time) - now) / 1000;

  it('is read from the words of each vendor', () => {
    for (const [message, seconds] of [
      ['Please retry in 41.5s.', 41.5],
      ['Please try again in 250ms. Or pay 5 dollars.', 0.25],
      ['Your quota will reset after 1h2m3s.', 3723],
      ['Try again in 2 days, 3 hours and 1 minute.', 183_660],
      ['Upgrade, or try again at 3:46 PM.', 20_820],
      ['Upgrade, or try again at Jan 6th, 2031 12:00 AM.', 50_460],
      ['Try again in 5 months.', undefined],
      ['Try again in 99999999999999999999 days.', undefined],
      ['Try again later.', undefined],
    ]) {
      assert.equal(secondsTo(resetIn(message, now)), seconds, message);
    }
  });

  it('is read from Retry-After in both its forms', () => {
    const headers = ['90', new Date(now + 5000).toUTCString(), '', 'soon'];
    const seconds = headers.map((header) => secondsTo(resetAfter(header, now)));
    assert.deepEqual(seconds, [90, 5, undefined, undefined]);
  });
});

// The lines below are written for these tests, not recorded.
describe('the claude format', () => {
  const says = (text, fields) => ({
    type: 'assistant',
    message: { content: [{ type: 'thinking' }, { type: 'text', text }] },
    ...fields,
  });

  it("reads a spent subscription as quota, but not when the words are the agent's", () => {
    const text = "You've hit your weekly limit · resets 3pm";
    const error = { error: 'rate_limit', api_error_status: 429 };
    assert.deepEqual(kindsOf(parse('claude', says(text, error))), ['quota']);
    assert.deepEqual(parse('claude', says(text)), [{ type: 'text', text }]);
    const cutOff = { type: 'result', subtype: 'error_max_turns', is_error: true, result: text };
    assert.deepEqual(kindsOf(parse('claude', cutOff)), ['other']);
  });

  it('gives the path of an edit, and counts cache writes as input', () => {
    const input = { file_path: 'a.js', old_string: 'x' };
    const usage = { input_tokens: 2, cache_creation_input_tokens: 5, cache_read_input_tokens: 9 };
    const message = { content: [{ type: 'tool_use', name: 'Edit', input }], usage };
    const [tool, { tokens }] = parse('claude', { type: 'assistant', message });
    assert.deepEqual(tool, { type: 'tool', name: 'Edit', input: 'a.js' });
    assert.deepEqual(tokens, { inputTokens: 7, cachedTokens: 9, outputTokens: 0 });
  });
});

describe('the codex format', () => {
  it('gives each path of a patch', () => {
    const item = { type: 'file_change', changes: [{ path: 'a' }, { path: 'b' }], status: 'failed' };
    assert.deepEqual(parse('codex', { type: 'item.completed', item }), [
      { type: 'tool', name: 'edit', input: 'a' },
      { type: 'tool', name: 'edit', input: 'b' },
      { type: 'tool-result', output: '', failed: true },
    ]);
  });
});

describe('the gemini format', () => {
  it('names the model that did the work, and not the one that chose it', () => {
    const models = { small: { total_tokens: 5 }, large: { total_tokens: 50 } };
    const [usage] = parse('gemini', { type: 'result', status: 'success', stats: { models } });
    assert.equal(usage.model, 'large');
  });

  it('tells failures apart by their text', () => {
    for (const [kind, message] of Object.entries({
      login: 'API key not valid.',
      rate_limit: 'Resource has been exhausted (e.g. check quota).',
      quota: 'You have exhausted your daily quota.',
      server: 'An internal error has occurred.',
      overflow: 'The input token count (9) exceeds the maximum.',
      network: 'TypeError: fetch failed',
      other: 'Something new.',
    })) {
      const line = { type: 'result', status: 'error', error: { message } };
      assert.deepEqual(kindsOf(parse('gemini', line)), [kind]);
    }
  });
});

describe('the opencode format', () => {
  it('reads a run, and takes a cost of 0 as unknown', () => {
    const used = { input: 10, output: 4, reasoning: 1, cache: { read: 6, write: 2 } };
    const input = { command: 'make' };
    const state = { status: 'completed', input, output: 'No.', metadata: { exit: 2 } };
    const events = parse(
      'opencode',
      { type: 'step_start', sessionID: 'o1' },
      { type: 'tool_use', part: { tool: 'bash', state } },
      { type: 'step_finish', part: { reason: 'tool-calls', tokens: used, cost: 0.5 } },
      { type: 'text', part: { text: 'Sorry.' } },
      { type: 'step_finish', part: { reason: 'stop', tokens: used, cost: 0 } },
    );
    const tokens = { inputTokens: 12, cachedTokens: 6, outputTokens: 5 };
    assert.deepEqual(events, [
      { type: 'session', id: 'o1' },
      { type: 'tool', name: 'bash', input: 'make' },
      { type: 'tool-result', output: 'No.', failed: true },
      { type: 'usage', covers: 'step', tokens, costUsd: 0.5 },
      { type: 'text', text: 'Sorry.' },
      { type: 'usage', covers: 'step', tokens, costUsd: undefined },
      { type: 'finished' },
    ]);
  });

  it('tells failures apart by name, status and body', () => {
    for (const [kind, error] of Object.entries({
      login: { name: 'APIError', data: { statusCode: 401 } },
      rate_limit: { name: 'APIError', data: { statusCode: 429 } },
      quota: { name: 'APIError', data: { statusCode: 429, responseBody: 'insufficient_quota' } },
      server: { name: 'APIError', data: { statusCode: 502 } },
      overflow: { name: 'ContextOverflowError' },
    })) {
      assert.deepEqual(kindsOf(parse('opencode', { type: 'error', error })), [kind]);
    }
  });
});

describe('every JSON format', () => {
  it('passes over what it does not know', () => {
    for (const format of REAL_CLIS) {
      const lines = ['', 'Error: status 401', 'null', '[1]', '{"type":"result', '{"type":"new"}'];
      assert.deepEqual(lines.flatMap(parserOf(format)), []);
    }
  });
});
