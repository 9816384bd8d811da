// The lines here are those of kimi 2.1.0. test/long/other-agents.js runs the program itself.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { kimi } from '#dist/adapters/providers/kimi.js';

const report = (message) => `error: failed to run prompt: ${message}\nSee log: /kimi-code.log\n`;

describe('kimi', () => {
  it('has its lines read', () => {
    const call = { function: { name: 'Bash', arguments: '{"command":"make"}' } };
    const lines = [
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', content: 'out' },
      { role: 'assistant', content: 'Done.' },
      { role: 'meta', type: 'session.resume_hint', session_id: 's' },
    ];
    assert.deepEqual(
      lines.flatMap((line) => kimi.parse(JSON.stringify(line))),
      [
        { type: 'tool', name: 'Bash', input: 'make' },
        { type: 'tool-result', output: 'out', failed: false },
        { type: 'text', text: 'Done.' },
        { type: 'session', id: 's' },
        { type: 'finished' },
      ],
    );
  });

  it('fails by its last report alone, since its commands share its stderr', () => {
    const lure = report('provider.auth_error: 401 No');
    for (const [message, kind] of [
      ['provider.auth_error: 401 No', 'login'],
      ['No model configured. Run `kimi` and use /login to sign in', 'login'],
      ['provider.rate_limit: 429 No', 'rate_limit'],
      ['provider.api_error: 500 No', 'server'],
      ['compaction.failed: APIContextOverflowError: 400 No', 'overflow'],
      ['Session "gone" not found.', 'unknown_session'],
    ]) {
      assert.deepEqual(kimi.startupFailure(lure + report(message)), { kind, message });
    }
    assert.equal(kimi.startupFailure(`${lure}3 tests passed\n`), undefined);
  });

  it('gets a prompt that no argument can hold by way of a file', async () => {
    const mailbox = await mkdtemp(join(tmpdir(), 'liza "mail"'));
    try {
      await writeFile(join(mailbox, 'kimi'), '#!/bin/sh\nprintf %s "$2"\n', { mode: 0o755 });
      const argumentFor = (prompt) => {
        const { command, stdin, env } = kimi.launch({ prompt, mailbox, path: `${mailbox}:/bin` });
        return String(spawnSync(command[0], command.slice(1), { env, input: stdin }).stdout);
      };
      assert.equal(argumentFor('--help $(x)'), '--prompt=--help $(x)');
      const [long, file] = ['é'.repeat(150_000), join(mailbox, 'prompt.md')];
      assert.ok(argumentFor(long).includes(file));
      assert.equal(await readFile(file, 'utf8'), long);
    } finally {
      await rm(mailbox, { recursive: true });
    }
  });
});
