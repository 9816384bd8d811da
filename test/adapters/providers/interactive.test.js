import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { BUILT_IN_PROVIDERS, providerNamed } from '#dist/adapters/providers/index.js';
import { realCliEnvironment } from '#support/real-clis.js';
import { startScriptedModel } from '#support/agents/scripted-model.js';

const cwd = '/some/worktree';
const launch = (name, request) => providerNamed(name, {}).interactive.launch({ cwd, ...request });

describe('an interactive launch', () => {
  for (const { name, interactive, resumes } of BUILT_IN_PROVIDERS) {
    it(`of ${name} does what it offers, and keeps a prompt from passing for a flag`, () => {
      const plain = launch(name, {});
      assert.deepEqual(launch(name, { autonomy: 'normal' }), plain);
      const differs = (request) => JSON.stringify(launch(name, request)) !== JSON.stringify(plain);
      assert.equal(differs({ autonomy: 'full' }), interactive.offersFullAutonomy);
      assert.equal(differs({ prompt: 'Go on' }), interactive.takesPrompt);
      assert.ok(differs({ conversation: 'latest' }));
      assert.match(JSON.stringify(launch(name, { model: 'm-1' })), /m-1/);
      if (resumes)
        assert.match(launch(name, { conversation: { id: 'c-1' } }).command.join(' '), /c-1/);

      const { command } = launch(name, { prompt: '--help me' });
      const at = command.indexOf('--help me');
      assert.ok(at === -1 || command[at - 1] === '--');
    });
  }

  it('gives codex its conversation before its prompt', () => {
    assert.deepEqual(
      launch('codex', { conversation: { id: 'c-1' }, prompt: 'Go on', model: 'm' }).command,
      ['codex', 'resume', '--model=m', '--', 'c-1', 'Go on'],
    );
  });

  it('is not offered by a program from the config', () => {
    assert.equal(providerNamed('own', { own: { command: ['own'] } }).interactive, undefined);
  });

  for (const { name } of BUILT_IN_PROVIDERS.filter(({ interactive }) => !interactive.isFromDocs)) {
    it(`of ${name} has only flags that its help lists [long]`, async () => {
      const home = await mkdtemp(join(tmpdir(), 'liza-'));
      const model = await startScriptedModel(() => ({ text: 'Unused.' }));
      try {
        const { env, binDir } = await realCliEnvironment({ home, model, clis: [name] });
        const PATH = `${binDir}:${dirname(process.execPath)}:/usr/bin:/bin`;
        const all = {
          prompt: 'Go on',
          model: 'm',
          effort: 'high',
          autonomy: 'full',
          options: { agent: 'a', profile: 'p' },
        };
        for (const conversation of [undefined, 'latest', { id: 'c-1' }]) {
          const [, ...words] = launch(name, { ...all, conversation }).command;
          const asked = [...words.filter((word) => word === 'resume'), '--help'];
          const options = {
            cwd: home,
            env: { ...env, PATH },
            extendEnv: false,
            all: true,
            stdin: 'ignore',
          };
          const { all: help } = await execa(join(binDir, name), asked, options);
          for (const flag of words.flatMap((word) => /^--[\w-]+/.exec(word) ?? []))
            assert.match(help, new RegExp(`${flag}(?![\\w-])`));
        }
      } finally {
        await model.close();
        await rm(home, { recursive: true, force: true });
      }
    });
  }
});
