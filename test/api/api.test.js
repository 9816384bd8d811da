import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { configSchema, Liza, LizaError, pipelineSchema } from 'liza';
import { parseLiza } from '#dist/adapters/providers/formats/liza.js';
import { scenario } from '#support/scenario.js';

const AGENT = fileURLToPath(new URL('fixtures/agent.js', import.meta.url));
const CONFIG = {
  agents: { doer: 'own/small', reviewer: 'own' },
  providers: { own: { command: ['node', AGENT], format: 'liza' } },
};
const taskOf = (id) => ({ id, desc: `--${id} "it"`, done: 'It is done' });
const shapeOf = (record, ...keys) => keys.map((key) => typeof record[key]).join(' ');

describe('the exports', () => {
  it('are the schemas, and nothing inner', async () => {
    assert.deepEqual([configSchema.title, pipelineSchema.title], ['Liza config', 'Liza pipeline']);
    await assert.rejects(import('liza/dist/domain/engine/errors.js'), {
      code: 'ERR_PACKAGE_PATH_NOT_EXPORTED',
    });
  });

  it('steer a project whose agent is a provider of its own', () =>
    scenario({ config: CONFIG }, async ({ repo, env, folder }) => {
      const liza = new Liza({ cwd: repo.root, env });
      const ids = await liza.addTasks([
        taskOf('tasks'),
        { ...taskOf('later'), depends: ['tasks'] },
      ]);
      assert.deepEqual(ids, ['tasks', 'later']);
      await assert.rejects(liza.addTasks([taskOf('tasks')]), (error) => {
        assert.ok(error instanceof LizaError);
        return error.code === 'validation';
      });
      await assert.rejects(new Liza({ cwd: join(folder, 'home'), env }).status(), {
        code: 'project_root',
      });

      const stopped = await liza.run();
      assert.deepEqual([stopped.merged, stopped.holds], [[], []]);
      const [asks] = stopped.unfinished;
      assert.equal(asks.state, 'needs-person');
      assert.equal(
        shapeOf(asks, 'id', 'status', 'summary', 'reason'),
        'string string string string',
      );
      assert.equal((await liza.task('tasks')).blocked_reason, 'Which one?');
      assert.equal((await liza.cancel('later', '--not wanted')).status, 'ABANDONED');
      assert.equal((await liza.unblock('tasks', '-The first')).id, 'tasks');

      assert.deepEqual((await liza.run()).unfinished, []);
      const [task] = await liza.tasks();
      assert.deepEqual([task.status, task.description], ['MERGED', '--tasks "it"']);
      assert.deepEqual(task.usage, {
        ...{ input_tokens: 300, cached_tokens: 60, output_tokens: 30 },
        ...{ cost_usd: 0.75, unpriced_runs: 0 },
      });
      assert.equal(shapeOf(task.history[0], 'time', 'event'), 'string string');
      assert.deepEqual((await liza.status()).counts, { MERGED: 1, ABANDONED: 1 });
      assert.match((await liza.command('logs', 'tasks')).join('\n'), /Write.*note\.txt/);

      const { landed, branch, commit } = await liza.land();
      assert.deepEqual([landed, branch, commit], [true, 'main', task.merge_commit]);
      assert.equal(await repo.git('show', 'main:note.txt'), 'coder small');
      await liza.down();
      assert.equal((await liza.status()).worker.running, false);
    }));

  it('pause a run whose signal is aborted [long]', () =>
    scenario({ doer: 'mark began; wait_for never' }, async ({ repo, env, marked }) => {
      const control = new AbortController();
      const run = new Liza({ cwd: repo.root, env }).run({ task: '-x', signal: control.signal });
      await marked('began');
      control.abort();
      const { mode, unfinished } = await run;
      assert.deepEqual([mode, unfinished[0].summary], ['paused', '-x']);
    }));

  it('tell one who starts a provider by hand how it is meant to run', async () => {
    const { stderr } = await execa(process.execPath, [AGENT], {
      env: {},
      extendEnv: false,
      reject: false,
    });
    assert.match(stderr, /Name it under "providers"/);
  });
});

describe('the liza output format', () => {
  const read = (line) => parseLiza(JSON.stringify(line));

  it('gives a limit its end, and an unknown failure the kind other', () => {
    const resetsAt = '2030-01-01T00:00:00Z';
    assert.deepEqual(read({ type: 'failure', kind: 'quota', message: 'No', resets_at: resetsAt }), [
      { type: 'failure', failure: { kind: 'quota', message: 'No', resetsAt } },
    ]);
    assert.deepEqual(read({ type: 'failure', kind: 'budget', message: 'No' })[0].failure, {
      kind: 'other',
      message: 'No',
    });
  });

  it('lets no line lower the bill', () => {
    const [{ tokens, costUsd }] = read({ type: 'usage', input_tokens: -5, cost_usd: -1 });
    assert.deepEqual([tokens.inputTokens, costUsd], [0, undefined]);
  });
});
