import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scenario } from '#support/scenario.js';
import { plant, snapshot } from '#support/snapshot.js';
import { DOWN, ENTER, onTerminal } from '#support/terminal.js';

const read = (...parts) => readFileSync(join(...parts), 'utf8');

describe('liza setup, and liza init for pairing', () => {
  it('works outside a repository, shows its changes first, and starts nothing', () =>
    scenario({ config: null }, async ({ home, lizaIn, processes }) => {
      plant(home, {
        '.claude/settings.json': '{"env":{"KEY":"hush"}}',
        '.gemini/settings.json': '{',
      });
      const before = snapshot(home);
      const setup = (...args) => lizaIn(home, 'setup', ...args);
      const { stdout } = await setup('--claude', '--dry-run');
      assert.match(stdout, /Would edit ~\/\.claude\/settings\.json\n {2}\+ hooks\.PreToolUse: /);
      assert.doesNotMatch(stdout, /hush/);
      assert.deepEqual(snapshot(home), before);

      const done = await setup('--claude', '--provider', 'gemini', '--json');
      assert.equal(done.exitCode, 3);
      const { clis, problems } = JSON.parse(done.stdout).result;
      assert.deepEqual(clis, ['claude', 'gemini']);
      assert.match(problems.join(), /^Left ~\/\.gemini\/settings\.json as it is: line 1/);
      assert.doesNotMatch(read(home, '.claude/CLAUDE.md'), /\{\{/);
      assert.deepEqual(await processes(), []);
      assert.equal((await setup('--remove')).exitCode, 0);
      assert.deepEqual(snapshot(home), before);
    }));

  it('takes each answer of init from a flag', () =>
    scenario({ config: null, files: { 'AGENTS.md': 'Ours\n' } }, async (world) => {
      const { home, repo, ok, expect } = world;
      const before = snapshot(repo.root);
      const { written } = await ok('init', '--mode', 'both', '--claude', '--dry-run');
      const pipeline = ['.liza/config.yaml', '.liza/pipeline.yaml'];
      assert.deepEqual(written, ['GUARDRAILS.md', '.claudeignore', ...pipeline]);
      assert.match((await expect(2, 'init', '--mode', 'pairing')).message, /No agent CLI/);
      assert.match((await expect(2, 'init', 'Goal', '--mode', 'pairing')).message, /--mode both/);
      assert.deepEqual(snapshot(repo.root), before);

      await ok('init', '--mode', 'multi-agent', '--claude', '--codex');
      assert.match(read(repo.root, '.liza/config.yaml'), /doer: claude\s+reviewer: codex/);
      assert.deepEqual(snapshot(home), {});

      assert.deepEqual((await ok('init', '--cursor')).written, ['GUARDRAILS.md']);
      const { stdout: again } = await world.liza('init', '--cursor');
      assert.match(again, /cursor-agent was not found on PATH.*\nPairing is on\./);
      assert.match(read(repo.root, 'AGENTS.md'), /^Ours\n[^]*If `~\/\.liza\/CORE\.md` exists/);
      await ok('setup', '--remove');
      assert.equal(read(repo.root, 'AGENTS.md'), 'Ours\n');
      assert.match(read(repo.root, 'GUARDRAILS.md'), /Canary: juniper/);
    }));

  // Other systems' `script` takes no answers from a pipe.
  (process.platform === 'linux' ? it : it.skip)('asks on a terminal, unless told not to', () =>
    scenario({ config: null }, async (world) => {
      const { home, repo } = world;
      plant(home, {
        '.claude/CLAUDE.md': 'Mine',
        '.liza/CORE.md': '---\nliza_version: "1"\n---\n',
      });
      const before = snapshot(home);
      const cutOff = [
        [/How do you want/, ENTER],
        [/Which CLIs/, '\x04'],
      ];
      assert.match((await onTerminal(world, ['init'], cutOff)).stdout, /nothing was changed/);
      assert.doesNotMatch((await onTerminal(world, ['init', '--yes'])).stdout, /How do you want/);
      assert.deepEqual(snapshot(home), before);

      const answers = [
        [/How do you want/, ENTER],
        [/Which CLIs/, ENTER],
        [/at least one/, ` ${ENTER}`],
        [/The Go Liza is set up/, DOWN + ENTER],
        [/instructions of your own/, DOWN + ENTER],
      ];
      const { stdout, exitCode } = await onTerminal(world, ['init'], answers);
      assert.deepEqual([exitCode, answers], [0, []], stdout);
      assert.equal(read(home, '.claude/CLAUDE.md'), 'Mine');
      assert.match(read(home, '.claude/rules/liza.md'), /Canary: heron/);
      assert.ok(existsSync(join(repo.root, '.claudeignore')));
    }),
  );
});
