import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { readJournal } from '#dist/adapters/mailbox/journal.js';
import { AGENT_COMMANDS } from '#dist/cli/agent/main.js';
import { AGENT_CLI, COMMIT, DOER, HOLD, mailboxOf, REVIEWER, useJobs } from '#support/jobs.js';

const run = (args, env, options) =>
  execa(process.execPath, [AGENT_CLI, ...args], {
    env,
    extendEnv: false,
    reject: false,
    ...options,
  });

describe("an agent's commands", () => {
  const createJob = useJobs();
  async function startAgent(caller) {
    const job = createJob(HOLD, mailboxOf(caller));
    await job.start();
    const env = { LIZA_MAILBOX: job.mailbox };
    return {
      job,
      env,
      liza: (...args) => run(args, env, { cwd: job.spec.cwd }),
      requests: async () => (await readJournal(job.folder)).map(({ request }) => request),
    };
  }

  it("carry a doer's checkpoint, output and submission", async () => {
    const script = `set -e
      liza write-checkpoint sum --intent 'Add sum' --validation-plan='npm test' --quiet \\
        --files-to-modify 'a.js, b.js' --files-to-modify c.js --assumptions 'Small, whole numbers' \\
        --risks None --tdd-not-required Docs --impact significant --agent-id coder-1 \\
        --scope-extensions '[{"file":"d.js","justification":"Shared"}]'
      liza set-task-output sum --output '[{"desc":"A"}]' --quiet
      liza --json -C . submit-for-review sum HEAD`;
    const job = createJob(script, mailboxOf(DOER));
    assert.deepEqual(await job.ending(), { type: 'exited', code: 0 });
    const { ok, result } = JSON.parse(job.output());
    assert.deepEqual([ok, result.command, result.task_id], [true, 'submit-for-review', 'sum']);
    assert.deepEqual(
      (await readJournal(job.folder)).map(({ request }) => request),
      [
        {
          command: 'write-checkpoint',
          intent: 'Add sum',
          validationPlan: 'npm test',
          filesToModify: ['a.js', 'b.js', 'c.js'],
          assumptions: ['Small, whole numbers'],
          risks: 'None',
          tddNotRequired: 'Docs',
          impact: 'significant',
          scopeExtensions: [{ file: 'd.js', justification: 'Shared' }],
        },
        { command: 'set-task-output', output: [{ desc: 'A' }] },
        { command: 'submit-for-review' },
      ],
    );
  });

  it('take text that starts with a dash', async () => {
    const [blocked, leaving] = await Promise.all([startAgent(REVIEWER), startAgent(DOER)]);
    const questions = ['--questions', '--force', '--questions', '--json is it needed?'];
    await blocked.liza('mark-blocked', 'sum', '--reason', '- no test', ...questions);
    await leaving.liza('handoff', 'sum', '- did half', '--help is next');
    assert.deepEqual(
      [...(await blocked.requests()), ...(await leaving.requests())],
      [
        {
          command: 'mark-blocked',
          reason: '- no test',
          questions: ['--force', '--json is it needed?'],
        },
        { command: 'handoff', summary: '- did half', nextStep: '--help is next' },
      ],
    );
  });

  it('read a reason alike from stdin, and from files with a BOM, CRLF or UTF-16', async () => {
    const { job, env, requests } = await startAgent(REVIEWER);
    const reject = ['submit-verdict', 'sum', 'REJECTED', '-C', job.spec.cwd, '--reason-file'];
    const outcomes = [await run([...reject, '-'], env, { input: 'Né\nsum\n' })];
    for (const encoding of ['utf8', 'utf16le']) {
      writeFileSync(job.path('reason'), '\uFEFFNé\r\nsum\r\n', encoding);
      outcomes.push(await run([...reject, 'reason'], env));
    }
    for (const { exitCode, stderr } of outcomes) assert.deepEqual([exitCode, stderr], [0, '']);
    assert.deepEqual(await requests(), [
      {
        command: 'submit-verdict',
        verdict: 'REJECTED',
        reviewCommit: COMMIT,
        reason: 'Né\nsum',
        met: [],
        unmet: [],
        findings: [],
        accepted: [],
      },
    ]);
  });

  it('refuse bad input with its cause, a code and an exit status, and record nothing', async () => {
    const { job, liza, requests } = await startAgent(DOER);
    writeFileSync(job.path('huge'), 'x'.repeat(2e6));
    writeFileSync(job.path('latin'), '["é"]', 'latin1');
    const cases = [
      ['submit-verdict sum APPROVED', 1, 'permission_denied', /You are the doer/],
      ['cancel-task sum', 1, 'permission_denied', /may run: write-checkpoint/],
      ['submit-for-review', 2, 'usage', /missing. Usage: liza submit-for-review TASK/],
      ['submit-for-review sum --force', 2, 'usage', /no flag --force/],
      ['handoff sum did half of it', 2, 'usage', /put quotes/],
      ['mark-blocked sum', 2, 'usage', /--reason is required/],
      ['mark-blocked sum --reason', 2, 'usage', /--reason needs a value/],
      ['mark-blocked sum --reason a --reason b', 2, 'usage', /more than once/],
      ['set-task-output sum --output [oops', 1, 'validation', /not valid JSON/],
      ['set-task-output sum --output absent', 1, 'validation', /"absent" .* cannot be read/],
      ['set-task-output sum --output huge', 1, 'validation', /limit of 1 MB/],
      ['set-task-output sum --output latin', 1, 'validation', /not UTF-8/],
    ];
    for (const [line, status, code, message] of cases) {
      const { exitCode, stdout } = await liza(...line.split(' '), '--json');
      const { ok, error } = JSON.parse(stdout);
      assert.deepEqual([exitCode, ok, error.code], [status, false, code], line);
      assert.match(error.message, message);
    }
    assert.deepEqual(await requests(), []);
  });

  it('tell a waiting agent to end its turn, and list themselves as help', async () => {
    const { liza } = await startAgent(DOER);
    const waiting = await liza('await-verdict', 'sum', '--timeout-seconds', '100');
    assert.equal(waiting.exitCode, 0);
    assert.match(waiting.stdout, /end your turn/);
    for (const args of [[], ['help'], ['--help']]) {
      const { stdout } = await liza(...args);
      assert.deepEqual(stdout.match(/(?<=^ {2}liza )\S+/gm), [...AGENT_COMMANDS, 'recall']);
    }
  });

  it('explain outside a run that they are for agents, and still give help', async () => {
    const { exitCode, stdout, stderr } = await run(['submit-for-review', 'sum'], {});
    assert.deepEqual([exitCode, stdout], [1, '']);
    assert.match(stderr, /is for agents that Liza started/);
    assert.match((await run(['handoff', '--help'], {})).stdout, /Usage: liza handoff TASK/);
  });
});
