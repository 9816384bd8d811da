import { createHash } from 'node:crypto';
import { join, relative } from 'node:path';
import { listSome } from '../../../domain/engine/text.js';
import { bytesAt, linkAt, withTilde } from './disk.js';
import { ofKind } from './manifest.js';
import type { InstallPlan } from './plan.js';

// Files and links that are wholly Liza's, until the person changes one.

export interface OwnFile {
  content: Buffer;
  mode?: number;
}

const hashOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

const writtenTo = (plan: InstallPlan, path: string): string[] =>
  ofKind(plan.earlier, 'file').flatMap((one) => (one.path === path ? one.hash : []));

/** Whether `path` holds anything other than what Liza wrote there. */
export function isEdited(plan: InstallPlan, path: string): boolean {
  const bytes = bytesAt(path);
  return plan.holds(path) && !(bytes && writtenTo(plan, path).includes(hashOf(bytes)));
}

/** False if the person's version is there, and stays. */
function install(plan: InstallPlan, path: string, { content, mode }: OwnFile): boolean {
  const isThere = plan.holds(path);
  const isCurrent = isThere && bytesAt(path)?.equals(content);
  const known = ofKind(plan.earlier, 'file').filter((one) => one.path === path);
  if (!isCurrent && isEdited(plan, path)) {
    plan.traces.push(...known);
    return false;
  }
  plan.attempt(path, known, () => {
    if (!isCurrent) plan.add({ action: isThere ? 'update' : 'create', path, content, mode });
    plan.traces.push({ kind: 'file', path, hash: hashOf(content) });
  });
  return true;
}

/** Installs `wanted` in `home`, and deletes what Liza put there earlier and no longer wants. */
export function planFiles(plan: InstallPlan, home: string, wanted: Map<string, OwnFile>): void {
  const handled = new Set(wanted.keys());
  for (const [path, file] of wanted) {
    if (install(plan, path, file) || writtenTo(plan, path).includes(hashOf(file.content))) continue;
    const newer = join(home, 'new', relative(home, path));
    handled.add(newer);
    install(plan, newer, file);
    plan.notes.add(`Kept your ${withTilde(path)}. Liza's new version is ${withTilde(newer)}.`);
  }
  for (const trace of ofKind(plan.earlier, 'file')) {
    const { path } = trace;
    if (handled.has(path) || !plan.holds(path)) continue;
    if (isEdited(plan, path)) plan.notes.add(`Kept ${withTilde(path)}, because you edited it.`);
    else plan.attempt(path, [trace], () => plan.add({ action: 'delete', path }));
  }
}

/** `wanted` gives each link's target by its path. */
export function planLinks(plan: InstallPlan, wanted: Map<string, string>): void {
  const made = ofKind(plan.earlier, 'link').filter(
    ({ path, target }) => plan.holds(path) && linkAt(path) === target,
  );
  for (const trace of made) {
    const { path, target } = trace;
    if (wanted.get(path) === target) plan.traces.push(trace);
    else plan.attempt(path, [trace], () => plan.add({ action: 'delete', path }));
  }
  const taken: string[] = [];
  for (const [path, target] of wanted) {
    if (plan.holds(path)) {
      if (linkAt(path) !== target) taken.push(withTilde(path));
      continue;
    }
    plan.attempt(join(path, '..'), [], () => {
      plan.add({ action: 'link', path, target });
      plan.traces.push({ kind: 'link', path, target });
    });
  }
  if (taken.length) plan.notes.add(`Kept your own skills in place of Liza's: ${listSome(taken)}.`);
}

/** Removes the folders that set-up made, once nothing is in them. */
export function planFolders(plan: InstallPlan, home: string): void {
  const deepestFirst = ofKind(plan.earlier, 'folder').sort((a, b) => b.path.length - a.path.length);
  for (const trace of deepestFirst.filter(({ path }) => plan.holds(path))) {
    const { path } = trace;
    // The manifest's own folder goes last, with the manifest.
    if (path === home || linkAt(path) || !plan.isEmpty(path)) plan.traces.push(trace);
    else plan.attempt(path, [trace], () => plan.add({ action: 'rmdir', path }));
  }
}
