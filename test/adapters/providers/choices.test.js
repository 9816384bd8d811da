import assert from 'node:assert/strict';
import { checkChoice } from '#dist/adapters/providers/check-choice.js';
import { assertProvidersExist } from '#dist/adapters/project/choose-agents.js';
import { parseConfig } from '#dist/domain/input/config/config.js';

const configOf = (doer) => parseConfig(`agents:\n  doer: ${doer}\n`, 'config.yaml');

describe('a choice of agent', () => {
  it('may be written out, alone or in a list', () => {
    const long = '{ provider: goose, model: gpt-5, effort: High, options: { backend: openai } }';
    const read = {
      provider: 'goose',
      model: 'gpt-5',
      effort: 'high',
      options: { backend: 'openai' },
    };
    assert.deepEqual(configOf(long).agents.doer, [read]);
    assert.deepEqual(configOf(`[codex, ${long}]`).agents.doer, [{ provider: 'codex' }, read]);
  });

  it('holds no value that could read as a flag, and no unknown key', () => {
    for (const [written, message] of [
      ['{ provider: goose, model: --yolo }', /config.yaml:2.*model is "--yolo"/],
      ['{ provider: goose, model: " -y" }', /model is " -y"/],
      ['{ provider: goose, effort: -x }', /effort is "-x"/],
      ['{ provider: goose, options: { backend: --x } }', /backend is "--x"/],
      ['{ provider: goose, options: { backend: "a\\n-b" } }', /backend is "a\\n-b"/],
      ['{ provider: goose, options: { --x: a } }', /is not a usable name/],
      ['{ provider: goose, efort: low }', /Did you mean "effort"/],
      ['{ model: opus }', /provider is missing/],
    ]) {
      assert.throws(() => configOf(written), { code: 'config', message });
    }
  });

  it('is refused for an effort or option that its provider lacks', () => {
    const options = { backend: {}, mode: { values: ['a', 'b'] } };
    const rich = { name: 'rich', efforts: ['low', 'high'], options };
    checkChoice({ effort: 'low', options: { backend: 'any', mode: 'b' } }, rich, 'here');
    checkChoice({ effort: 'any', options: { any: 'x' } }, { isCustom: true }, 'here');
    for (const [choice, provider, message] of [
      [{ effort: 'max' }, rich, 'rich has no effort "max". Choose from low, high.'],
      [{ effort: 'low' }, { name: 'bare' }, 'bare has no effort "low". It has none: remove it.'],
      [
        { options: { backand: 'x' } },
        rich,
        'rich has no option "backand". Did you mean "backend"?',
      ],
      [{ options: { mode: 'c' } }, rich, 'rich has no mode "c". Choose from a, b.'],
    ]) {
      assert.throws(() => checkChoice(choice, provider, 'here'), { message: `here: ${message}` });
    }
    assert.throws(() => assertProvidersExist(configOf('{ provider: codex, effort: wild }')), {
      message: /^agents.doer in .liza\/config.yaml: codex has no effort "wild"/,
    });
  });
});
