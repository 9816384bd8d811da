import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  INTERACTIVE_CLIS,
  sendMessage,
  skipFirstRunScreens,
} from '#support/agents/interactive-clis.js';
import { SUBMIT, verdict } from '#support/agents/real-agents.js';
import { realCliEnvironment } from '#support/real-clis.js';
import { eventually, scenario, worktreeIn } from '#support/scenario.js';
import { startScriptedModel } from '#support/agents/scripted-model.js';
import { openTerminal } from '#support/tmux.js';

const STUCK = `if first_time "$LIZA_TASK-began"; then
  echo doer > "$LIZA_TASK-committed.txt"; git add -A; git commit -qm Begin
  echo doer > "$LIZA_TASK-loose.txt"; mark "$LIZA_TASK"; wait_for never
fi; submit`;
const WIDE = { width: 200, height: 50 };
const ASKS = /What becomes of the work/;
const BY = '--changed-by tester';

async function begin(world, ...ids) {
  await world.add(...ids);
  await world.ok('start');
  for (const id of ids) await world.marked(id);
}

/** Takes the task over in a new terminal, and writes a file there. */
async function sitDown(world, id, flags = '') {
  const terminal = await openTerminal(world, WIDE);
  await terminal.enter(`liza takeover ${id} ${BY} ${flags}; echo "status $?"`);
  await terminal.shows(/Exit when you are done/);
  await terminal.enter(`echo person > ${id}-mine.txt; echo "pids $$ $PPID"`);
  const [shell, liza] = /pids (\d+) (\d+)/
    .exec(await terminal.shows(/pids \d+ \d+/))
    .slice(1)
    .map(Number);
  return { terminal, shell, liza };
}

const ended = (world, ...pids) =>
  eventually(
    'them to end',
    async () => !(await world.processes()).some(({ pid }) => pids.includes(pid)),
  );

