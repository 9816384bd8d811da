import { posix } from 'node:path';
import { covers, scopePaths } from '../../domain/engine/project/scope.js';
import { fullText } from '../../adapters/store/texts.js';
import { isTestFile } from '../../adapters/toolchain/file-kinds.js';
import type { Gate } from './gate.js';

const LOCKFILE = /(^|\/)([^/]*[.-]lock(\.json|\.yaml|b)?|go\.sum)$/;

/** A file outside the task's scope needs a declared extension. */
export const scopeGate: Gate = {
  name: 'scope',
  runsPrograms: false,
  async judge(submission) {
    const { site, task, changes, switches } = submission;
    if (!task.scope || switches.scope === 'off') return { findings: [], outcome: 'exempt' };
    const files = await submission.files(submission.commit);
    const exists = (name: string): boolean => files.some((file) => covers(name, file));
    const scope = scopePaths(fullText(site.project, task.scope), exists);
    if (!scope)
      return { findings: [], outcome: 'unproven', note: 'The scope is not a list of paths.' };

    const isInScope = (path: string): boolean => scope.some((entry) => covers(entry, path));
    const folders = changes
      .filter(({ path }) => isInScope(path))
      .map(({ path }) => posix.dirname(path));
    // A planner's scope is that of the work which it plans, and its document lies elsewhere.
    const isPlanner = task.type !== 'coding' && task.pair.routes !== undefined;
    // Tests are asked of every task, and a lockfile follows the manifest beside it.
    const isImplied = (path: string): boolean =>
      isTestFile(path, site.settings.config) ||
      (isPlanner && /\.md$/i.test(path)) ||
      (LOCKFILE.test(path) && folders.includes(posix.dirname(path)));
    const findings = changes
      .filter(({ path }) => !isInScope(path) && !isImplied(path))
      .map(({ path }) => ({
        subject: path,
        detail: "It is outside the task's scope.",
        needs: 'extension' as const,
      }));
    return { findings };
  },
};
