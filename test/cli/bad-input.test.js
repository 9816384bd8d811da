import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { scenario } from '#support/scenario.js';

const task = (id, fields) => ({ id, desc: 'Do it', done: 'It is done', ...fields });

/** One message, and no trace of the attempt in the repository, in LIZA_HOME or among processes. */
async function assertRefused(world, args, message, cwd = world.repo.root) {
  const { exitCode, stdout, stderr } = await world.lizaIn(cwd, ...args);
  assert.deepEqual({ exitCode, stdout }, { exitCode: 1, stdout: '' }, stderr);
  assert.match(stderr, /^Error: [^\n]+$/);
  assert.match(stderr, message);
  const traces = ['.git/liza', '.worktrees', '.liza/state.yaml'].map((path) => join(cwd, path));
  assert.deepEqual([...traces, world.lizaHome].filter(existsSync), []);
  assert.deepEqual(await world.processes(), []);
}

describe('bad input', () => {
  it('is refused where there is no repository, no commit or no branch', () =>
    scenario({}, async (world) => {
      const { home, repo, folder } = world;
      await assertRefused(world, ['run', 'x'], /not in a git repository.*git init/, home);
      await assertRefused(world, ['status', '-C', 'gone'], /gone is not a folder.*-C/);
      await repo.git('init', join(folder, 'empty'));
      await assertRefused(world, ['init'], /no commits yet.*git commit/, join(folder, 'empty'));
      assert.ok(!existsSync(join(folder, 'empty/.liza')));
      await repo.git('switch', '--detach');
      await assertRefused(world, ['run', 'x'], /HEAD is detached\. Switch/);
    }));

  it('is refused for an unknown task', () =>
    scenario({}, async (world) => {
      for (const command of [
        'get',
        'logs',
        'diff',
        'ui',
        'cancel-task',
        'unblock-task',
        'replan',
      ]) {
        await assertRefused(world, [command, 'nope'], /no task "nope".*liza add-task/);
      }
      await assertRefused(world, ['set-discovery-disposition', 'x', 'deferred'], /no discovery/);
    }));

  it('is refused in a config or pipeline, with its line', () =>
    scenario({}, async (world) => {
      for (const [file, text, message] of [
        ['config.yaml', 'agents: { doer: cluade }', /"cluade"\. Did you mean "claude"/],
        ['config.yaml', 'max_agents: 2\nmax_agnets: 3', /config\.yaml:2: .*"max_agents"/],
        ['config.yaml', 'checks: [\n', /config\.yaml:\d/],
        [
          'config.yaml',
          'sandbox:\n  network: https://a.test',
          /config\.yaml:2: sandbox.network.*hosts/,
        ],
        ['config.yml', 'max_agents: 2', /Rename it to \.liza\/config\.yaml/],
        ['pipeline.yaml', 'pipeline:\n\troles: {}', /pipeline\.yaml:2/],
      ]) {
        await world.repo.write({ '.liza': null, [`.liza/${file}`]: text });
        await assertRefused(world, ['run', 'x'], message);
      }
    }));

  it('is refused in a batch, of which no task is then added', () =>
    scenario({}, async (world) => {
      for (const [tasks, message] of [
        [[task('a', { depends: ['b'] }), task('b', { depends: ['a'] })], /cycle: a → b → a/],
        [[task('a'), task('A')], /\bA\b/],
        [[task('../a')], /"\.\.\/a".*Use an id such as/],
        [[task('a', { depends: ['gone'] })], /depends on gone/],
        [[task('a', { spec: 'gone.md' })], /gone\.md, does not exist/],
      ]) {
        await world.repo.write({ 'tasks.json': JSON.stringify([task('sound'), ...tasks]) });
        await assertRefused(world, ['add-tasks', '--tasks-file', 'tasks.json'], message);
      }
      assert.deepEqual(await world.ok('get', 'tasks'), []);
    }));

  it('is refused with no agent CLI or an old git, and doctor says the same', () =>
    scenario({ config: null }, async (world) => {
      const tools = join(world.folder, 'tools');
      await mkdir(tools);
      for (const tool of ['git', 'bwrap']) await symlink(await which(tool), join(tools, tool));
      world.env.PATH = `${world.bin}:${tools}`;
      await assertRefused(world, ['run', 'x'], /No agent CLI is installed.*npm install -g/);

      const oldGit = `case "$*" in *version) echo git version 2.34.1;; *) exec '${tools}/git' "$@";; esac`;
      await writeFile(join(world.bin, 'git'), `#!/bin/sh\n${oldGit}\n`, { mode: 0o755 });
      await assertRefused(world, ['run', 'x'], /2\.34\.1 .*Install git 2\.38/);

      const { details } = await world.expect(1, 'doctor');
      const failed = details.checks.filter(({ ok }) => !ok).map(({ name }) => name);
      assert.deepEqual(failed, ['git', 'agents']);
    }));
});
