import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { parseConfig } from '#src/domain/input/config/config.js';
import { inherit } from '#src/domain/tickets/inheritance.js';
import { phaseOf } from '#src/domain/tickets/phase.js';

const TOP = parseConfig(
  `
tracker: { kind: jira, scope: ENG }
forge: { kind: gitea, url: "https://git.example.com", repo: acme/top, remote: upstream }
repos: [{ name: api, path: api, base_branch: develop }]
max_agents: 2
notify: { desktop: true }
checks: [{ name: top, run: make top }]
sandbox: { mode: required, network: none }
budget: { project_usd: 30, task_usd: 5 }
`,
  'top',
);

const inherited = (text) =>
  inherit(parseConfig(text, 'own'), Object.keys(parse(text) ?? {}), TOP, TOP.repos[0]);

describe('what a listed repository inherits', () => {
  it('is how Liza works, and nothing about the files, branches or address of the top one', () => {
    const config = inherited('');
    for (const key of [
      'tracker',
      'repos',
      'maxAgents',
      'sandbox',
      'sandboxRules',
      'budget',
      'notify',
    ])
      assert.deepEqual(config[key], TOP[key], key);
    assert.deepEqual(
      [config.checks, config.baseBranch, config.forge],
      [undefined, 'develop', { kind: 'gitea', url: 'https://git.example.com' }],
    );
  });

  it('yields to its own config, even where that gives the default, except for the routes', () => {
    const config = inherited(
      '{max_agents: 4, base_branch: next, forge: {kind: github}, repos: [{name: b, path: .}]}',
    );
    assert.deepEqual(
      [config.maxAgents, config.baseBranch, config.forge.url, config.repos],
      [4, 'next', undefined, TOP.repos],
    );
  });

  it('keeps the other caps where it changes one', () => {
    assert.deepEqual(inherited('budget: {project_usd: 9}').budget, { projectUsd: 9, taskUsd: 5 });
    assert.deepEqual(inherited('budget: {project_usd: none}').budget, {
      hasNoDefault: true,
      taskUsd: 5,
    });
  });
});

describe("a ticket's phase", () => {
  const approved = { phase: { name: 'approved', commit: 'new' }, pull: { commit: 'new' } };
  for (const [phase, task, wait] of [
    ['validating', { phase: { name: 'submitted' } }],
    ['in-review', { phase: { name: 'reviewing' } }],
    ['pushing', { ...approved, pull: { commit: 'old' } }],
    ['ci', approved, { reason: 'its CI is running' }],
    ['waiting-for-review', approved, { reason: 'it waits for its reviewer to look again' }],
    ['waiting-for-merge', approved, { reason: 'it is merged after #1' }],
    ['needs-person', approved, { reason: 'its CI fails', needsPerson: true }],
  ])
    it(`can be ${phase}`, () => assert.equal(phaseOf(task, wait), phase));
});
