import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Git } from '#dist/adapters/git/git.js';
import { ensureWorktree } from '#dist/adapters/worktrees/worktrees.js';
import { jobFiles } from '#dist/adapters/jobs/job.js';
import { chooseIsolation } from '#dist/adapters/sandbox/isolation.js';
import { runSandboxed } from '#dist/activities/jobs/run-sandboxed.js';
import { readText } from '#dist/adapters/system/files.js';
import { parseConfig } from '#dist/domain/input/config/config.js';
import { createRepository } from './repository.js';
import { enterThrowawayHome } from './throwaway-home.js';

// With none of Liza's code, so that a fault of Liza's cannot pass for the machine's.
const PLAIN = '--ro-bind / / --dev /dev --proc /proc --unshare-pid --unshare-net true'.split(' ');
const probe = spawnSync('bwrap', PLAIN, { encoding: 'utf8' });
const lack = probe.status === 0 ? undefined : (probe.error?.message ?? probe.stderr.trim());

/** Where bubblewrap itself cannot run, this says so in place of the tests. */
export function describeSandboxed(title, tests) {
  if (lack) console.warn(`NOT TESTED, since bubblewrap cannot run here (${lack}): ${title}`);
  else describe(title, tests);
}

export async function plant(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}

/** Call inside `describe`: a home and a repository with a task, in which `run` runs a sandboxed job. */
export function useSandbox() {
  const world = {};
  afterEach(async () => {
    await world.repo.remove();
    await world.home.remove();
  });
  beforeEach(async () => {
    const home = await enterThrowawayHome();
    const repo = await createRepository({ files: { 'a.txt': 'a\n' }, name: 'my "répo"' });
    const git = new Git(repo.root);
    const project = { root: repo.root, gitDir: join(repo.root, '.git'), home: home.path('liza/p') };
    project.store = join(project.gitDir, 'liza');
    const path = join(repo.root, '.worktrees/one');
    const tree = { path, branch: 'task/one', exclude: [], junkFolders: [] };
    await repo.write({ '.git/info/exclude': '/.worktrees/\n' });
    await ensureWorktree(git, { ...tree, commit: 'main' });
    let jobs = 0;

    async function run(script, { sandbox = {}, env, provider, signal, wrap = (it) => it } = {}) {
      const written = JSON.stringify({ sandbox: { mode: 'required', ...sandbox } });
      const config = parseConfig(written, 'config');
      const isolation = await chooseIsolation(config);
      const { program } = isolation;
      const job = (world.job = join(project.home, `job-${++jobs}`));
      const site = {
        project,
        git,
        settings: { config, isolation, baseBranch: 'main', setup: [], checks: [] },
        folder: job,
        signal: signal ?? new AbortController().signal,
      };
      const spec = { cwd: path, stopFile: `${job}.stop`, deadlineMs: 120_000, mergeOutput: true };
      const { ending, denials } = await runSandboxed(site, job, {
        spec: { ...spec, command: ['sh', '-c', script] },
        env: { HOME: home.root, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...env },
        sandboxRequest: { program: await wrap(program), checkout: path, provider },
      });
      const output = (await readText(jobFiles(job).stdout))?.trim();
      return { ending, output, denials: await denials() };
    }

    /** For a script of which every command must pass. */
    async function ok(script, options) {
      const { ending, output } = await run(`set -e\n${script}`, options);
      assert.deepEqual(ending, { type: 'exited', code: 0 }, output);
      return output;
    }
    const inTask = (...args) => repo.git('-C', path, ...args);
    Object.assign(world, { home, repo, git, project, tree, run, ok, inTask });
  });
  return world;
}
