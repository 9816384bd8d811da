import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { realCliEnvironment } from '#support/real-clis.js';
import { eventually, scenario } from '#support/scenario.js';
import { startScriptedModel } from '#support/agents/scripted-model.js';
import { userRuns } from '#support/context.js';

const SPEC = `${'The sum must be exact, as in 1 + 2 = 3. '.repeat(7700)}That is all.`;
const FEEDBACK = `${'It is wrong. '.repeat(4800)}Mend it.`;
const SAY = '. "$SAY"; ';

/** The way to the model. While it is cut, it hangs up on every caller. */
async function startLine(model) {
  const line = { isCut: false };
  const server = createServer((caller) => {
    if (line.isCut) return caller.resetAndDestroy();
    const callee = connect(new URL(model.url).port, '127.0.0.1');
    caller.pipe(callee).pipe(caller);
    for (const socket of [caller, callee]) {
      socket.on('error', () => [caller, callee].forEach((end) => end.destroy()));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(line, { url, close: () => server.close() });
}

/** Each run of a real CLI makes one shell call: the one that `shell` gives for its prompt. */
async function withRealClis({ sandbox, ...agents }, shell, story) {
  const model = await startScriptedModel((turn) =>
    turn.step ? { text: 'Done.' } : { shell: SAY + shell(turn) },
  );
  const line = await startLine(model);
  try {
    await scenario({ config: { agents, sandbox } }, async (world) => {
      const { env, binDir } = await realCliEnvironment({ home: world.home, model: line });
      Object.assign(world.env, env, { PATH: `${binDir}:${world.env.PATH}` });
      await story(world, { model, line });
    });
  } finally {
    line.close();
    await model.close();
  }
}

describe('real CLIs in a repository', () => {
  for (const [doer, reviewer] of [
    ['claude', 'codex'],
    ['codex', 'claude'],
  ]) {
    it(`gives ${doer} a 300 KB spec and long feedback, and counts no iteration offline [long]`, () =>
      withRealClis(
        { doer, reviewer },
        () => `if [ $LIZA_ROLE_TYPE = doer ]; then
          echo $LIZA_ITERATION > a.txt; git add -A; git commit -qm 'A sandbox may refuse this'; submit
          elif [ $LIZA_ITERATION = 1 ]; then reject "$(cat "$MARKS/feedback")"; else approve; fi`,
        async (world, { model, line }) => {
          const { add, ok, repo, task } = world;
          await repo.write({ 'spec.md': SPEC, '../marks/feedback': FEEDBACK });
          await add({ id: 'a', spec: 'spec.md' });
          line.isCut = true;
          const running = ok('run');
          await eventually('a run to find no network', async () => {
            await sleep(1000);
            return (await task('a')).runs.some(({ outcome }) => outcome === 'unavailable');
          });
          line.isCut = false;
          await running;

          const { iteration, runs } = await task('a');
          assert.equal(iteration, 2);
          assert.deepEqual(
            runs.map(({ outcome }) => outcome).filter((outcome) => outcome !== 'unavailable'),
            ['submitted', 'rejected', 'submitted', 'approved'],
          );
          const turns = model.requests.filter(({ step }) => !step);
          const hear = (text) => turns.map(({ prompts }) => prompts.join().includes(text));
          assert.deepEqual(hear(SPEC), [true, true, true, true]);
          assert.deepEqual(hear(FEEDBACK), [false, false, true, true]);
        },
      ));
  }

  it("tells the user's work in their checkout from the agent's [long]", () => {
    let trespass = '';
    return withRealClis(
      { doer: 'claude', reviewer: 'script', sandbox: 'off' },
      () => `cat "$MARKS/../repo/README.md"; git fetch . main; ${trespass} mark working; wait_for done
        echo "$LIZA_TASK" > README.md; git commit -qam Work; submit`,
      async (world) => {
        const { expect, mark, marked, ok, repo } = world;
        const running = ok('run', 'a');
        await marked('working');
        await userRuns(
          world,
          `echo 1 > new; git add new; git commit -qm Mine; git switch -qc feature
          echo 2 > new; git stash -q; echo 3 > new; git add new; echo mine > README.md`,
        );
        await mark('done');
        assert.equal((await running).merged.length, 1);

        trespass = `echo agent >> ${repo.root}/README.md;`;
        const { holds } = await expect(3, 'run', 'b');
        assert.match(holds[0].reason, /task b, its commands.*checkout changed: README.md/);
        assert.equal(await userRuns(world, 'cat README.md'), 'mine\nagent');
      },
    );
  });
});
