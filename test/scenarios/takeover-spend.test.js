import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  INTERACTIVE_CLIS,
  sendMessage,
  skipFirstRunScreens,
} from '#support/agents/interactive-clis.js';
import { TOKENS_PER_ANSWER } from '#support/agents/model-apis.js';
import { SUBMIT } from '#support/agents/real-agents.js';
import { startScriptedModel } from '#support/agents/scripted-model.js';
import { crashScenario } from '#support/crashes.js';
import { realCliEnvironment } from '#support/real-clis.js';
import { eventually, scenario, worktreeIn } from '#support/scenario.js';
import { openTerminal } from '#support/tmux.js';

const WIDE = { width: 200, height: 50 };

// It notes one answer of $2 for each line that is typed, where codex would.
const CODEX = `#!/bin/sh
[ -z "$LIZA_MAILBOX" ] || { echo '{"type":"thread.started","thread_id":"doers"}'; touch "$MARKS/working"; sleep 600; }
mkdir -p ~/.codex/sessions; log=~/.codex/sessions/rollout-$$.jsonl
echo '{"payload":{"cwd":"'$PWD'"}}' > $log
echo "pids $$ $PPID"
while read line && [ "$line" != quit ]; do
  now=$(date -u +%Y-%m-%dT%H:%M:%S.999Z)
  echo '{"type":"token_usage_record","timestamp":"'$now'","payload":{"response_id":"'$line'","usage":{"output_tokens":2}}}' >> $log
  echo "answered $line"
done`;

const takeoversIn = async ({ ok }) =>
  (await ok('usage', '--by', 'role')).rows.find(({ role }) => role === 'liza takeover');

describe('a takeover', () => {
  it('is charged what it used though its command is killed, and is ended at the cap', () =>
    crashScenario({}, async (world) => {
      const { ok } = world;
      await writeFile(join(world.bin, 'codex'), CODEX, { mode: 0o755 });
      await world.configure({
        agents: { doer: 'codex/dear', reviewer: 'script' },
        prices: { dear: { input: 0, output: 1e6 } },
        // The doer's run told nothing before it was ended, and so takes the $5 that it reserved.
        budget: { project_usd: 15, task_usd: 100 },
      });
      await world.add('a');
      await ok('start');
      await eventually('the doer', () => world.isMarked('working'));
      const account = async () => (await ok('budget')).budgets.map((it) => [it.used, it.reserved]);
      async function sitDown(...lines) {
        const terminal = await openTerminal(world, WIDE);
        await terminal.enter('liza takeover a --then hold; echo "status $?"');
        const pids = /pids (\d+) (\d+)/.exec(await terminal.shows(/pids \d+ \d+/)).slice(1);
        for (const line of lines) {
          await terminal.enter(line);
          await terminal.shows(new RegExp(`answered ${line}`));
        }
        return { terminal, pids: pids.map(Number) };
      }

      const first = await sitDown('one');
      assert.deepEqual((await account())[1], [5, 5]);
      for (const { pid, kill } of (await world.processes()).sort((a, b) => a.pid - b.pid))
        if (first.pids.includes(pid)) kill();
      await eventually('its charge', async () => (await takeoversIn(world))?.cost_usd === 2);

      // Its first reservation is used up by the third answer, and all that is left by the fourth.
      const { terminal } = await sitDown('two', 'three', 'four');
      await eventually('a new reservation', async () => (await account())[1].join() === '13,2');
      await terminal.enter('five');
      assert.match(
        await terminal.shows(/status \d/),
        /charged \$8\.00[^]*Liza ended the agent.*budget\.project_usd is \$15\.00/,
      );
      assert.deepEqual(await account(), [
        [15, 0],
        [15, 0],
      ]);
      assert.equal((await takeoversIn(world)).runs, 2);

      await terminal.enter('clear; liza takeover a');
      await terminal.shows(/No agent is opened[^]*This is a shell/);
    }));

  for (const [name, { ready, quit }] of Object.entries(INTERACTIVE_CLIS)) {
    it(`of the real ${name} costs what it used, and the doer's next run does not pay again [long]`, async () => {
      const model = await startScriptedModel(({ prompt, prompts, step }) => {
        if (/^Say /.test(prompt)) return { text: `${prompt.slice(4)} was said.` };
        if (!prompts[0].includes('Liza')) return { text: 'A title' };
        if (prompts.length === 1) return { shell: 'touch a.txt "$MARKS/working"; sleep 600' };
        return step ? { text: 'Done.' } : { shell: SUBMIT };
      });
      await scenario({ config: { agents: { doer: name, reviewer: 'script' } } }, async (world) => {
        const { home, repo, ok } = world;
        const { env, binDir } = await realCliEnvironment({ home, model, clis: [name] });
        Object.assign(world.env, env, { PATH: `${binDir}:${world.env.PATH}` });
        await world.add('a');
        const folders = [repo.root, worktreeIn(repo.root, 'a')];
        await skipFirstRunScreens({ home, folders, clis: [name] });
        await ok('start');
        await eventually('the doer', () => world.isMarked('working'));

        const terminal = await openTerminal(world, WIDE);
        await terminal.enter('liza takeover a --then hand-back; echo "status $?"');
        await terminal.shows(ready);
        for (const word of ['Heron', 'Egret']) {
          await sendMessage(terminal, `Say ${word}`);
          await terminal.shows(new RegExp(`${word} was said`));
        }
        await sendMessage(terminal, quit);
        await terminal.shows(/status 0/);
        const { runs } = await world.reaches('a', 'MERGED');

        const [stopped, resumed] = runs;
        const takeover = await takeoversIn(world);
        const { output } = TOKENS_PER_ANSWER;
        assert.deepEqual(
          [stopped, takeover, resumed].map((run) => run.output_tokens / output),
          [1, 2, 2],
        );
        // claude's own figure takes in its request for a title.
        assert.deepEqual(
          [stopped.charged.usd, takeover.charged_usd, resumed.charged.usd].map((usd) =>
            Number((usd / stopped.cost_usd).toFixed(2)),
          ),
          [1, name === 'claude' ? 3 : 2, 2],
        );
      }).finally(model.close);
    });
  }
});
