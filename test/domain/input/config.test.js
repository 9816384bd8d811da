import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { execa } from 'execa';
import fc from 'fast-check';
import picomatch from 'picomatch';
import { parseConfig } from '#src/domain/input/config/config.js';
import { refusalOf } from '#support/refusal.js';

const parse = (text) => parseConfig(text, 'config.yaml');
const refusal = (text) => refusalOf(() => parse(text), 'config');

const PULL_DEFAULTS = {
  pr: {
    ...{ reviewers: [], assignees: [], draft: false, autoMerge: false, mergeStyle: 'merge' },
    ...{ branchPrefix: 'liza/', pollMs: 30_000, checksGraceMs: 60_000, checksTimeoutMs: 1_800_000 },
  },
  reactions: {
    ci_failed: { action: 'reinvoke', maxRetries: 3 },
    changes_requested: { action: 'reinvoke', maxRetries: 2 },
    merge_conflict: { action: 'reinvoke', maxRetries: 3 },
    validation_failed: { action: 'reinvoke' },
    agent_stuck: { action: 'reinvoke' },
    approved: { action: 'notify' },
  },
};

const DEFAULTS = {
  ...PULL_DEFAULTS,
  integrationBranch: 'integration',
  maxAgents: 4,
  maxCoderIterations: 10,
  maxReviewCycles: 5,
  maxFailedRuns: 3,
  autoResume: false,
  noFollowUp: false,
  notify: { bell: true },
  maxIntegrationRounds: 3,
  breaker: { mode: 'halt' },
  handoff: { max: 3 },
  agents: { roles: {} },
  providers: {},
  copyWorktreeEnvFiles: false,
  timeouts: {
    idleMs: 1_800_000,
    closingGraceMs: 60_000,
    setupMs: 1_200_000,
    checkMs: 1_800_000,
    gitMs: 600_000,
  },
  gates: { pairs: {}, testFiles: [], secretsAllowed: [], maxFileMb: 5 },
  protectedPaths: [],
  merge: { style: 'squash', batch: 64, reruns: 1 },
  hooks: {},
  budget: {},
  maxForkDepth: 2,
  sandbox: 'auto',
};

const EVERY_KEY = `
version: 1
integration_branch: liza/next
base_branch: 1.10
max_agents: "2"
max_coder_iterations: 3
max_review_cycles: 4
max_failed_runs: 5
auto_resume: Yes
no_follow_up: true
notify: { bell: off, desktop: yes, webhook_env: HOOK, command: cat }
sprint_deadline: 8h
max_global_integration_generations: 2
breaker: { mode: warn, runs_without_merge: 12, usd_without_merge: $4 }
handoff: { max: 1, context_tokens: 90000 }
agents:
  doer: opencode/openrouter/vendor/model:free
  reviewer: [codex, claude/opus]
  roles: { architect: mine }
providers:
  mine: { command: [sleep, 10, ""] }
  other: { command: [wrapper], format: claude, vendor: acme }
post_worktree_cmd:
  - npm ci
  - { run: uv sync, cwd: ./api/ }
checks:
  - { name: test, run: true, cwd: ., advisory: yes }
  - { name: api, run: pytest, cwd: api, paths: api/**, timeout: 5m, exclusive: true }
copy_worktree_env_files: true
timeouts: { run: 1h30m, idle: 90, closing_grace: 500ms, setup: 1.5h, check: 2H, git: 1m 5s }
gates:
  { tdd: off, scope: Off, max_file_mb: 0.5, test_files: t/, secrets_allowed: ["*.pem"],
    pairs: { coding-pair: { tampering: required, secrets: off } } }
protected_paths: [./db/, LICENSE]
merge: { style: squash, message: "{type}: {summary}", batch: 8, reruns: 0 }
hooks: { before_doer: make prep, after_merge: git push }
budget: { project_usd: $20, task_usd: 2.50, day_tokens: 1.5M, run_time: 1m, sprint_runs: 9 }
max_fork_depth: 0
sandbox: Required
`;

