import { mkdir, open, rename, rm, rmdir, symlink, writeFile } from 'node:fs/promises';
import { readText } from '../../../adapters/system/files.js';
import { isInside } from '../../../adapters/system/places.js';
import { tryLock } from '../../../adapters/system/process-lock.js';
import { fileError, hasCode } from '../../../domain/engine/errors.js';
import { bytesAt, entryAt } from './disk.js';
import { lockFolder, manifestFile, manifestText, ofKind, type Trace } from './manifest.js';
import type { Setup } from './plan-setup.js';
import type { InstallStep } from './plan.js';

/** One name for each file, so that the next run finds a draft that a crash left. */
const draftOf = (path: string): string => `${path}.liza-draft`;

async function replace(path: string, content: Buffer | string, mode?: number): Promise<void> {
  const old = entryAt(path);
  // A new file would part it from its other hard links, or from its owner.
  if (old && (old.nlink > 1 || old.uid !== process.getuid?.())) return writeFile(path, content);
  const draft = await open(draftOf(path), 'wx', old?.mode ?? mode);
  try {
    if (old) await draft.chmod(old.mode);
    await draft.writeFile(content);
    if (old) await draft.datasync();
  } finally {
    await draft.close();
  }
  await rename(draftOf(path), path);
}

async function removeIfEmpty(folder: string): Promise<void> {
  try {
    await rmdir(folder);
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR')) throw error;
  }
}

export async function takeStep(step: InstallStep): Promise<void> {
  const { path } = step;
  switch (step.action) {
    case 'edit':
      if (bytesAt(path)?.toString() !== step.before) {
        throw fileError(`${path} changed just now. Run this command again.`);
      }
      return replace(path, step.content);
    case 'create':
    case 'update':
      return replace(path, step.content, step.mode);
    case 'link':
      return symlink(step.target, path);
    case 'move':
      return rename(path, step.to);
    case 'delete':
      return rm(path, { force: true });
    case 'discard':
      return rm(path, { recursive: true, force: true });
    case 'mkdir':
      return void (await mkdir(path, { recursive: true }));
    case 'rmdir':
      return removeIfEmpty(path);
  }
}

/**
 * The manifest is written ahead of the steps, with the old traces and the new. Cut off anywhere,
 * a set-up can so be finished or removed.
 */
export async function carryOut(setup: Setup, take = takeStep): Promise<void> {
  const { home, plan, manifest, choices, clearing } = setup;
  const file = manifestFile(home);
  const isOver = !choices && !plan.problems.size;
  const finalText = manifestText(home, choices ?? { activations: [] }, plan.traces);
  const isAsWanted = isOver ? !manifest.text && !plan.traces.length : manifest.text === finalText;
  if (isAsWanted && !plan.steps.length && !(manifest.text && entryAt(lockFolder(home)))) return;

  const release = await tryLock(lockFolder(home));
  if (!release) throw fileError('Another liza setup is running. Wait for it.');
  const writeAhead = (traces: Trace[]): Promise<void> =>
    replace(file, manifestText(home, choices ?? manifest, [...manifest.traces, ...traces]));
  try {
    if ((await readText(file)) !== manifest.text) {
      throw fileError('Another liza setup ran just now. Run this one again.');
    }
    for (const { path } of [{ path: file }, ...manifest.traces]) {
      if (entryAt(draftOf(path))) await rm(draftOf(path));
    }
    // Until the way is clear, the manifest must not claim paths that are still another's.
    await writeAhead([...plan.traces.slice(0, clearing.traces), ...ofKind(plan.traces, 'folder')]);
    for (const step of plan.steps.slice(0, clearing.steps)) await take(step);
    await writeAhead(plan.traces);
    for (const step of plan.steps.slice(clearing.steps)) await take(step);
    if (!isOver) await replace(file, finalText);
  } finally {
    await rm(lockFolder(home), { recursive: true, force: true });
  }
  if (!isOver) return;
  const made = ofKind(plan.traces, 'folder').map(({ path }) => path);
  made.sort((a, b) => b.length - a.length);
  for (const folder of made.filter((it) => !isInside(home, it))) await removeIfEmpty(folder);
  await rm(file);
  for (const folder of made) await removeIfEmpty(folder);
}