describe('liza takeover', () => {
  it("lands a person's work with the doer's, says who did it, and lets nobody else in meanwhile [long]", () =>
    scenario({ doer: STUCK }, async (world) => {
      await begin(world, 'a');
      assert.match((await world.expect(2, 'takeover', 'a')).message, /needs a terminal/);
      const { terminal } = await sitDown(world, 'a');
      assert.match(
        await terminal.screen(),
        /script has no interactive mode[^]*outside Liza's sandbox\./,
      );
      await terminal.enter('git log -1 --format="last: %s"');
      await terminal.shows(/last: Begin/);
      for (const words of ['cancel-task a', 'takeover a --no-open --then submit'])
        assert.match((await world.expect(1, ...words.split(' '))).message, /in another terminal/);

      await terminal.enter('exit');
      await terminal.shows(ASKS);
      await terminal.at('Enter', /status 0/);
      const { history } = await world.reaches('a', 'MERGED');
      for (const [file, text] of Object.entries({
        committed: 'doer',
        loose: 'doer',
        mine: 'person',
      }))
        assert.equal(await world.repo.git('show', `integration:a-${file}.txt`), text);
      assert.deepEqual(
        world.runs().map(({ type }) => type),
        ['doer', 'reviewer'],
      );
      assert.deepEqual(
        history.filter(({ agent }) => agent === 'tester').map(({ event }) => event),
        ['taken_over', 'submitted_by_person', 'submitted_for_review'],
      );
      assert.match(await world.repo.git('log', '-1', 'integration'), /Liza-Takeover: tester/);
      assert.match(
        (await world.liza('explain', 'integration')).all,
        /tester, a person, who took over/,
      );
      await world.ok('verify');
    }));

  it('holds the task and its files when the terminal closes or the command is killed [long]', () =>
    scenario({ doer: STUCK }, async (world) => {
      await begin(world, 'closed', 'killed');
      const closed = await sitDown(world, 'closed', '--then submit');
      await closed.terminal.tmux('kill-server');
      await ended(world, closed.liza, closed.shell);
      assert.equal((await world.task('closed')).status, 'BLOCKED');
      assert.match(
        (await world.liza('status')).all,
        /liza takeover closed --no-open --then submit/,
      );
      await world.ok('takeover', 'closed', '--no-open', '--then', 'submit');
      await world.reaches('closed', 'MERGED');
      assert.equal(await world.repo.git('show', 'integration:closed-mine.txt'), 'person');

      const killed = await sitDown(world, 'killed');
      await killed.terminal.enter('trap "" HUP; . "$SAY"; mark busy; wait_for never');
      await world.marked('busy');
      process.kill(killed.liza, 'SIGKILL');
      await ended(world, killed.liza);
      assert.match(
        (await world.expect(1, 'unblock-task', 'killed')).message,
        new RegExp(`process ${killed.shell}`),
      );
      process.kill(killed.shell, 'SIGKILL');
      await ended(world, killed.shell);
      assert.match((await world.liza('status')).all, /liza takeover killed/);
      await world.ok('unblock-task', 'killed');
      await world.reaches('killed', 'MERGED');
      assert.equal(await world.repo.git('show', 'integration:killed-mine.txt'), 'person');
      assert.match(world.runs('doer').at(-1).prompt, /I took this task over/);
    }));

  it("is opened by the dashboard's T key, and holds or hands back as the person says [long]", () =>
    scenario({ doer: STUCK }, async (world) => {
      await begin(world, 'a');
      const terminal = await openTerminal(world, WIDE);
      await terminal.enter('liza tui');
      await terminal.shows(/Do a/);
      for (const [answer, status] of [
        ['C-c', 'BLOCKED'],
        ['Down Enter', 'MERGED'],
      ]) {
        await terminal.at('T', /Take over a\?/);
        await terminal.at('y', (screen) => /Exit when you are done.*\n.*[$#]\s*$/.test(screen));
        await terminal.enter('echo person >> mine.txt; clear; exit');
        await terminal.shows(ASKS);
        await terminal.at(answer, /1 Board/);
        await world.reaches('a', status);
      }
      assert.equal(await world.repo.git('show', 'integration:mine.txt'), 'person\nperson');
      assert.equal(world.runs('doer').length, 2);
    }));

  it('opens a CLI that cannot resume afresh, with its env file, and submits nothing if it fails [long]', () =>
    scenario(
      {
        doer: STUCK,
        files: { 'old.test.js': 'console.log(1);\n' },
        config: {
          checks: [{ name: 'test', run: 'true' }],
          agents: { doer: 'aider', reviewer: 'script' },
        },
      },
      async (world) => {
        const standIn = `#!/bin/sh
        [ -z "$LIZA_MAILBOX" ] || exec sh ${join(world.folder, 'agent.sh')}
        echo "greeting: $GREETING"; exit 7`;
        await writeFile(join(world.bin, 'aider'), standIn, { mode: 0o755 });
        await world.repo.write({ 'aider.env': 'GREETING=hello\n' });
        await begin(world, 'a');
        const terminal = await openTerminal(world, WIDE);
        await terminal.enter('liza takeover a --then submit; echo "ended $?"');
        assert.match(
          await terminal.shows(/ended \d/),
          /aider cannot be resumed[^]*greeting: hello[^]*status 7[^]*is blocked[^]*ended 3/,
        );

        await terminal.enter(
          'liza takeover a --shell --then submit --tdd-not-required "Only a constant"',
        );
        await terminal.shows(/This is a shell/);
        await terminal.enter('echo "export const one = 1;" > one.js; exit 1');
        await eventually('the review', () => world.runs('reviewer').length);
        assert.match(world.runs('reviewer')[0].prompt, /Only a constant/);
      },
    ));

  for (const [name, { ready, quit }] of Object.entries(INTERACTIVE_CLIS)) {
    it(`resumes the conversation of the real ${name}, and merges what is done in it [long]`, async () => {
      const run = `if [ "$LIZA_ROLE_TYPE" = doer ]; then
        echo doer > doer.txt; echo EARLIER-$((6*7)); touch "$MARKS/working"; sleep 600; ${SUBMIT}
        else ${verdict('APPROVED')}; fi`;
      const isPersons = ({ prompts }) => prompts.some((prompt) => prompt.includes('Write my file'));
      const model = await startScriptedModel((turn) => {
        if (isPersons(turn))
          return turn.step ? { text: 'Yours is written.' } : { shell: 'touch mine.txt' };
        return turn.step ? { text: 'My turn is over.' } : { shell: run };
      });
      try {
        await scenario(
          { config: { agents: { doer: name, reviewer: name }, providers: {} } },
          async (world) => {
            const { home, repo } = world;
            const { env, binDir } = await realCliEnvironment({ home, model, clis: [name] });
            Object.assign(world.env, env, { PATH: `${binDir}:${world.env.PATH}` });
            await world.add({ id: 'a', desc: 'Count the herons' });
            const worktree = worktreeIn(repo.root, 'a');
            await skipFirstRunScreens({ home, folders: [repo.root, worktree], clis: [name] });
            await world.ok('start');
            await eventually('the doer', () => world.isMarked('working'));

            const terminal = await openTerminal(world, WIDE);
            await terminal.enter(`liza takeover a; echo "status $?"`);
            await terminal.shows(ready);
            await sendMessage(terminal, 'Write my file');
            const screen = await terminal.shows(/Yours is written|Do you want to proceed/);
            if (!/Yours is written/.test(screen)) await terminal.at('Enter', /Yours is written/);
            const earlier = JSON.stringify(model.requests.find(isPersons).body);
            assert.match(earlier, /Count the herons[^]*EARLIER-[^]*Write my file/);
            assert.ok(existsSync(join(worktree, 'mine.txt')));
            assert.equal(readFileSync(join(worktree, 'doer.txt'), 'utf8'), 'doer\n');
            await sendMessage(terminal, quit);
            await terminal.shows(ASKS);
            await terminal.at('Enter', /status 0/);

            await world.reaches('a', 'MERGED');
            assert.match(
              await repo.git('ls-tree', '--name-only', 'integration'),
              /doer.txt\nmine.txt/,
            );
            assert.equal((await world.ok('explain', 'integration')).doers.length, 1);
            await world.ok('verify');
          },
        );
      } finally {
        await model.close();
      }
    });
  }
});
