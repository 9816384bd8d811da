import assert from 'node:assert/strict';
import { CallWatch } from '#src/domain/frictions/call-watch.js';
import { findFrictions } from '#src/domain/frictions/index.js';
import { sinceOf } from '#src/domain/frictions/since.js';
import { NO_USAGE } from '#src/domain/engine/budget/usage.js';
import { headlines } from '#support/frictions.js';

const AS_IT_IS = { redact: (text) => text, hash: (text) => text };
const fails = (input, output) => ({ tool: 'Bash', input, output, failed: true });
const passes = (input, output = '') => ({ tool: 'Bash', input, output, failed: false });
const times = (count, value) => Array(count).fill(value);

/** Each run is of a task of its own, and later than the one before. */
const found = (...runs) =>
  headlines(
    findFrictions(
      runs.map(({ calls = [], tokens = 10_000, cachedTokens = 0, ...fields }, index) => {
        const watch = new CallWatch('claude', AS_IT_IS);
        for (const call of calls) watch.take(call);
        return {
          ...{ task: `t${index}`, role: 'coder', provider: 'claude', outcome: 'submitted' },
          started: new Date(index * 1000).toISOString(),
          usage: { ...NO_USAGE, inputTokens: tokens, cachedTokens },
          ...watch.facts(),
          ...fields,
        };
      }),
    ),
  );

describe('tool failures', () => {
  const red = fails('npm test', 'Exit code 1\n1 failing');
  const edit = { ...passes('sum.js'), tool: 'Edit' };

  it('are none for red tests on the way to green, or for searches with no match', () => {
    const calls = [red, edit, red, edit, red, edit, passes('npm test')];
    assert.deepEqual(found(...times(5, { calls })), []);
    assert.deepEqual(found(...times(5, { calls: times(4, fails('grep x a', 'Exit code 1')) })), []);
  });

  it('take in a command that no task gets past', () => {
    assert.deepEqual(found(...times(2, { calls: [red] })), []);
    assert.deepEqual(found(...times(3, { calls: [red] })), [
      'tool-failure 3: `npm test` fails alike in task after task',
    ]);
    const each = ['sum', 'mean', 'mode'].map((name) => ({
      calls: [fails('npm test', `${name} is wrong`)],
    }));
    assert.deepEqual(found(...each), []);
  });

  it('take in a command that is tried again with nothing changed', () => {
    assert.deepEqual(found({ calls: times(2, red) }), []);
    assert.deepEqual(found({ calls: times(4, red) }), [
      'tool-failure 4: `npm test` was tried again and again with nothing changed',
    ]);
  });

  it('take a package for missing only once a second task lacks it', () => {
    const lacking = fails('pytest', "E   ModuleNotFoundError: No module named 'yaml'");
    assert.deepEqual(found({ calls: times(5, lacking) }), []);
    assert.deepEqual(found(...times(2, { calls: [lacking] })), [
      'tool-failure 2: The package `yaml` is missing',
    ]);
  });

  for (const [output, title] of [
    ['sh: 1: jest: not found', 'The program `jest` is missing'],
    ['zsh:1: command not found: rg', 'The program `rg` is missing'],
    ['(eval):1: command not found: fd', 'The program `fd` is missing'],
    ["Error: Cannot find module 'left-pad'", 'The package `left-pad` is missing'],
    ['/usr/bin/python3.12: No module named pytest', 'The package `pytest` is missing'],
    ['npm error Missing script: "lint"', 'The script `lint` does not exist'],
    ["make: *** No rule to make target 'lint'.  Stop.", 'The script `lint` does not exist'],
  ]) {
    it(`tell "${output}" behind a pipe, but not in a file that is read`, () => {
      const thrice = (input) => times(3, { calls: [passes(input, `a\n${output}\nb`)] });
      assert.deepEqual(found(...thrice('./check | tail')), [`tool-failure 3: ${title}`]);
      assert.deepEqual(found(...thrice('cd logs && cat old.log')), []);
    });
  }

  it('are kept in bounded number for a run', () => {
    const watch = new CallWatch('claude', AS_IT_IS);
    for (let n = 0; n < 500; n++) {
      watch.take(fails(`a${n}`, `sh: 1: a${n}: not found`));
      watch.take(fails(`b${n}`, 'No.'));
    }
    assert.equal(watch.facts().sightings.length, 200);
  });
});

