import assert from 'node:assert/strict';
import fc from 'fast-check';
import { renderConfig } from '#src/domain/input/config/template.js';
import { parseConfig } from '#src/domain/input/config/config.js';

const NOTHING = {
  baseBranch: 'main',
  integrationBranch: 'integration',
  detected: { setup: [], checks: [] },
};
const roundTrip = (choices) => parseConfig(renderConfig({ ...NOTHING, ...choices }), 'config.yaml');

describe('renderConfig', () => {
  it('leaves detection on for what was found too', () => {
    const detected = { setup: [{ run: 'a\nb' }], checks: [{ name: 'test', run: 'a\n\nb' }] };
    assert.deepEqual(roundTrip({ detected }), { ...parseConfig('', ''), baseBranch: 'main' });
  });

  it('keeps every choice', () => {
    const choices = {
      baseBranch: 'null',
      integrationBranch: '#1.10',
      setup: [{ run: 'npm ci' }, { run: 'uv sync', cwd: 'my api' }],
      maxAgents: 2,
      autoResume: true,
      copyWorktreeEnvFiles: true,
    };
    assert.deepEqual(roundTrip({ ...choices, doer: 'claude/opus' }), {
      ...parseConfig('', ''),
      ...choices,
      agents: { doer: [{ provider: 'claude', model: 'opus' }], roles: {} },
    });
  });

  it('keeps any command as text', () => {
    const unit = fc.constantFrom(...'aé \n\t:#"\'!*&-[{|>~\\');
    const commands = fc.string({ unit }).map((text) => text.trim() || 'null');
    fc.assert(
      fc.property(commands, (run) => {
        const detected = { setup: [], checks: [{ name: 'a', run }] };
        const { setup, checks } = roundTrip({ setup: [{ run }], detected });
        assert.deepEqual([setup[0].run, checks], [run, undefined]);
      }),
      { seed: 4 },
    );
  });

  it('has examples that work once their comment marks are removed', () => {
    const config = parseConfig(renderConfig(NOTHING).replace(/^# (?=[a-z_]+:| )/gm, ''), '');
    assert.deepEqual(config.checks, [{ name: 'test', run: 'npm test' }]);
    assert.deepEqual(config.agents.reviewer, [{ provider: 'codex' }]);
    assert.deepEqual(config.budget, { projectUsd: 20, taskUsd: 3 });
  });
});