describe('parseConfig', () => {
  it('gives the defaults for a file with no values', () => {
    for (const text of ['', '# nothing\n', '---\n', '{}', 'checks:\nagents:\n  doer:\nbudget: ~']) {
      assert.deepEqual(parse(text), DEFAULTS);
    }
  });

  it('refuses paths that were meant as a list or as quoted, since they would match nothing', () => {
    assert.match(refusal('protected_paths: db, .github'), /:1: .*several paths as \[a, b\]/);
    assert.match(refusal('protected_paths: [“db”]'), /curly quotes/);
    assert.match(refusal('checks:\n- name: a\n  run: a\n  paths: a, b'), /:4: .*several paths/);
    assert.deepEqual(parse('protected_paths: "*.{a,b}"').protectedPaths, ['*.{a,b}']);
  });

  it('reads every key', () => {
    assert.deepEqual(parse(EVERY_KEY), {
      ...PULL_DEFAULTS,
      integrationBranch: 'liza/next',
      baseBranch: '1.10',
      maxAgents: 2,
      maxCoderIterations: 3,
      maxReviewCycles: 4,
      maxFailedRuns: 5,
      autoResume: true,
      noFollowUp: true,
      notify: { bell: false, desktop: true, webhookEnv: 'HOOK', command: 'cat' },
      sprintDeadlineMs: 28_800_000,
      maxIntegrationRounds: 2,
      breaker: { mode: 'warn', runsWithoutMerge: 12, usdWithoutMerge: 4 },
      handoff: { max: 1, contextTokens: 90_000 },
      agents: {
        doer: [{ provider: 'opencode', model: 'openrouter/vendor/model:free' }],
        reviewer: [{ provider: 'codex' }, { provider: 'claude', model: 'opus' }],
        roles: { architect: [{ provider: 'mine' }] },
      },
      providers: {
        mine: { command: ['sleep', '10', ''], format: 'text' },
        other: { command: ['wrapper'], format: 'claude', vendor: 'acme' },
      },
      setup: [{ run: 'npm ci' }, { run: 'uv sync', cwd: 'api' }],
      checks: [
        { name: 'test', run: 'true', advisory: true },
        {
          name: 'api',
          run: 'pytest',
          cwd: 'api',
          paths: ['api/**'],
          timeoutMs: 300_000,
          exclusive: true,
        },
      ],
      copyWorktreeEnvFiles: true,
      timeouts: {
        runMs: 5_400_000,
        idleMs: 90_000,
        closingGraceMs: 500,
        setupMs: 5_400_000,
        checkMs: 7_200_000,
        gitMs: 65_000,
      },
      gates: {
        tdd: 'off',
        scope: 'off',
        maxFileMb: 0.5,
        testFiles: ['t', 't/**'],
        secretsAllowed: ['*.pem'],
        pairs: { 'coding-pair': { tampering: 'required', secrets: 'off' } },
      },
      protectedPaths: ['db', 'db/**', 'LICENSE', 'LICENSE/**'],
      merge: { style: 'squash', message: '{type}: {summary}', batch: 8, reruns: 0 },
      hooks: { before_doer: 'make prep', after_merge: 'git push' },
      budget: { projectUsd: 20, taskUsd: 2.5, dayTokens: 1.5e6, runTimeMs: 60_000, sprintRuns: 9 },
      maxForkDepth: 0,
      sandbox: 'required',
    });
  });

  it('refuses a commit message template with a placeholder that it cannot fill', () => {
    assert.match(
      refusal('merge: { message: "{ticket}" }'),
      /no \{ticket\} to fill in\. Use \{task\}/,
    );
  });

  it('reads the example in the manual', async () => {
    const manual = await readFile(
      new URL('../../../docs/configuration.md', import.meta.url),
      'utf8',
    );
    assert.equal(parse(/```yaml\n(.*?)```/s.exec(manual)[1]).checks.length, 2);
  });

  it('takes an empty list or string for no commands', () => {
    for (const none of ['[]', '""']) {
      const { setup, checks } = parse(`post_worktree_cmd: ${none}\nchecks: ${none}`);
      assert.deepEqual([setup, checks], [[], []]);
    }
  });

  it('lets a folder in paths stand for the files in it', () => {
    for (const folder of ['src', './src/', 's*c', 'src/*']) {
      const [{ paths }] = parse(`checks: [{name: a, run: b, paths: ["${folder}"]}]`).checks;
      assert.ok(picomatch.isMatch('src/deep/a.js', paths), folder);
      assert.ok(!picomatch.isMatch('docs/a.js', paths), folder);
    }
  });

  it('gives the line of an unknown key, and the nearest known one', () => {
    assert.equal(
      refusal('max_agents: 2\nchecks:\n  - name: a\n    rnu: b\n'),
      'config.yaml:4: checks[0].rnu is not a known key. Did you mean "run"?',
    );
  });

  for (const [text, message] of [
    ['maxAgents: 2', /Did you mean "max_agents"/],
    ['constructor: 1', /constructor is not a known key/],
    ['"\\e[2J": 1', /\\u001b\[2J is not a known key/],
    ['- a', /:1: the file is a list/],
    ['new_key: 1\nversion: 2', /:2: version 2 is newer .* upgrade Liza/],
    ['version: one', /version is "one"/],
    ['max_agents: 0', /max_agents is "0"\. Give it a whole number from 1/],
    ['max_agents: 2.5', /whole number/],
    ['max_review_cycles: 1.000', /whole number/],
    ['auto_resume: maybe', /true or false/],
    ['sandbox: on', /auto, required or off/],
    ['budget: {task_usd: 0}', /amount above 0/],
    ['budget:\n  task_usd: 2,50', /:2: budget.task_usd is "2,50"/],
    ['timeouts: {idle: 0}', /a duration/],
    ['timeouts: {idle: -5s}', /a duration/],
    ['timeouts: {idle: 1h30}', /a duration/],
    ['timeouts: {idle: 25d}', /1ms to 24d/],
    ['agents: {doer: []}', /empty list/],
    ['agents: {doer: claude/}', /agents.doer\[0\] is "claude\/"/],
    ['agents: {doer: claude/--help}', /Give it a provider/],
    ['agents:\n  doer: claude/opus, codex', /:2: .*\[claude, codex\]/],
    ['providers: {a/b: {command: [x]}}', /not a usable name/],
    ['providers: {a: {command: node x.js}}', /command is "node x.js"\. Give it a list/],
    ['providers: {a: {command: []}}', /names no program/],
    ['providers:\n  a:\n', /:2: providers.a.command is missing/],
    ['checks: [npm test]', /"key: value" entries \(name, run/],
    ['checks:\n  - name: a', /:2: checks\[0\].run is missing/],
    ['checks:\n  - {name: a, run: x}\n  - {name: a, run: y}', /:3: .*like an earlier check's/],
    ['checks: [{name: a, run: x, cwd: a/../..}]', /outside the repository/],
    ['checks: [{name: a, run: x, cwd: /srv}]', /outside the repository/],
    ['checks: [{name: a, run: x, cwd: a\\b}]', /Separate folders with "\/"/],
    ['checks: [{name: a, run: x, paths: []}]', /would never run/],
    ['checks: [{name: a, run: x, paths: [/src/**]}]', /no leading "\/"/],
    ['post_worktree_cmd: [{run: x, cwd: ~/x}]', /outside the repository/],
    ['post_worktree_cmd: npm\u00A0ci', /no-break space/],
    ['integration_branch: -x', /starts with "-"/],
    ['integration_branch: refs/heads/main', /names a ref/],
    ['integration_branch: task', /holds the tasks' branches/],
    ['integration_branch: Task/all', /holds the tasks' branches/],
    ['base_branch: integration', /collides/],
    ['base_branch: main\nintegration_branch: main/next', /collides/],
  ]) {
    it(`refuses ${JSON.stringify(text)}`, () => assert.match(refusal(text), message));
  }

  it('agrees with git on branch names', async () => {
    const parts = fc.constantFrom(...'a b é 1 a b / . .lock - @ { ~ : * \\'.split(' '));
    const names = fc.array(parts, { minLength: 2, maxLength: 4 }).map((all) => all.join(''));
    for (const name of fc.sample(names, { seed: 2, numRuns: 60 })) {
      const git = await execa('git', ['check-ref-format', `refs/heads/${name}`], { reject: false });
      const text = `base_branch: ${JSON.stringify(name)}`;
      if (git.failed || name.startsWith('-')) assert.match(refusal(text), /git branch name/);
      else assert.equal(parse(text).baseBranch, name);
    }
  });

  it('answers any damage with a config or a one-line message that has a line number', () => {
    const damage = fc.constantFrom('', ...'\n\t :-[]{}"\'*&!|#,?');
    fc.assert(
      fc.property(fc.nat(EVERY_KEY.length), fc.nat(20), damage, (at, length, inserted) => {
        try {
          parse(EVERY_KEY.slice(0, at) + inserted + EVERY_KEY.slice(at + length));
        } catch (error) {
          assert.equal(error.name, 'LizaError');
          assert.match(error.message, /^config\.yaml:\d+: .+\. .+[.?]$/);
        }
      }),
      { seed: 3, numRuns: 400 },
    );
  });
});
