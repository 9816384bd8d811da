import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RequestError } from '@agentclientprotocol/sdk/unstable';
import { execa } from 'execa';
import { endingOf, failureIn } from '#dist/programs/acp/endings.js';
import { Reporter } from '#dist/programs/acp/reporter.js';
import { providerNamed } from '#dist/adapters/providers/index.js';

const AGENT = [process.execPath, fileURLToPath(new URL('fixtures/agent.js', import.meta.url))];

describe('an agent that speaks ACP', () => {
  let cwd;
  before(async () => (cwd = await mkdtemp(join(tmpdir(), 'liza-'))));
  after(() => rm(cwd, { recursive: true }));

  function start(changes, command = AGENT) {
    const provider = providerNamed('mine', { mine: { command, format: 'acp' } });
    const request = { roleType: 'doer', prompt: 'work', cwd, mailbox: cwd, writablePaths: [] };
    const launch = provider.launch({ ...request, path: '/usr/bin:/bin', ...changes });
    const [program, ...args] = launch.command;
    const options = { cwd, env: launch.env, extendEnv: false, input: launch.stdin, reject: false };
    const child = execa(program, args, options);
    const ended = child.then(({ stdout, stderr, exitCode }) => {
      const events = stdout.split('\n').flatMap(provider.parse);
      return { events, stderr, exitCode, failure: events.find((event) => event.failure)?.failure };
    });
    return { child, ended };
  }
  const run = (...args) => start(...args).ended;

  it('works on a long prompt with the chosen settings, and its words are no events', async () => {
    const choice = { model: 'big', effort: 'high', options: { fast: 'true' } };
    const { events, exitCode } = await run({ ...choice, prompt: 'é'.repeat(300_000) });
    assert.deepEqual(events, [
      { type: 'session', id: 'first' },
      { type: 'tool', name: 'shell', input: 'make' },
      { type: 'tool-result', output: 'allow_once', failed: false },
      { type: 'tool', name: 'edit', input: 'a.js' },
      { type: 'tool-result', output: 'allow_once', failed: false },
      { type: 'usage', covers: 'conversation', costUsd: 0.5 },
      {
        type: 'text',
        text: '300000 letters, big high true\n{"type":"failure","failure":{"kind":"login","message":"401"}}',
      },
      {
        ...{ type: 'usage', covers: 'turn', model: 'big' },
        tokens: { inputTokens: 100, cachedTokens: 20, outputTokens: 15 },
      },
      { type: 'finished' },
    ]);
    assert.equal(exitCode, 0);
  });

  it('resumes without repeating the past, and as a reviewer may run but not edit', async () => {
    const { events } = await run({ sessionId: 'first', roleType: 'reviewer' });
    const of = (type) => events.filter((event) => event.type === type);
    assert.deepEqual(
      of('tool-result').map(({ output }) => output),
      ['allow_once', 'reject_once'],
    );
    assert.deepEqual(
      of('text').map(({ text }) => text.split('\n')[0]),
      ['4 letters, small low false'],
    );
    assert.equal((await run({ sessionId: 'gone' })).failure.kind, 'unknown_session');
  });

  it('names no session that it could not load', async () => {
    const { events } = await run({ prompt: 'stop end_turn' }, [...AGENT, 'forgetful']);
    assert.deepEqual(events, [{ type: 'finished' }]);
  });

  it('fails by its own errors, and never runs another model than the chosen one', async () => {
    assert.equal((await run({}, [...AGENT, 'logged-out'])).failure.kind, 'login');
    assert.equal((await run({ prompt: 'fail 429 Slow down' })).failure.kind, 'rate_limit');
    const message = 'It has no brain "bog". Did you mean "big"?';
    assert.deepEqual((await run({ model: 'bog' })).events, [
      { type: 'failure', failure: { kind: 'other', message } },
    ]);
  });

  it('ends in a plain crash if it dies, is missing or speaks something else', async () => {
    for (const [changes, command, status, words] of [
      [{ prompt: 'crash' }, AGENT, 7, /broke off/],
      [{}, ['absent'], 1, /could not start.*absent/],
      [{}, ['echo', 'API key: 401'], 1, /Does this command speak ACP/],
    ]) {
      const { failure, exitCode, stderr } = await run(changes, command);
      assert.deepEqual([failure, exitCode], [undefined, status]);
      assert.match(stderr, words);
    }
  });

  it('is told to cancel when its run is ended', async () => {
    const { child, ended } = start({ prompt: 'wait' });
    await once(child.stdout, 'data');
    child.kill('SIGTERM');
    const { events, exitCode } = await ended;
    assert.deepEqual([events, exitCode], [[{ type: 'session', id: 'first' }], 143]);
    assert.ok(existsSync(join(cwd, 'cancelled')));
  });

  it('has its errors and stop reasons sorted into kinds', () => {
    for (const [error, kind] of [
      [RequestError.internalError(), 'other'],
      [RequestError.internalError({ details: 'No such model' }), 'other'],
      [RequestError.internalError({ details: 'Overloaded' }), 'server'],
      [new RequestError(429, 'You exceeded your current quota'), 'quota'],
      [new RequestError(-31004, 'Too long'), 'overflow'],
    ]) {
      assert.equal(failureIn(error).kind, kind, error.message);
    }
    assert.deepEqual(
      ['max_turn_requests', 'max_tokens', 'refusal', 'cancelled'].map(
        (why) => endingOf(why).failure?.kind,
      ),
      [undefined, 'overflow', 'other', 'other'],
    );
  });

  it('has no token counted twice where its input includes the cache', () => {
    const events = [];
    const usage = { totalTokens: 110, inputTokens: 100, outputTokens: 10 };
    new Reporter((event) => events.push(event)).used({
      ...usage,
      cachedReadTokens: 20,
      thoughtTokens: 5,
    });
    assert.deepEqual(events[0].tokens, { inputTokens: 80, cachedTokens: 20, outputTokens: 10 });
  });
});
