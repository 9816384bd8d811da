import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  INTERACTIVE_CLIS,
  sendMessage,
  skipFirstRunScreens,
} from '#support/agents/interactive-clis.js';
import { realCliEnvironment } from '#support/real-clis.js';
import { eventually, scenario } from '#support/scenario.js';
import { startScriptedModel } from '#support/agents/scripted-model.js';
import { openTerminal } from '#support/tmux.js';

// Each is a call that its CLI asks about, whatever its mode.
const ASKING = {
  claude: { shell: 'touch asked.txt' },
  codex: {
    use: {
      name: 'exec_command',
      input: {
        cmd: 'touch asked.txt',
        sandbox_permissions: 'require_escalated',
        justification: 'May I?',
      },
    },
  },
};
const SETTINGS = {
  claude: { '../home/.claude/settings.json': '{"permissions":{"ask":["Bash(touch asked.txt)"]}}' },
};

describe('the workspace', () => {
  for (const [name, { quit }] of Object.entries(INTERACTIVE_CLIS)) {
    it(`shows the states of the real ${name}, and resumes its conversation after the engine has died [long]`, async () => {
      let release;
      const released = new Promise((resolve) => (release = resolve));
      const model = await startScriptedModel(async ({ prompt, step }) => {
        if (prompt.includes('Go on')) return { text: 'I remember.' };
        await released;
        return step ? { text: 'The herons are counted.' } : ASKING[name];
      });
      try {
        await scenario({}, async (world) => {
          const { home, repo, lizaHome } = world;
          const folder = join(lizaHome, 'workspaces/repo/herons');
          const { env, binDir } = await realCliEnvironment({ home, model, clis: [name] });
          Object.assign(world.env, env, {
            PATH: `${binDir}:${world.env.PATH}`,
            SHELL: '/bin/bash',
          });
          await skipFirstRunScreens({ home, folders: [repo.root, folder], clis: [name] });
          await repo.write(SETTINGS[name] ?? {});
          await world.ok(
            'workspace',
            'new',
            'Count the herons',
            '--name',
            'herons',
            '--agent',
            name,
          );
          const terminal = await openTerminal(world, { width: 140, height: 40 });
          const { at, enter, shows } = terminal;
          await enter('liza workspace');
          await shows(/herons/);
          await at('j Enter', /▏ ◉ herons/);
          release();
          await shows((screen) => screen.includes('◆ herons') && /1\. Yes/.test(screen));
          await at(
            'Enter',
            (screen) => screen.includes('✔ herons') && screen.includes('are counted'),
          );
          assert.ok(existsSync(join(folder, 'asked.txt')));

          const [engine] = (await world.processes()).filter(({ command }) =>
            command.includes('tmux.conf'),
          );
          engine.kill();
          await shows(/tmux has ended/);
          await enter('clear; liza workspace');
          await shows(/○ herons +stopped/);
          await at('j r', /are counted/);
          await sendMessage(terminal, 'Go on');
          await shows((screen) => screen.includes('✔ herons') && screen.includes('I remember'));
          assert.match(
            JSON.stringify(model.requests.at(-1).body),
            /Count the herons[^]*are counted[^]*Go on/,
          );
          await sendMessage(terminal, quit);
          await shows(/○ herons +stopped/);
        });
      } finally {
        release();
        await model.close();
      }
    });
  }

  it('shows that claude needs you when its auto mode asks a question [long]', async () => {
    const model = await startScriptedModel(() => ({ shell: 'sh ../unknown.sh' }));
    try {
      await scenario({}, async (world) => {
        const { home, repo, ok } = world;
        const { env, binDir } = await realCliEnvironment({ home, model, clis: ['claude'] });
        Object.assign(world.env, env, { PATH: `${binDir}:${world.env.PATH}`, SHELL: '/bin/bash' });
        await skipFirstRunScreens({ home, folders: [repo.root], clis: ['claude'] });
        await ok('workspace', 'new', 'Count the herons', '--agent', 'claude', '--model', 'sonnet');
        const state = async () => (await ok('workspace', 'list')).worktrees[0].state;
        await eventually('its question', async () => (await state()) === 'needs-you');
      });
    } finally {
      await model.close();
    }
  });
});
