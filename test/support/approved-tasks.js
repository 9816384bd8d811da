import { LedgerWriter } from '#dist/adapters/store/ledger-writer.js';
import { openProject } from '#dist/adapters/project/project.js';
import { findRepository } from '#dist/adapters/project/repository.js';
import { approval, newTask, through, toReview } from './tasks.js';

/**
 * Puts approved tasks on the board of a project that has never run, each with a real commit of
 * these files. It spares tests of the merge queue two agent runs a task.
 */
export async function seedApproved({ repo, lizaHome }, filesById) {
  const base = await repo.git('rev-parse', 'main');
  const tasks = [];
  for (const [id, files] of Object.entries(filesById)) {
    await repo.git('switch', '-q', '--detach', base);
    const commit = await repo.commit(files, `Do ${id}`);
    tasks.push(through(newTask(id), [...toReview(commit, base), approval(commit)]));
  }
  await repo.git('switch', '-q', 'main');

  const before = process.env.LIZA_HOME;
  process.env.LIZA_HOME = lizaHome;
  try {
    const ledger = new LedgerWriter(await openProject(await findRepository(repo.root)));
    await ledger.exclusively((open) => ledger.add(open, tasks));
  } finally {
    if (before === undefined) delete process.env.LIZA_HOME;
    else process.env.LIZA_HOME = before;
  }
}
