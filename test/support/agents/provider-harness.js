import { appendFile, mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { readEvents } from '#dist/adapters/providers/event-file.js';
import { summarizeRun } from '#dist/adapters/runs/transcript.js';
import { realCliEnvironment } from '../real-clis.js';
import { createRepository } from '../repository.js';
import { startScriptedModel } from './scripted-model.js';

const LIZA = '#!/bin/sh\necho "$LIZA_TASK $*" > "$LIZA_MAILBOX/request" && echo accepted\n';

export async function allEvents(file, provider) {
  const all = [];
  for (let from = 0; ;) {
    const { events, next } = await readEvents(file, provider, from, { final: true });
    if (next === from) return all;
    all.push(...events);
    from = next;
  }
}

/** A worktree, a fresh home and a scripted model, in which `use` launches a real CLI. */
export async function withHarness(provider, { respond, retries, folder = 'wörk "tree"' }, use) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'liza-')));
  const [home, cwd, bin] = ['home', folder, 'bin'].map((name) => join(root, name));
  const model = await startScriptedModel(respond);
  const running = new Set();
  // The whole group, because the `codex` on PATH is a wrapper around the real program.
  const kill = () => running.forEach(({ pid }) => process.kill(-pid, 'SIGKILL'));
  try {
    const { env, binDir } = await realCliEnvironment({
      home,
      model,
      retries,
      clis: [provider.name],
    });
    const write = async (path, text) => {
      await mkdir(dirname(join(home, path)), { recursive: true });
      await appendFile(join(home, path), text);
    };
    // codex lets commands write all of /tmp, which would hide a missing grant.
    await write('.codex/config.toml', '[sandbox_workspace_write]\nexclude_slash_tmp = true\n');

    const repository = await createRepository({ parent: root });
    await repository.git('worktree', 'add', '-b', 'work', cwd);
    const gitDir = await repository.git('-C', cwd, 'rev-parse', '--absolute-git-dir');
    await mkdir(bin);
    await writeFile(join(bin, 'liza'), LIZA, { mode: 0o755 });
    const path = [bin, binDir, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);

    async function run({ earlier, inherited, ...changes } = {}) {
      const own = await mkdtemp(join(root, 'run-'));
      const files = { stdout: join(own, 'stdout'), stderr: join(own, 'stderr') };
      const request = {
        roleType: 'doer',
        prompt: 'Do the task.',
        cwd,
        mailbox: await mkdtemp(join(root, 'mail "box" ')),
        writablePaths: [join(repository.root, '.git'), gitDir],
        path,
        variables: { LIZA_TASK: 'sum' },
        ...changes,
        inherited: { ...env, ...inherited },
      };
      const launch = provider.launch(request);
      const child = execa(launch.command[0], launch.command.slice(1), {
        cwd,
        env: { ...launch.defaults, ...request.inherited, ...launch.env },
        extendEnv: false,
        input: launch.stdin,
        stdout: { file: files.stdout },
        stderr: { file: files.stderr },
        detached: true,
        reject: false,
        timeout: 120_000,
      });
      running.add(child);
      await child;
      running.delete(child);
      return {
        ...(await summarizeRun(files, provider, earlier)),
        events: await allEvents(files.stdout, provider),
        request,
        files,
        mail: () => readFile(join(request.mailbox, 'request'), 'utf8'),
      };
    }
    return await use({ root, home, cwd, model, repository, write, run, kill });
  } finally {
    kill();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
    await model.close();
  }
}

/** A script that runs these commands in turn, and then says "Done." */
export const runs =
  (...commands) =>
  ({ step }) =>
    step < commands.length ? { shell: commands[step] } : { text: 'Done.' };
