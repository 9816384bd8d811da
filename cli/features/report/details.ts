import type { Project } from '../../../adapters/project/project.js';
import { taskDiff } from '../../../adapters/project/task-diff.js';
import type { Redactor } from '../../../adapters/secrets/redactor.js';
import { shownText } from '../../../adapters/store/texts.js';
import { messageOf } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import type { Text } from '../../../domain/engine/text.js';
import { threadOf } from '../../../domain/tasks/thread.js';
import { filesInDiff } from '../../output/diff.js';
import { type Details, LIMITS, type ReportChange } from './report.js';
import { beginningOf } from './screening.js';

/** A later round replaces the receipts, so a failure shows only here. */
const SETBACKS = /^(\w+_failed|submission_refused|merge_conflict|merged|abandoned|superseded)$/;
const OUTPUT_LINES = 15;

/** Each file has a limit of its own, so that a lockfile cannot crowd out the code. */
function changeOf(diff: string, redactor: Redactor): ReportChange {
  const all = filesInDiff(diff);
  let room = LIMITS.taskDiff;
  const files = all.slice(0, LIMITS.files).map(({ name, added, removed, lines }) => {
    const [whole, most] = [lines.join('\n'), Math.min(room, LIMITS.fileDiff)];
    const patch = most > 0 ? beginningOf(whole, most, redactor) : '';
    room -= patch.length;
    return {
      name: beginningOf(name, 500, redactor),
      added,
      removed,
      patch,
      isCut: whole.length > most,
    };
  });
  return { files, unlisted: all.length - files.length };
}

export async function detailsOf(
  project: Project,
  task: Task,
  redactor: Redactor,
): Promise<Details> {
  const read = (text: Text): string => shownText(project, text);
  const some = (text: Text): string => beginningOf(read(text).trim(), LIMITS.text, redactor);
  const endOf = (text: Text): string =>
    redactor.redact(read(text)).trimEnd().split('\n').slice(-OUTPUT_LINES).join('\n');
  const thread = threadOf(task, read, SETBACKS);
  return {
    description: some(task.description),
    doneWhen: some(task.doneWhen),
    thread: thread.slice(-LIMITS.entries).map(({ entry, words }) => {
      const { time, event, agent, commit } = entry;
      return { time: Date.parse(time), event, agent, commit, words: some(words) };
    }),
    earlierRemarks: Math.max(0, thread.length - LIMITS.entries),
    receipts: task.receipts.map(({ name, outcome, commit, note, run, output = '' }) => ({
      ...{ name, outcome, commit, note: note && some(note), run: run && some(run) },
      output: endOf(output).slice(-LIMITS.text),
    })),
    change: await taskDiff(project, task, '--patch').then(
      (diff) => changeOf(diff, redactor),
      // One lost commit must not cost the whole report.
      (error: unknown) => {
        const fault = some(messageOf(error).replaceAll(project.root, '.'));
        return { files: [], unlisted: 0, fault };
      },
    ),
  };
}
