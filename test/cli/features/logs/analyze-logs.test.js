import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { agentJob, planFile, promptFile } from '#dist/adapters/runs/run-plan.js';
import { noteEvent } from '#dist/adapters/store/events.js';
import { Ledger } from '#dist/adapters/store/ledger.js';
import { analyzeLogs } from '#dist/cli/features/logs/analyze-logs.js';
import { openProject } from '#dist/adapters/project/project.js';
import { findRepository } from '#dist/adapters/project/repository.js';
import { jobFiles } from '#dist/adapters/jobs/job.js';
import { denialsIn } from '#dist/adapters/sandbox/denials.js';
import { settle } from '#dist/adapters/sandbox/rules.js';
import { systemRules } from '#dist/adapters/sandbox/toolchains.js';
import { stepFolder } from '#dist/adapters/store/step-folder.js';
import { writeJson, writeText } from '#dist/adapters/system/files.js';
import { NO_USAGE } from '#dist/domain/engine/budget/usage.js';
import { assertPlanted, CLIS, headlines, transcript } from '#support/frictions.js';
import { githubToken } from '#support/made-up-secrets.js';
import { scenario } from '#support/scenario.js';
import { newTask } from '#support/tasks.js';

let day = 0;

/** A project, and a way to give it a task with one ended run, as a worker would have left it. */
const withLogs = (story) =>
  scenario({}, async (world) => {
    const opened = await openProject(await findRepository(world.repo.root));
    const project = { ...opened, home: join(world.lizaHome, 'projects', opened.id) };
    async function ran(id, provider, output, { cliVersion, prompt = 'Do it.', ...fields } = {}) {
      const started = new Date(Date.UTC(2020, 0, ++day)).toISOString();
      const run = {
        step: 1,
        roleType: 'doer',
        agent: 'coder-1',
        provider,
        started,
        ended: started,
      };
      const task = {
        ...newTask(id),
        runs: [{ ...run, outcome: 'submitted', usage: NO_USAGE, ...fields }],
      };
      const folder = stepFolder(project, { ...task, step: 1 });
      await writeJson(new Ledger(project).path('open', `${id}.json`), task);
      await writeJson(planFile(folder), { provider, cliVersion, agent: 'coder-1', iteration: 1 });
      await writeText(promptFile(folder), prompt);
      for (const [stream, text] of Object.entries(output))
        await writeText(jobFiles(agentJob(folder))[stream], text);
      return { started, folder };
    }
    const analyze = async (filter) =>
      (await analyzeLogs(project, new Ledger(project).payers(), filter)).findings;
    await story({ ...world, project, ran, analyze });
  });

const said = (...content) => `${JSON.stringify({ type: 'assistant', message: { content } })}\n`;
const told = (...content) => `${JSON.stringify({ type: 'user', message: { content } })}\n`;
const call = (id, command) => ({ type: 'tool_use', id, name: 'Bash', input: { command } });
const failure = (id, content) => ({
  type: 'tool_result',
  tool_use_id: id,
  content,
  is_error: true,
});

