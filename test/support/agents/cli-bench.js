import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { summarizeRun } from '#dist/adapters/runs/transcript.js';
import { closingRequest, readJournal } from '#dist/adapters/mailbox/journal.js';
import { endJob, jobFiles, runJob } from '#dist/adapters/jobs/job.js';
import { shellWord } from '#dist/domain/engine/text.js';
import { AGENT_CLI, DOER, mailboxOf } from '../jobs.js';
import { allEvents } from './provider-harness.js';
import { fencedIn, realCliEnvironment } from '../real-clis.js';
import { createRepository } from '../repository.js';
import { startScriptedModel } from './scripted-model.js';

/**
 * A real CLI under the real runner and mailbox, with no Temporal. Its runs share one home and one
 * worktree, because a first start in a home costs some of the CLIs many seconds.
 */
export async function openBench(provider) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'liza-bench-')));
  const [home, cwd, bin] = ['home', 'my wörk', 'bin'].map((name) => join(root, name));
  let script;
  const model = await startScriptedModel((turn) => script(turn));
  const { env, binDir } = await realCliEnvironment({ home, model, clis: [provider.name] });
  const repository = await createRepository({ parent: root });
  await repository.git('worktree', 'add', '-b', 'work', cwd);
  await mkdir(bin);
  const liza = `#!/bin/sh\nexec node ${shellWord(AGENT_CLI)} "$@"\n`;
  await writeFile(join(bin, 'liza'), liza, { mode: 0o755 });
  const path = [bin, binDir, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
  const folders = [];
  const closing = new AbortController();

  /** `respond` is the model's script, and is also given `stop`, which cancels the run. */
  async function run(respond, { caller = DOER, earlier, inherited, allowance, ...changes } = {}) {
    const folder = await mkdtemp(join(root, 'run-'));
    folders.push(folder);
    const [files, stopFile] = [jobFiles(folder), `${folder}.stop`];
    script = (turn) => respond({ ...turn, stop: () => writeFile(stopFile, '') });
    const request = {
      ...{ roleType: caller.roleType, prompt: 'Do the task.', cwd, path, mailbox: files.mailbox },
      writablePaths: [],
      guards: { mustClose: false },
      variables: { LIZA_TASK: caller.task },
      ...changes,
    };
    const launch = provider.launch(request);
    const spec = {
      ...{ command: launch.command, stdin: launch.stdin, cwd, stopFile, deadlineMs: 200_000 },
      retryNotice: provider.silentRetry?.notice,
      budget: allowance && { meter: { provider: provider.name, allowance, earlier } },
      ...mailboxOf(caller),
    };
    const before = model.requests.length;
    const variables = {
      ...launch.defaults,
      ...env,
      ...fencedIn(model),
      ...inherited,
      ...launch.env,
      BENCH: root,
    };
    spec.sessionLogs = provider.sessionLog?.folder(variables, cwd);
    Object.assign(variables, await launch.prepare?.(variables));
    const { ending } = await runJob(folder, spec, variables, closing.signal);
    return {
      ...(await summarizeRun(files, provider, earlier, ending)),
      ...{ ending, files, requests: model.requests.slice(before) },
      events: await allEvents(files.stdout, provider),
      closing: closingRequest(await readJournal(folder)),
    };
  }

  async function close() {
    closing.abort();
    await Promise.all(folders.map(endJob));
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
    await model.close();
  }
  return { provider, root, home, cwd, repository, env, model, run, close };
}
