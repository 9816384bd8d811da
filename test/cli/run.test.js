import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { needs } from '#support/needs.js';
import { eventually, LIZA, scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';

const ESC = '\x1b';
const doer = `echo "at work"; mark "$LIZA_TASK"; wait_for "$LIZA_TASK-go"; ${WRITE_AND_SUBMIT}`;

function watched(child) {
  let text = '';
  child.all.on('data', (chunk) => (text += chunk));
  return { child, shows: (pattern) => eventually(pattern, () => pattern.test(text)) };
}

/** Runs liza on a pseudo-terminal, which closes when the child is killed. */
function onTerminal({ repo, env }, ...args) {
  const pty = 'import os, pty, sys; sys.exit(os.WEXITSTATUS(pty.spawn(sys.argv[1:])))';
  const options = { cwd: repo.root, env, extendEnv: false, reject: false, all: true };
  return watched(execa('python3', ['-c', pty, process.execPath, LIZA, ...args], options));
}

describe('liza run', () => {
  it('pauses on Ctrl-C, and outlives its terminal', function () {
    needs(this, 'python3');
    return scenario({ doer }, async (world) => {
      const { ok, mark, marked, reaches, runs } = world;
      await world.repo.write({ 'draft.js': '' });
      const first = onTerminal(world, 'run', 'sum', '--plain');
      await first.shows(/\[K1 task at work, \d+m \d+s/);
      await marked('sum');
      first.child.stdin.write('\x03');
      const { exitCode, stdout } = await first.child;
      assert.equal(exitCode, 3, stdout);
      assert.match(stdout, /without your uncommitted changes: draft\.js\r?\n/);
      assert.match(stdout, /paused\. All work is kept\.[^]*Next: liza run/);
      assert.equal((await ok('status')).mode, 'paused');

      const second = onTerminal(world, 'run', 'sum', '--plain');
      await second.shows(/project running/);
      second.child.kill('SIGKILL');
      await second.child;
      await mark('sum-go');
      await reaches('sum', 'MERGED');
      assert.equal((await ok('get', 'tasks')).length, 1, 'the same text is not added twice');
      assert.equal(runs('doer').length, 1);

      await eventually('the end of the run', async () => (await ok('status')).mode === 'idle');
      const { stdout: later } = await world.liza('run');
      assert.match(later, /^There was no task to do\.\n.*not landed\.[^]*Next: liza land$/);
    });
  });

  it('detaches, can be followed, and takes a signal that npm repeats for one Ctrl-C', () =>
    scenario({ doer }, async ({ liza, ok, mark, marked }) => {
      assert.deepEqual(await ok('run', '--detach', 'sum'), { detached: true, added: ['sum'] });
      const logs = watched(liza('logs', '-f', 'sum'));
      await logs.shows(/at work/);
      assert.equal(await ok('get', 'agents.0.current_task'), 'sum');
      await mark('sum-go');
      assert.match((await logs.child).stdout, /at work\n[^]*== code-reviewer-1[^]*Verdict/);

      const run = liza('run', 'mean');
      await marked('mean');
      run.kill('SIGINT');
      // Signals that are sent together arrive as one.
      await sleep(20);
      run.kill('SIGINT');
      assert.equal((await run).exitCode, 3);
    }));

  it('keeps progress, answers and JSON apart, and lets no text steer the terminal', () => {
    const text = `Paint ${ESC}[31mred${ESC}]0;title\x07 \x9b2J \u202eback\rover`;
    const noisy = String.raw`printf '\033[2Jcleared\n'; printf 'one\r\ntwo\r\n' > dos.txt; submit`;
    const reviewer = String.raw`if first_time rejected; then reject "$(printf 'no \033[1mway\nline two')"; else approve; fi`;
    const options = { doer: `echo $LIZA_ITERATION > n; ${noisy}`, reviewer };
    return scenario({ ...options, files: { 'dos.txt': 'one\r\n' } }, async ({ liza, ok, repo }) => {
      const assertPlain = ({ all }) => assert.doesNotMatch(all, /[^\P{Cc}\n]|\u202e/u);
      const run = await liza('run', text, '--verbose', '--json');
      assertPlain(run);
      assert.match(run.stderr, /^\d\d:\d\d:\d\d \S+ rejected .*\n {4}no way\n {4}line two$/m);
      const [{ id }] = JSON.parse(run.stdout).result.merged;

      for (const args of [
        ['get', id],
        ['get', 'tasks'],
        ['logs'],
        ['logs', id],
        ['land', '--dry-run'],
        ['get', id, '--json'],
      ]) {
        const shown = await liza(...args);
        assert.equal(shown.exitCode, 0, shown.all);
        assertPlain(shown);
      }
      assert.equal(await ok('get', `${id}.description`), text);
      const bare = await liza('get', 'tasks', '--field', 'description', '--format', 'json');
      assert.deepEqual(JSON.parse(bare.stdout), [text]);

      assert.equal((await liza('run', '--quiet')).all, '');
      assert.equal((await liza('get', `${id}.status`, '--quiet')).all, 'MERGED');

      const patch = `${(await liza('diff')).stdout}\n`;
      await execa('git', ['apply', '--cached'], { cwd: repo.root, input: patch });
      assert.equal(await repo.git('diff', '--cached', 'integration'), '');
    });
  });
});
