import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { providerNamed } from '#dist/activities/agents/providers/index.js';

const parserOf = (format) => providerNamed('it', { it: { command: ['it'], format } }).parse;
const parse = (format, ...lines) => lines.flatMap((line) => parserOf(format)(JSON.stringify(line)));
const recording = (format, name) =>
  readFileSync(new URL(`fixtures/${format}-${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const kindsOf = (events) => events.flatMap(({ failure }) => failure?.kind ?? []);

for (const format of ['claude', 'codex']) {
  describe(`recorded ${format} output`, () => {
    it('gives each command and result, and no failure for an error that a command prints', () => {
      const events = parse(format, ...recording(format, 'success'));
      const told = events.filter(({ type }) => type !== 'usage');
      assert.deepEqual(
        told.map(({ type }) => type),
        ['session', 'tool', 'tool-result', 'tool', 'tool-result', 'text', 'finished'],
      );
      assert.match(told[0].id, /^[\da-f-]{36}$/);
      assert.match(told[1].input, /echo hello/);
      assert.deepEqual([told[2].output.trim(), told[2].failed], ['hello', false]);
      assert.match(told[4].output, /status 401: Quota exceeded/);
      assert.equal(told[4].failed, true);
      assert.equal(told[5].text, 'Done.');
    });

    for (const kind of ['login', 'rate_limit', 'quota', 'server', 'overflow', 'other']) {
      it(`gives one failure of kind ${kind}`, () => {
        const events = parse(format, ...recording(format, kind));
        assert.deepEqual(kindsOf(events), [kind]);
        assert.ok(!events.some(({ type }) => type === 'finished' || type === 'text'));
      });
    }

    it('reads a line with any one field changed without throwing', () => {
      const lines = ['success', 'login'].flatMap((name) => recording(format, name));
      const change = fc.property(fc.constantFrom(...lines), fc.nat(), fc.jsonValue(), (...args) => {
        const [line, index, value] = args;
        const keys = Object.keys(line);
        const events = parse(format, { ...line, [keys[index % keys.length]]: value });
        return events.every(({ type }) => typeof type === 'string');
      });
      fc.assert(change, { seed: 1, numRuns: 500 });
    });
  });
}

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
  it('reads a run, without the echo of its prompt', () => {
    const stats = { input_tokens: 50, cached: 20, output_tokens: 7 };
    const events = parse(
      'gemini',
      { type: 'init', session_id: 'g1' },
      { type: 'message', role: 'user', content: 'Fix it.' },
      { type: 'tool_use', tool_name: 'run_shell_command', parameters: { command: 'make' } },
      { type: 'tool_result', status: 'error', error: { message: 'No make.' } },
      { type: 'message', role: 'assistant', content: 'Sorry.', delta: true },
      { type: 'result', status: 'success', stats },
    );
    const tokens = { inputTokens: 30, cachedTokens: 20, outputTokens: 7 };
    assert.deepEqual(events, [
      { type: 'session', id: 'g1' },
      { type: 'tool', name: 'run_shell_command', input: 'make' },
      { type: 'tool-result', output: 'No make.', failed: true },
      { type: 'text', text: 'Sorry.', piece: true },
      { type: 'usage', covers: 'turn', tokens, model: undefined },
      { type: 'finished' },
    ]);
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
    for (const format of ['claude', 'codex', 'gemini', 'opencode']) {
      const lines = ['', 'Error: status 401', 'null', '[1]', '{"type":"result', '{"type":"new"}'];
      assert.deepEqual(lines.flatMap(parserOf(format)), []);
    }
  });
});
