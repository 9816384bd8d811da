import { signatureOf } from '../../domain/pipeline/patterns/gist.js';
import { messageOf } from '../../domain/engine/errors.js';
import { essenceOf, failureOf } from '../../domain/memory/failure.js';
import type { Lesson } from '../../domain/memory/lesson.js';
import { flattened, pathsIn } from '../../domain/memory/terms.js';
import { clipped } from '../../domain/prompt-text.js';
import { scopePaths } from '../../domain/engine/project/scope.js';
import type { HistoryEntry, Task } from '../../domain/engine/task/task.js';
import { headline } from '../../domain/engine/text.js';
import { noteEvent } from '../store/events.js';
import { sha256, shownText } from '../store/texts.js';
import { Git } from '../git/git.js';
import type { Project } from '../project/project.js';
import { isManifest } from '../toolchain/manifests.js';
import { addLessons } from './lessons.js';

const TEXT_BYTES = 280;
const MOST_FILES = 6;
const EVERY_TASKS_FILE = /(^|\/)(README|CHANGELOG|CHANGES|NEWS)[^/]*$/i;

/** Memory is a help. A fault in it is told in the board's log, and stops no task. */
export async function unlessFaulty<T>(project: Project, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    const detail = messageOf(error);
    const key = `memory_skipped@${sha256(detail).slice(0, 12)}`;
    await noteEvent(project, { key, action: 'memory_skipped', detail });
    return undefined;
  }
}

/** Those that the report names, else those that the task changed, else its scope. */
async function filesOf(project: Project, task: Task, report: string, commit?: string) {
  const { baseCommit, scope } = task;
  const changed =
    baseCommit && commit ? await new Git(project.root).changedFiles(baseCommit, commit) : [];
  const named = pathsIn(report);
  const isNamed = (path: string): boolean => named.some((name) => `/${path}`.endsWith(`/${name}`));
  const isTelling = (path: string): boolean => !isManifest(path) && !EVERY_TASKS_FILE.test(path);
  const files = changed.length
    ? [...changed.filter(isNamed), ...changed.filter(isTelling)].filter(
        (path) => !/[*?{]/.test(path),
      )
    : (scopePaths(shownText(project, scope ?? '')) ?? []);
  return [...new Set(files)]
    .filter((path) => /^[^,]{1,200}$/.test(path) && /[^*./]/.test(path) && flattened(path) === path)
    .slice(0, MOST_FILES);
}

async function learn(project: Project, task: Task, entries: HistoryEntry[]): Promise<void> {
  const lessons: Lesson[] = [];
  for (const entry of entries) {
    const learned = failureOf(task, entry);
    const report = shownText(project, learned ? (entry.reason ?? '') : '');
    const text = clipped(essenceOf(entry, report), TEXT_BYTES);
    if (!learned || !text || !signatureOf(report, task.id)) continue;
    const files = await filesOf(project, task, report, entry.commit);
    lessons.push({ text, files, learned, task: task.id, about: headline(task.description) });
  }
  if (lessons.length) await addLessons(project, lessons);
}

/** `entries` are what is new in the task's history. Their texts were redacted when stored. */
export const learnFromFailures = (
  project: Project,
  task: Task,
  entries: HistoryEntry[],
): Promise<void> => unlessFaulty(project, learn(project, task, entries));

/** Every change of the list takes in what the sprint analyzer has recorded. */
export async function learnFromAnalyzer(project: Project): Promise<void> {
  await unlessFaulty(project, addLessons(project, []));
}
