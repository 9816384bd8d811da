import assert from 'node:assert/strict';
import { mkdir, mkdtemp, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { isPairingCommand, pairingEntries } from '#dist/adapters/providers/hook-entries.js';
import { answerHook } from '#dist/programs/hook/main.js';
import { sessionsFolder } from '#dist/adapters/mailbox/reading-gate.js';
import { addToJournal } from '#dist/adapters/mailbox/journal.js';
import { packagePath } from '#dist/adapters/system/places.js';

const RULES = '\uFEFF# Règles du dépôt\r\n\r\nNever touch the billing tables.\r\n';
const WRITE = { hook_event_name: 'BeforeTool', tool_name: 'write_file' };

describe('the hook', () => {
  let root, home, cwd, mailbox, texts;

  beforeEach(async () => {
    root = await mkdtemp(join(tmpdir(), 'liza-hook-'));
    [home, cwd, mailbox] = ["liza's home", 'repo/src', 'job/mailbox'].map((it) => join(root, it));
    for (const folder of [home, cwd, mailbox, join(root, 'repo/.git')]) {
      await mkdir(folder, { recursive: true });
    }
    texts = [];
    for (const name of ['PAIRING_MODE.md', 'AGENT_TOOLS.md']) {
      texts.push(await readFile(packagePath('contracts', name), 'utf8'));
      await writeFile(join(home, name), texts.at(-1));
    }
  });
  afterEach(() => rm(root, { recursive: true, force: true }));

  const inputOf = (call) => JSON.stringify({ session_id: 'one', cwd, ...call });
  const ask = async (call, box) => JSON.parse((await answerHook(inputOf(call), home, box)) || '{}');
  const show = (tool_response, call) =>
    ask({ hook_event_name: 'AfterTool', tool_response, ...call });
  const unread = async (call) => (await ask({ ...WRITE, ...call })).reason?.match(/\w+(?=\.md)/g);
  const shell = (command) => ({ ...WRITE, tool_name: 'Bash', tool_input: { command } });

  describe('as the reading gate', () => {
    it('refuses a change, naming the files still to read, until all have been read', async () => {
      await writeFile(join(root, 'repo/GUARDRAILS.md'), RULES);
      assert.deepEqual(await unread(), ['PAIRING_MODE', 'AGENT_TOOLS', 'GUARDRAILS']);
      await show({ file: { content: texts[0].replace(/^/gm, '  7\t') } });
      assert.deepEqual(await unread(), ['AGENT_TOOLS', 'GUARDRAILS']);
      await Promise.all([show({ stdout: texts[1] }), show(RULES), show(RULES)]);
      assert.deepEqual(await ask(WRITE), {});
      assert.equal((await unread({ session_id: 'two' })).length, 3);
    });

    it('takes no mention, part or other file for a reading, but takes two halves', async () => {
      const path = join(home, 'PAIRING_MODE.md');
      await show(path, { tool_input: { command: `ls ${path}` } });
      await show('Path not in workspace', { tool_input: { file_path: path } });
      await show(await readFile(packagePath('contracts', 'CORE.md'), 'utf8'));
      await show(texts[0].slice(0, 500));
      assert.deepEqual(await unread(), ['PAIRING_MODE', 'AGENT_TOOLS']);
      await show(texts[0].slice(500));
      assert.deepEqual(await unread(), ['AGENT_TOOLS']);
    });

    it('lets tools look, and holds back edits, patches, MCP and unknown tools', async () => {
      for (const tool_name of ['Edit', 'apply_patch', 'replace', 'mcp__db__read', 'New', 'Bash']) {
        assert.ok(await unread({ tool_name }), tool_name);
      }
      assert.ok(await unread(shell('touch a')));
      for (const call of [{ tool_name: 'Read' }, { tool_name: 'glob' }, shell('git status')]) {
        assert.equal(await unread(call), undefined);
      }
    });

    it('is open in a pipeline run, where git is still guarded', async () => {
      assert.deepEqual(await ask(WRITE, mailbox), {});
      assert.match((await ask(shell('git push'), mailbox)).reason, /git guard/);
    });

    it('keeps private state for any session id, and forgets it after 30 days', async () => {
      const folder = sessionsFolder(home);
      await unread();
      const [old] = await readdir(folder);
      await utimes(join(folder, old), 0, 0);
      const ids = ['../../out', 'x'.repeat(5000), '', 'a\0/b', undefined];
      for (const session_id of ids) {
        assert.ok(await unread({ session_id }));
        await show(texts, { session_id });
        assert.equal(await unread({ session_id }), undefined);
      }
      const names = await readdir(folder);
      assert.deepEqual([names.length, names.includes(old)], [ids.length, false]);
      assert.equal((await stat(folder)).mode & 0o777, 0o700);
    });

    it('asks for no file that is missing or has no words, and warns once of a missing one', async () => {
      await writeFile(join(root, 'repo/GUARDRAILS.md'), '\n');
      await rm(join(home, 'AGENT_TOOLS.md'));
      await show(texts[0]);
      const { decision, systemMessage } = await ask(WRITE);
      assert.equal(decision, undefined);
      assert.match(systemMessage, /cannot read .*AGENT_TOOLS\.md.*liza setup/);
      assert.deepEqual(await ask(WRITE), {});
    });

    it('lets a call through with a warning when it cannot keep state or read its input', async () => {
      await writeFile(sessionsFolder(home), '');
      for (const answer of [await ask(WRITE), JSON.parse(await answerHook('{', home))]) {
        assert.deepEqual(Object.keys(answer), ['systemMessage']);
        assert.match(answer.systemMessage, /let this through unchecked/);
      }
    });
  });

  describe('as the stop guard', () => {
    const STOP = { hook_event_name: 'Stop' };
    const record = (command) => addToJournal(join(root, 'job'), 1, { request: { command } });

    it('refuses a stop with no closing command, and only once in a run', async () => {
      await record('write-checkpoint');
      assert.match((await ask(STOP, mailbox)).reason, /no closing command/);
      assert.deepEqual(await ask(STOP, mailbox), {});
    });

    it('lets a run stop that has closed', async () => {
      await record('mark-blocked');
      assert.deepEqual(await ask(STOP, mailbox), {});
    });

    it('lets a run stop whose request awaits its answer, or whose mailbox is gone', async () => {
      await writeFile(join(mailbox, '1-a.request'), '{}');
      assert.deepEqual(await ask(STOP, mailbox), {});
      assert.equal((await ask(STOP, join(root, 'gone'))).decision, undefined);
    });
  });

  it('runs as set-up installs it, unless LIZA_HOOKS is off', async () => {
    const [{ command }] = pairingEntries('claude', home).PreToolUse[0].hooks;
    assert.deepEqual([command, 'node bin/hook.js'].map(isPairingCommand), [true, false]);
    const input = inputOf({ hook_event_name: 'PreToolUse', tool_name: 'Write' });
    const run = (env) => execa('/bin/sh', ['-c', command], { input, env, extendEnv: false });
    assert.equal(JSON.parse((await run({})).stdout).hookSpecificOutput.permissionDecision, 'deny');
    assert.equal((await run({ LIZA_HOOKS: 'off' })).stdout, '');
  });
});