describe('analyzing the logs', () => {
  for (const cli of CLIS) {
    it(`finds nothing in clean runs of the real ${cli}, and all that was planted in a rough one`, () =>
      withLogs(async ({ ran, analyze }) => {
        await ran('one', cli, transcript(`${cli}-clean`));
        await ran('two', cli, transcript(`${cli}-clean`));
        await ran('three', cli, transcript(`${cli}-clean`));
        assert.deepEqual(await analyze(), []);
        await ran('rough', cli, transcript(`${cli}-rough`));
        assertPlanted(await analyze(), cli);
      }));

    it(`reads the path that the sandbox refused out of what ${cli} printed`, () => {
      const policy = { ...settle(systemRules()), hiddenVariables: [] };
      const output = transcript(`${cli}-rough`).stdout;
      assert.deepEqual(denialsIn({ output, refusedHosts: [], cwd: '/place' }, policy), [
        { key: 'paths', value: '/place/home' },
      ]);
    });
  }

  it('quotes what another real version of claude said, and passes over runs with no version', () =>
    withLogs(async ({ ran, analyze }) => {
      await ran('old', 'claude', transcript('claude-refused'), { outcome: 'failed' });
      for (const id of 'ab')
        await ran(id, 'claude', transcript('claude-clean'), { cliVersion: '1' });
      for (const id of 'cd')
        await ran(id, 'claude', transcript('claude-refused'), {
          cliVersion: '2',
          outcome: 'failed',
        });
      const [{ kind, tasks, excerpt, remedy }, ...others] = await analyze();
      assert.deepEqual([kind, tasks, others], ['regression', ['c', 'd'], []]);
      assert.match(excerpt, /EROFS.*\.claude\.json/);
      assert.match(remedy, /Go back to claude 1 /);
    }));

  it('names the part of a prompt that grew, and takes a large diff for no growth', () =>
    withLogs(async ({ ran, analyze }) => {
      const prompt = (id, part) =>
        `You are a Liza agent\n# Task ${id}\n${'t'.repeat(6000)}\n${part}`;
      for (const id of 'abc') await ran(id, 'claude', {}, { prompt: prompt(id, '') });
      for (const id of 'def')
        await ran(id, 'claude', {}, { prompt: prompt(id, `# The change\n${'+'.repeat(20_000)}`) });
      assert.deepEqual(await analyze(), []);
      for (const id of 'ghi')
        await ran(id, 'claude', {}, { prompt: prompt(id, `# Rules\n${'r'.repeat(4992)}`) });
      const [{ tasks, excerpt }] = await analyze();
      assert.deepEqual([tasks, excerpt], [[...'ghi'], '"Rules" grew most, by 5,000 bytes.']);
    }));

  it('gives each result to its own call, whatever their order', () =>
    withLogs(async ({ ran, analyze }) => {
      const stdout =
        said(call('1', 'ls'), call('2', 'curl localhost'), call('3', 'pwd')) +
        told(failure('2', 'Permission to use Bash has been denied.'));
      await ran('a', 'claude', { stdout });
      assert.deepEqual(headlines(await analyze()), [
        'denial 1: A permission rule of claude refused `curl`',
      ]);
    }));

  it('filters runs and sandbox refusals alike', () =>
    withLogs(async ({ project, ran, analyze }) => {
      await ran('early', 'codex', transcript('codex-rough'));
      const { started } = await ran('late', 'codex', transcript('codex-clean'));
      const detail = 'The sandbox hides /a. To allow it: sandbox: { allow: { read: ["/a"] } }';
      await noteEvent(project, {
        key: 'k',
        action: 'sandbox_denied',
        task: 'late',
        agent: 'coder-1',
        detail,
      });
      const hidden = 'denial 1: The sandbox hides /a';
      assertPlanted(await analyze({ role: 'coder' }), 'codex', [hidden]);
      assertPlanted(await analyze({ tasks: ['early'] }), 'codex');
      assert.deepEqual(await analyze({ role: 'code-reviewer' }), []);
      const findings = await analyze({ since: Date.parse(started) });
      assert.deepEqual(headlines(findings), [hidden]);
      assert.match(findings[0].remedy, /config.yaml: sandbox: \{ allow/);
    }));
});

describe('liza logs analyze', () => {
  it('reports with no secret or escape, survives damaged logs, and starts nothing', () =>
    withLogs(async ({ ran, liza, ok, processes }) => {
      // The secret lies across the place where an excerpt is cut.
      const secret = githubToken();
      const words = `\x1b]0;title\x07\x1b[31m${'a '.repeat(110)}${secret}\u202e`;
      const stdout =
        said(call('1', `deploy ${secret}\u202e`)) +
        told(failure('1', `PreToolUse:Bash hook error: [mine]: ${words}`));
      await ran('sly', 'claude', { stdout: `\0junk\n${stdout}{"type":"us` });
      await rm((await ran('gone', 'claude', {})).folder, { recursive: true });
      await writeText(planFile((await ran('torn', 'claude', {})).folder), '{"pro');

      const { all, stdout: report, stderr, exitCode } = await liza('logs', 'analyze');
      assert.equal(exitCode, 0, all);
      assert.match(stderr, /^\S+torn\S+ was damaged\./);
      assert.match(
        report,
        /^1 friction in 1 run of 1 task, worst first.\n\n1. \[denial\] A hook of yours/,
      );
      assert.match(all, /1 time in 1 run of 1 task: sly step 1\n +\| > Bash: deploy \[redacted\]/);
      assert.match(all, /\n +Remedy: .+\n\nLeft out: 2 runs with no logs/);
      for (const text of ['\x1b', '\x07', '\u202e', secret.slice(0, 10)])
        assert.ok(!all.includes(text));

      const { findings, ...counts } = await ok(
        'logs',
        'analyze',
        '--task',
        'sly',
        '--since',
        '2019-12-31',
      );
      assert.deepEqual(counts, {
        runs: 1,
        tasks: 1,
        runs_without_logs: 0,
        runs_without_version: 1,
      });
      const [{ runs, excerpt }] = findings;
      const { started } = runs[0];
      assert.deepEqual(runs, [
        { task: 'sly', step: 1, role: 'coder', provider: 'claude', version: null, started },
      ]);
      assert.match(excerpt, /a \[redacted\]/);
      assert.deepEqual(await processes(), []);
    }));

  it('still shows a task called analyze, and refuses what it cannot mean', () =>
    withLogs(async ({ ran, liza, ok, expect }) => {
      await ran('analyze', 'claude', { stdout: said({ type: 'text', text: 'Hello.' }) });
      const { stdout, stderr } = await liza('logs', 'analyze');
      assert.match(stdout, /^Hello\.$/m);
      assert.match(stderr, /liza logs --analyze/);
      assert.equal((await ok('logs', '--analyze')).runs, 1);
      assert.match((await expect(1, 'logs', 'analyze', '--role', 'codr')).message, /mean "coder"/);
      assert.match((await expect(2, 'logs', '--since', '1d')).message, /liza logs analyze/);
    }));
});
