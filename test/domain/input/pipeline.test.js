import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { stringify } from 'yaml';
import { parsePipeline, rolePairOf } from '#src/domain/input/pipeline/pipeline.js';
import { refusalOf } from '#support/refusal.js';

const PHASES = ['initial', 'executing', 'submitted', 'reviewing', 'approved', 'rejected'];
const states = (stem, ...more) =>
  Object.fromEntries([...PHASES, ...more].map((phase) => [phase, `${stem}_${phase}`]));
const route = (name, from, to, more) => ({
  name,
  from: `${from}.approved`,
  to: `${to}.initial`,
  trigger: 'manual',
  cardinality: 'per-subtask',
  ...more,
});

/** Uses every key of the schema. */
const wholeSchema = () => ({
  roles: {
    lead: {
      type: 'orchestrator',
      'display-name': 'Lead',
      description: 'Plans',
      'max-instances': 1,
      timeouts: { execution: '4h', 'poll-interval': '60s', 'max-wait': '5h' },
      'allowed-operations': ['add-tasks'],
      'context-sections': ['board'],
      skills: ['planning'],
      'mandatory-docs': [],
    },
    architect: { type: 'doer' },
    coder: { type: 'doer' },
    judge: { type: 'reviewer' },
  },
  'role-pairs': {
    root: {
      doer: 'architect',
      reviewer: 'judge',
      'task-slug': 'top-level',
      'decomposition-root': true,
      'decomposition-output-ref': 'arch_ref',
      'review-policy': {
        quorum: 1,
        'significant-change': {},
        'architecture-impact': { quorum: 2, 'provider-diversity': 'preferred' },
      },
      states: states('ROOT', 'partially-approved', 'reviewing-2'),
    },
    part: { doer: 'architect', reviewer: 'judge', states: states('PART', 'clean') },
    code: { doer: 'coder', reviewer: 'judge', states: states('CODE') },
  },
  'sub-pipelines': {
    design: {
      steps: ['root', 'part'],
      transitions: [
        route('split', 'root', 'part', { trigger: 'auto', when: 'scope-decomposition' }),
      ],
    },
    build: { steps: ['code'] },
  },
  'pipeline-transitions': [
    route('start', 'design.part', 'build.code', { when: 'coding-allocation', 'task-slug': 'go' }),
  ],
  'entry-points': { idea: 'design.root' },
});

/** The whole schema, with the value at each dotted path replaced. */
function load(changes = {}) {
  const pipeline = wholeSchema();
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split('.');
    keys.slice(0, -1).reduce((parent, key) => parent[key], pipeline)[keys.at(-1)] = value;
  }
  return parsePipeline(stringify({ pipeline }), 'pipeline.yaml');
}
const refusal = (action) => refusalOf(action, 'pipeline_config');
const builtIn = await readFile(new URL('../../../pipelines/pair.yaml', import.meta.url), 'utf8');

