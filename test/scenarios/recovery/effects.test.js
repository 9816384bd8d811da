import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { afterGit, assertUnharmed, crashScenario, WAITING_DOER } from '#support/crashes.js';

const die = (effect) => `first_time died-${effect} && kill -9 $(cat "$HOME"/.liza/worker-*.pid)`;
const PRELOAD = new URL('fixtures/die-after-export.js', import.meta.url);

describe('a worker that dies between an effect and its acknowledgement', () => {
  it('repeats none: worktree made, agent started, commit made, ref moved, export written', () =>
    crashScenario(
      {
        // The agent kills the worker.
        config: { sandbox: 'off' },
        env: { NODE_OPTIONS: `--import=${PRELOAD}` },
        doer: `[ $LIZA_TASK = a ] && ${die('agent')}\n${WAITING_DOER}`,
        reviewer: 'mark reviewed; approve',
      },
      async (world) => {
        const { add, ok, mark, isMarked, repo, file, pids } = world;
        await afterGit(
          world,
          `case "$*" in
            *"symbolic-ref HEAD refs/heads/task/a") ${die('worktree')} ;;
            *update-ref*"liza: commit work"*) ${die('commit')} ;;
            *update-ref*" refs/heads/integration "*) marked reviewed && ${die('ref')} ;;
          esac`,
        );
        await mark('go');
        await add('a', { id: 'b', depends: ['a'] });
        await ok('run');

        const effects = ['worktree', 'agent', 'commit', 'ref', 'export'];
        assert.deepEqual(
          effects.filter((effect) => isMarked(`died-${effect}`)),
          effects,
        );
        for (const id of ['a', 'b']) await assertUnharmed(world, id);
        assert.equal(pids('a', 'reviewer').length, 1);
        const subjects = await repo.git('log', '--format=%s', 'main..integration^');
        assert.deepEqual(subjects.split('\n').sort(), ['Begin a']);
        const told = parse(file('.liza/log.yaml')).filter(({ task }) => task === 'a');
        assert.deepEqual(
          told.map(({ action }) => action),
          [...new Set(told.map(({ action }) => action))],
        );
        assert.equal(told.at(-1).action, 'merged');
        assert.equal(await repo.git('for-each-ref', 'refs/heads/task', 'refs/liza/saved'), '');
      },
    ));
});
