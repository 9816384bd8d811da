// Frictions planted in the real claude, codex and gemini, through `liza run`.
// With RECORD_FIXTURES=1 it also records the transcripts of the fast tests.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { assertPlanted, CLEAN, CLIS, headlines, keepTranscript } from '#support/frictions.js';
import { NO_TOUCH, OLD_LOG, ROUGH } from '#support/frictions.js';
import { runs } from '#support/agents/provider-harness.js';
import { SUBMIT } from '#support/agents/real-agents.js';
import { fencedIn, realCliEnvironment } from '#support/real-clis.js';
import { scenario, worktreeIn } from '#support/scenario.js';
import { startScriptedModel } from '#support/agents/scripted-model.js';
import { ROOT } from '../../scripts/prepare.js';

const PINNED = JSON.parse(readFileSync(join(ROOT, 'test/clis/package.json'))).dependencies;
const versionOf = (cli) => Object.entries(PINNED).find(([name]) => name.includes(cli))[1];

/** `cli` is the doer, and `respond` is given the task's id beside the turn. */
async function withDoer(cli, respond, story) {
  const model = await startScriptedModel((turn) =>
    respond(/^# Task (\S+)/m.exec(turn.prompts[0])[1], turn),
  );
  const config = {
    agents: { doer: cli, reviewer: 'script' },
    gates: { tdd: 'off' },
    breaker: { mode: 'warn' },
    checks: [],
    max_agents: 1,
  };
  const files = { 'README.md': 'A project\n', 'old.log': OLD_LOG };
  await scenario({ config, files, env: fencedIn(model) }, async (world) => {
    const { home } = world;
    const { env, binDir } = await realCliEnvironment({ home, model, clis: [cli] });
    Object.assign(world.env, env, { PATH: `${binDir}:${world.env.PATH}` });
    for (const [path, text] of Object.entries(NO_TOUCH)) {
      await mkdir(dirname(join(home, path)), { recursive: true });
      await writeFile(join(home, path), text);
    }
    await story(world, binDir);
  }).finally(model.close);
}

/** Keeps the first run of a task. */
function record(world, name, id) {
  const [project] = readdirSync(join(world.lizaHome, 'projects'));
  const all = join(world.lizaHome, 'projects', project, 'runs');
  const task = join(
    all,
    readdirSync(all).find((it) => it.startsWith(`${id}@`)),
  );
  const step = readdirSync(task)
    .filter((it) => /^\d+$/.test(it) && readdirSync(join(task, it)).includes('run.json'))
    .sort((a, b) => a - b)[0];
  const places = [
    [world.folder, '/place'],
    [basename(world.folder), 'place'],
    [ROOT.replace(/\/$/, ''), '/liza'],
    [process.execPath, 'node'],
  ];
  return keepTranscript(name, join(task, step), places);
}

describe('liza logs analyze, after real runs', function () {
  this.timeout(900_000);

  for (const cli of CLIS) {
    it(`finds nothing in clean runs of ${cli}, and all that was planted in a rough one`, () =>
      withDoer(
        cli,
        (id, turn) => runs(...(id === 'rough' ? ROUGH : CLEAN))(turn),
        async (world) => {
          await world.add('one', 'two', 'three');
          await world.ok('run');
          await record(world, `${cli}-clean`, 'one');
          assert.equal(
            (await world.liza('logs', 'analyze')).all,
            'No friction in 6 runs of 3 tasks.',
          );

          await world.add('rough');
          await world.ok('run');
          await record(world, `${cli}-rough`, 'rough');
          const { findings } = await world.ok('logs', 'analyze');
          const outside = worktreeIn(world.repo.root, '');
          assertPlanted(findings, cli, [`denial 1: The sandbox refused a write to ${outside}`]);
          for (const {
            runs: [run, ...others],
          } of findings) {
            assert.deepEqual(
              [run.task, run.role, run.version, others],
              ['rough', 'coder', versionOf(cli), []],
            );
          }
        },
      ));
  }

  it('finds a heavy run, growing prompts, and what a change to another real claude broke', async () => {
    const oldClaude = join(ROOT, 'test/clis/old-claude');
    const work = runs('true', 'true', 'echo done > "$LIZA_TASK.txt"', SUBMIT);
    const wordy = (id) => ({ id, desc: 'Mind this too. '.repeat(500) });
    const respond = (id, turn) => ({ ...work(turn), inputTokens: id === 'heavy' ? 60_000 : 5000 });

    await withDoer('claude', respond, async (world, binDir) => {
      await world.add('a', 'b', 'heavy');
      await world.ok('run');
      await world.add(...['d', 'e', 'f'].map(wordy));
      await world.ok('run');

      await rm(join(binDir, 'claude'));
      await symlink(join(oldClaude, 'node_modules/.bin/claude'), join(binDir, 'claude'));
      // It insists on writing this file, which a run may only read.
      await writeFile(join(world.home, '.claude.json'), '{}');
      await world.add(wordy('late'));
      await world.expect(3, 'run');
      await record(world, 'claude-refused', 'late');

      const { findings } = await world.ok('logs', 'analyze');
      const [regression, growth, reviewers, heavy, denial] = findings;
      assert.equal(findings.length, 5, headlines(findings).join('\n'));
      assert.equal(
        regression.title,
        `Since claude went from ${versionOf('claude')} to 2.0.14, 3 of 3 runs failed or gave no report, against 0 of 6 before`,
      );
      assert.match(regression.excerpt, /EROFS.*\.claude\.json/);
      assert.match(denial.title, /^The sandbox refused a write to .*\.claude\.json$/);
      assert.match(growth.title, /^The prompt of coder grew/);
      assert.match(reviewers.title, /^The prompt of code-reviewer grew/);
      assert.deepEqual([growth.tasks, heavy.tasks], [['d', 'e', 'f', 'late'], ['heavy']]);
      assert.match(growth.excerpt, /^"Task" grew most/);
      assert.equal(heavy.kind, 'token-heavy');
    });
  });
});
