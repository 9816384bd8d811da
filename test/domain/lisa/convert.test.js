import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { assertProvidersExist } from '#src/adapters/project/choose-agents.js';
import { withValues } from '#src/domain/input/config/edit.js';
import { convertLisa } from '#src/domain/lisa/convert.js';

function convert(text) {
  const { changes, report } = convertLisa(
    { text, file: 'lisa', written: '' },
    assertProvidersExist,
  );
  const reasons = Object.fromEntries(report.left.map(({ key, reason }) => [key, reason]));
  return { config: parse(withValues('', changes)), reasons };
}

describe("lisa's config", () => {
  it('is carried over key by key, and the rest is named', () => {
    const { config, reasons } = convert(
      readFileSync(new URL('lisa.yaml', import.meta.url), 'utf8'),
    );
    assert.deepEqual(config, {
      agents: {
        doer: ['opus', 'sonnet'].map((model) => ({ provider: 'claude', model, effort: 'high' })),
      },
      tracker: {
        ...{ kind: 'linear', scope: 'Platform', project: 'Billing Portal' },
        ...{ label: ['ready', 'agent'], remove_label: 'agent' },
        ...{ pick_from: 'Next', in_progress: 'Started', review: 'Code Review' },
        ...{ cooldown: '5s', require_criteria: false, progress_comments: false },
      },
      timeouts: { run: '900s', idle: '400s', check: '90000ms' },
      checks: [{ name: 'types', run: 'npm run types' }],
      max_review_cycles: 3,
      forge: { kind: 'github' },
      pr: {
        reviewers: ['octocat'],
        assignees: ['self'],
        poll_interval: '15s',
        checks_timeout: '700s',
      },
      reactions: {
        validation_failed: { max_retries: 4 },
        ci_failed: { action: 'reinvoke', max_retries: 6, escalate_after: '45m' },
        changes_requested: { max_retries: 1 },
        approved: { action: 'skip' },
        agent_stuck: { action: 'notify' },
      },
      post_worktree_cmd: 'npm ci',
      hooks: { before_doer: 'echo "a: #b"', after_doer: 'make tidy' },
      notify: { bell: true },
      base_branch: 'main',
      repos: [
        { name: 'server', path: './server', base_branch: 'main', match: '[Server]' },
        { name: 'site', path: './site' },
      ],
    });
    assert.deepEqual(Object.keys(reasons).sort(), [
      ...['hooks.before_remove', 'hooks.timeout', 'lifecycle.mode', 'lifecycle.timeout'],
      ...['loop.output_stall_timeout', 'overseer.check_interval', 'provider_options.codex.model'],
      ...['review_monitor.poll_interval', 'review_monitor.poll_timeout'],
      ...['spec_compliance.block_on_failure', 'workflow'],
    ]);
  });

  it('never makes a finished state the one for review', () => {
    const trackerOf = (source, keys) =>
      convert(`source: ${source}\nsource_config: {${keys}}`).config.tracker;
    assert.deepEqual(trackerOf('jira', 'done: Done'), { kind: 'jira', done: 'Done' });
    assert.deepEqual(trackerOf('trello', 'board: B, done_status: QA'), {
      kind: 'trello',
      scope: 'B',
      review: 'QA',
    });
    assert.deepEqual(trackerOf('github-issues', 'done: x, pick_from: open, project: ""'), {
      kind: 'github-issues',
    });
  });

  it('may be empty, and a slip in the provider is named', () => {
    assert.deepEqual(convert(''), { config: null, reasons: {} });
    assert.match(convert('provider: claude.').reasons.provider, /Did you mean "claude"/);
    assert.match(convert('provider: ｃｌａｕｄｅ').reasons.provider, /Give it a provider/);
  });

  it('keeps off what was off', () => {
    const { config, reasons } = convert(
      'ci_monitor: {enabled: false, max_retries: 9}\nproof_of_work: {commands: [{name: a, run: b}]}',
    );
    assert.deepEqual(config, { reactions: { ci_failed: { action: 'skip' } } });
    assert.deepEqual(Object.keys(reasons), ['proof_of_work.commands', 'ci_monitor.max_retries']);
  });

  it('loses only the value that is wrong, and says why', () => {
    const { config, reasons } = convert(`
      provider: goose
      provider_options: {goose: {model: m, effort: max, goose_provider: ollama}}
      source: asana
      source_config: {scope: A}
      loop: {session_timeout: soon}
      colour: red`);
    const doer = [{ provider: 'goose', model: 'm', options: { backend: 'ollama' } }];
    assert.deepEqual(config, { agents: { doer } });
    assert.match(reasons['provider_options.goose.effort'], /goose has no effort/);
    assert.match(reasons.source, /"asana". Give it github/);
    assert.match(reasons['source_config.scope'], /needs a source/);
    assert.match(reasons['loop.session_timeout'], /"soon"/);
    assert.match(reasons.colour, /does not know/);
    assert.throws(() => convert('- a'), /lisa:1: /);
  });
});
