import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { trustedTip } from '../../adapters/branches/integration.js';
import { cachesFolder, resetHome } from '../../adapters/project/checkout-home.js';
import { claimedIds, retireClaim } from '../../adapters/project/claims.js';
import { openRepoContext } from '../../adapters/project/repo-context.js';
import { storedSettings } from '../../adapters/records/settings.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { runsFolder, taskFolder } from '../../adapters/store/step-folder.js';
import {
  checkoutsFolder,
  taskFolders,
  workFolderOf,
  worktreeOf,
} from '../../adapters/store/work-folder.js';
import { listFolder } from '../../adapters/system/files.js';
import { entryAt, removePath } from '../../adapters/system/paths.js';
import { removeWorktree } from '../../adapters/worktrees/worktrees.js';
import { isFinished } from '../../domain/engine/task/task.js';
import { layersFolder } from '../checks/layers.js';

export interface Cleanup {
  removed: string[];
  saved: { path: string; ref: string }[];
  kept: { path: string; reason: string }[];
}

/** Removes what no unfinished task needs. Checkouts and stray logs go only if nothing is running. */
export async function cleanUp(ledger: Ledger, isQuiet: boolean): Promise<Cleanup> {
  const { project } = ledger;
  const cleanup: Cleanup = { removed: [], saved: [], kept: [] };
  if (!(await storedSettings(project))) return cleanup;
  const place = await openRepoContext(project);

  const claimed = claimedIds(project);
  for (const id of claimed) {
    const path = worktreeOf(project, id);
    const task = ledger.task(id);
    if (task && !isFinished(task)) {
      cleanup.kept.push({ path, reason: `Its task is unfinished. End it: liza cancel-task ${id}` });
      continue;
    }
    const { ref, keptWorktree } = await retireClaim(place, id, {
      ref: `refs/liza/saved/${id}/cleanup`,
      mergedInto: await trustedTip(place).catch(() => undefined),
    });
    if (ref) cleanup.saved.push({ path, ref });
    if (keptWorktree) cleanup.kept.push({ path, reason: keptWorktree });
    else cleanup.removed.push(path);
  }
  for (const folder of taskFolders(project)) {
    for (const name of await listFolder(folder)) {
      const path = join(folder, name);
      if (
        name === '.gitignore' ||
        claimed.includes(name) ||
        (await entryAt(path))?.isSymbolicLink()
      )
        continue;
      cleanup.kept.push({ path, reason: 'Liza did not make it.' });
    }
  }
  if (!isQuiet) return cleanup;

  for (const folder of new Set([checkoutsFolder(project), join(project.home, 'checkouts')])) {
    for (const name of await listFolder(folder)) {
      const path = join(folder, name);
      if (/^(check|review)-\d+$/.test(name)) {
        await removeWorktree(place.git, path);
        await resetHome(project, path);
        cleanup.removed.push(path);
      } else await rm(path, { recursive: true, force: true });
    }
  }
  const work = workFolderOf(project);
  const isEmpty =
    work &&
    !cleanup.kept.length &&
    (await listFolder(work)).every((name) => /^(\.gitignore|tasks|checkouts)$/.test(name));
  if (isEmpty) await removePath(work);
  for (const folder of [layersFolder(project), cachesFolder(project)]) await removePath(folder);
  const onBoard = new Set(
    [...ledger.allTasks(), ...ledger.orchestrations()].map((task) =>
      basename(taskFolder(project, task)),
    ),
  );
  for (const name of await listFolder(runsFolder(project))) {
    if (!onBoard.has(name)) await rm(join(runsFolder(project), name), { recursive: true });
  }
  return cleanup;
}