describe('parsePipeline', () => {
  it('reads the whole schema', () => {
    const pipeline = load();
    assert.equal(pipeline.roles.lead.timeouts['max-wait'], 18_000_000);
    assert.equal(pipeline['pipeline-transitions'][0].to, 'build.code.initial');
  });

  it('gives the line of a reference that does not resolve', () => {
    const text = builtIn.replace('doer: coder', 'doer: codr');
    const line = text.split('\n').findIndex((written) => written.includes('codr')) + 1;
    assert.equal(
      refusal(() => parsePipeline(text, 'p.yaml')),
      `p.yaml:${line}: pipeline.role-pairs.coding-pair.doer is "codr", which is no role of type ` +
        'doer. Did you mean "coder"?',
    );
  });

  it('takes the type of a role that has only a display name from its pair', () => {
    const { coder, judge } = load({ 'roles.coder': 'The Coder', 'roles.judge': 'Judge' }).roles;
    assert.deepEqual(
      [coder.type, coder['display-name'], judge.type],
      ['doer', 'The Coder', 'reviewer'],
    );
  });

  it('lets two routes share a slug if no output can take both', () => {
    const other = route('go', 'design.part', 'build.code', { when: 'scope-decomposition' });
    assert.equal(load({ 'pipeline-transitions.1': other })['pipeline-transitions'].length, 2);
  });

  it('refuses an empty file', () =>
    assert.match(
      refusal(() => parsePipeline('', 'p')),
      /is empty/,
    ));

  const across = 'pipeline-transitions.0';
  const within = 'sub-pipelines.design.transitions.0';
  for (const [path, value, message] of [
    ['role_pairs', {}, /Did you mean "role-pairs"/],
    ['role-pairs', {}, /at least one pair/],
    ['roles.coder.type', 'boss', /doer, reviewer or orchestrator/],
    ['role-pairs.code.reviewer', 'coder', /no role of type reviewer/],
    ['role-pairs.code.doer', 'constructor', /no role of type doer/],
    ['role-pairs.code.task-slug', 'Not_Kebab', /kebab-case/],
    ['role-pairs.code.states.rejected', undefined, /states.rejected is missing/],
    ['role-pairs.code.states.initial', 'PART_clean', /that part.clean uses/],
    ['role-pairs.code.states.approved', 'MERGED', /that Liza itself uses/],
    ['role-pairs.code.review-policy', { quorum: 0 }, /whole number from 1/],
    ['role-pairs.code.review-policy', { quorum: 2 }, /partially-approved is missing/],
    ['role-pairs.root.states.clean', 'CLEAN', /cannot go with a quorum above 1/],
    ['sub-pipelines.build.steps', [], /steps is empty/],
    ['sub-pipelines.build.steps', ['cod'], /no role pair. Did you mean "code"/],
    [`${within}.to`, 'code.initial', /no pair.phase of this sub-pipeline/],
    [`${within}.from`, 'root.clean', /no pair.phase of this sub-pipeline/],
    [`${within}.trigger`, 'manual', /has 0 auto, per-subtask transitions/],
    [`${across}.name`, 'split', /like an earlier transition's/],
    [`${across}.to`, 'code.initial', /no sub-pipeline.pair.phase/],
    [`${across}.to`, 'design.root.initial', /stays in one sub-pipeline/],
    [`${across}.trigger`, 'auto', /Set trigger to manual/],
    [`${across}.cardinality`, 'one-to-one', /fits only a per-subtask/],
    ['role-pairs.part.doer', 'coder', /from an architect's pair/],
    [
      'pipeline-transitions.1',
      { ...wholeSchema()['pipeline-transitions'][0], name: 'b' },
      /second transition/,
    ],
    ['entry-points.idea', 'build.root', /no sub-pipeline.pair/],
    [`${across}.from`, 'design.part.rejected', /End it in .approved or .clean/],
    [`${across}.to`, 'build.code.executing', /End it in .initial/],
    [`${across}.join`, 'any', /join fits only a many-to-one/],
    [`${across}.on-abandoned`, 'ask', /on-abandoned fits only a many-to-one/],
    ['roles.second', { type: 'orchestrator' }, /as is that of lead. Keep one/],
    ['roles.idle', 'In no pair', /roles.idle.type is missing/],
    [
      'pipeline-transitions.1',
      route('back', 'build.code', 'design.root'),
      /closes a circle.* part > code > root > part\./,
    ],
    ['sub-pipelines.build.transitions', [route('again', 'code', 'code')], /code > code\./],
    ['pipeline-transitions.1', route('go', 'design.part', 'build.code'), /same ids as start/],
    ['pipeline-transitions.1', route('a..b', 'design.part', 'build.code'), /Add a task-slug/],
  ]) {
    it(`refuses ${path} = ${JSON.stringify(value)}`, () => {
      assert.match(
        refusal(() => load({ [path]: value })),
        message,
      );
    });
  }
});

describe('rolePairOf', () => {
  it('gives the built-in coding pair', () => {
    const { name, doer, reviewer, states } = rolePairOf(parsePipeline(builtIn, 'pair.yaml'));
    assert.deepEqual([name, doer.name, reviewer.name], ['coding-pair', 'coder', 'code-reviewer']);
    assert.deepEqual([doer.displayName, doer.executionMs], ['Coder', 14_400_000]);
    assert.deepEqual(states, {
      initial: 'DRAFT_CODE',
      executing: 'IMPLEMENTING_CODE',
      submitted: 'CODE_TO_REVIEW',
      reviewing: 'REVIEWING_CODE',
      'partially-approved': 'CODE_PARTIALLY_APPROVED',
      'reviewing-2': 'REVIEWING_CODE_2',
      approved: 'CODE_APPROVED',
      rejected: 'CODE_REJECTED',
    });
  });

  it('defaults to coding-pair, else the only pair, else asks', () => {
    const coding = { doer: 'coder', reviewer: 'judge', states: states('X') };
    assert.equal(rolePairOf(load({ 'role-pairs.coding-pair': coding })).name, 'coding-pair');
    assert.equal(rolePairOf(parsePipeline(builtIn.replace('coding-pair', 'one'), '')).name, 'one');
    assert.match(
      refusal(() => rolePairOf(load())),
      /role_pair: root, part, code\./,
    );
  });

  it("has an architect's root name its document arch_ref", () => {
    const pipeline = load({ 'role-pairs.root.decomposition-output-ref': undefined });
    assert.equal(rolePairOf(pipeline, 'root').outputRef, 'arch_ref');
  });

  it('finds a pair by name, and suggests the nearest', () => {
    assert.deepEqual(rolePairOf(load(), 'code').doer, { name: 'coder', displayName: 'coder' });
    assert.match(
      refusal(() => rolePairOf(load(), 'prt')),
      /Did you mean "part"/,
    );
    assert.match(
      refusal(() => rolePairOf(load(), 'toString')),
      /no role pair "toString"/,
    );
  });

  it('lets each impact take what it does not set from the one below', () => {
    const overrides = 'provider-diversity: required\n        significant-change: { quorum: 2 }';
    const text = builtIn.replace('# provider-diversity: required', overrides);
    assert.deepEqual(rolePairOf(parsePipeline(text, '')).policy, {
      standard: { quorum: 1, diversity: 'required' },
      significant: { quorum: 2, diversity: 'required' },
      architecture: { quorum: 2, diversity: 'required' },
    });
  });
});