describe('heavy runs', () => {
  const usual = times(3, { tokens: 60_000 });

  it('stand out from enough others of their role', () => {
    assert.deepEqual(found(...usual, { tokens: 240_000 }), [
      'token-heavy 1: coder on claude used at least 4 times its usual 60,000 tokens',
    ]);
    assert.deepEqual(found(...usual, { tokens: 239_000 }), []);
    assert.deepEqual(found(...usual.slice(1), { tokens: 900_000 }), []);
    assert.deepEqual(found(...usual, { tokens: 900_000, role: 'architect' }), []);
  });

  it('are not small ones, cached ones, or those beside runs that never began', () => {
    assert.deepEqual(found(...times(3, { tokens: 1000 }), { tokens: 100_000 }), []);
    assert.deepEqual(found(...usual, { tokens: 60_000, cachedTokens: 1_000_000 }), []);
    assert.deepEqual(found(...times(3, { tokens: 0 }), { tokens: 300_000 }), []);
  });

  it('take in any that overflowed', () => {
    assert.match(found({ outcome: 'overflowed' }).join(), /^token-heavy 1: .*outgrew/);
  });
});

describe('prompt growth', () => {
  const sized = (...sizes) => sizes.map((bytes) => ({ opening: { bytes, sections: [] } }));

  it('is a lasting rise, and not one long task or a rise that was undone', () => {
    assert.deepEqual(found(...sized(8000, 8000, 30_000, 12_000, 13_000, 14_000)), [
      'prompt-growth 3: The prompt of coder grew from 8,000 to 12,000 bytes',
    ]);
    assert.deepEqual(found(...sized(8000, 8000, 8000, 8000, 8000, 90_000)), []);
    assert.deepEqual(found(...sized(8000, 8000, 8000, 20_000, 20_000, 20_000, 8000)), []);
    assert.deepEqual(found(...sized(2000, 2000, 2000, 5000, 5000, 5000)), []);
  });

  it('takes in what the CLI adds', () => {
    const adding = (tokens) => times(3, { opening: { bytes: 8000, tokens, sections: [] } });
    assert.deepEqual(found(...adding(15_000), ...adding(40_000)), [
      'prompt-growth 3: What claude adds to the prompt of coder grew from about 15,000 to 40,000 tokens',
    ]);
  });
});

describe('regressions', () => {
  const of = (version, count, fields) => times(count, { version, ...fields });
  const FAILED = { outcome: 'failed' };
  const SINCE = 'Since claude went from 1 to 2,';

  it('are failures that came with the version', () => {
    assert.deepEqual(found(...of('1', 3), ...of('2', 1), ...of('2', 2, FAILED)), [
      `regression 2: ${SINCE} 2 of 3 runs failed or gave no report, against 0 of 3 before`,
    ]);
  });

  for (const [what, runs] of Object.entries({
    'an update that broke nothing': [...of('1', 4), ...of('2', 4)],
    'one failure': [...of('1', 4), ...of('2', 1, FAILED)],
    'failures as common as before': [...of('1', 2, FAILED), ...of('2', 2, FAILED)],
    'an outage': [...of('1', 4), ...of('2', 4, { outcome: 'unavailable' })],
    "an orchestrator's silence": [
      ...of('1', 4),
      ...of('2', 4, { outcome: 'silent', isOrchestration: true }),
    ],
    'an update that was undone': [...of('1', 4), ...of('2', 4, FAILED), ...of('1', 1)],
    'another CLI': [...of('1', 4), ...of('2', 4, { ...FAILED, provider: 'codex' })],
    'runs with no version': [...of(undefined, 4), ...of('2', 4, FAILED)],
    'another model': [...of('1', 3), ...of('2', 3, { tokens: 30_000, model: 'larger' })],
  })) {
    it(`are not ${what}`, () => assert.deepEqual(found(...runs), []));
  }

  it('take in a rise in tokens', () => {
    assert.deepEqual(found(...of('1', 3), ...of('2', 3, { tokens: 30_000 })), [
      `regression 3: ${SINCE} coder uses at least twice the tokens`,
    ]);
  });

  it('take in a new denial but not an old one, and come before what touched more runs', () => {
    const [old, fresh] = ['ssh', 'git'].map((input) =>
      fails(input, 'Permission to use Bash has been denied.'),
    );
    assert.deepEqual(
      found(...of('1', 2, { calls: [old] }), ...of('2', 2, { calls: [fresh, old] })),
      [
        `regression 2: ${SINCE} this is new: A permission rule of claude refused \`git\``,
        'denial 4: A permission rule of claude refused `ssh`',
        'denial 2: A permission rule of claude refused `git`',
      ],
    );
  });
});

describe('--since', () => {
  const now = Date.UTC(2025, 5, 1);

  it('takes a duration, a local date or a moment', () => {
    assert.equal(sinceOf('90D', now), now - 90 * 86_400_000);
    assert.equal(sinceOf('2025-01-31', now), new Date(2025, 0, 31).getTime());
    assert.equal(sinceOf('2025-01-31T07:00Z', now), Date.UTC(2025, 0, 31, 7));
  });

  it('refuses all else', () => {
    for (const text of ['', '7', '-1d', '2w', 'yesterday', '2025-02-30', '2026-01-01'])
      assert.throws(() => sinceOf(text, now), /Write it as 12h/, text);
  });
});
