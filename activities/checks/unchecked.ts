import type { RepoContext } from '../../adapters/project/repo-context.js';
import type { Settings } from '../../adapters/records/settings.js';
import { isInside } from '../../adapters/toolchain/committed-tree.js';
import { isCode, isSource } from '../../adapters/toolchain/file-kinds.js';
import type { Assignment } from '../../domain/engine/task/task.js';
import { listSome } from '../../domain/engine/text.js';
import type { Check, Config } from '../../domain/settings.js';
import { isConfigured, isTouched } from './selection.js';

function covers(check: Check, path: string, config: Config): boolean {
  if (check.advisory) return false;
  if (isConfigured(check, config)) return isTouched(check.paths, [path]);
  // It runs for every change, but nothing says that it tests the programs of another package.
  return isInside(path, check.cwd ?? '') || !isSource(path);
}

/** The code among a task's `changed` files that no check covers. A plan's data files are no code. */
export const uncheckedCode = (
  { checks, config }: Settings,
  { type }: Pick<Assignment, 'type'>,
  changed: string[],
): string[] =>
  changed
    .filter(type === 'coding' ? isCode : isSource)
    .filter((path) => !checks.some((check) => covers(check, path, config)));

/** The same for a task's landing, where `place` has the checks of the merged tree. */
export const uncheckedIn = async (
  { git, settings }: RepoContext,
  task: Pick<Assignment, 'type'>,
  { onto, commit }: { onto: string; commit: string },
): Promise<string[]> => uncheckedCode(settings, task, await git.changedFiles(onto, commit));

/** Why these files wait for a person. Undefined if there are none, or the config lets them by. */
export function reasonToWait({ config }: Settings, unchecked: string[]): string | undefined {
  if (!unchecked.length || config.checks?.length === 0) return undefined;
  return (
    `No check covers ${listSome(unchecked)}. For later tasks, add one to checks in ` +
    '.liza/config.yaml, or set checks: [] there to merge on review alone.'
  );
}
