import { shownText } from '../../../adapters/store/texts.js';
import type { Project } from '../../../adapters/project/project.js';
import type { Redactor } from '../../../adapters/secrets/redactor.js';
import { taskDiff } from '../../../adapters/project/task-diff.js';
import { messageOf } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { threadOf } from '../../../domain/tasks/thread.js';
import type { Text } from '../../../domain/engine/text.js';
import { LIMITS, type ReportChange, type Details } from './report.js';
import { beginningOf } from './screening.js';

/** A later round replaces the receipts, so a failure shows only here. */
const SETBACKS = /^(\w+_failed|submission_refused|merge_conflict|merged|abandoned|superseded)$/;
const OUTPUT_LINES = 15;

function timesIn(text: string, part: string): number {
  let times = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) times++;
  return times;
}

function nameIn(head: string): string {
  const renamed = /\nrename from (.*)\nrename to (.*)/.exec(head);
  if (renamed) return `${renamed[1]} → ${renamed[2]}`;
  // The same name twice, with or without a prefix. Only its length tells where it ends.
  const both = head.split('\n', 1)[0] ?? '';
  const second = both.slice(Math.ceil(both.length / 2));
  return both.startsWith(second) ? second : second.replace(/^("?)\w\//, '$1');
}

/** Each file has a limit of its own, so that a lockfile cannot crowd out the code. */
function changeOf(diff: string, redactor: Redactor): ReportChange {
  const parts = `\n${diff}`.split('\ndiff --git ').slice(1);
  let room = LIMITS.taskDiff;
  const files = parts.slice(0, LIMITS.files).map((part) => {
    const firstHunk = part.indexOf('\n@@ ');
    const head = firstHunk < 0 ? part : part.slice(0, firstHunk);
    const body = firstHunk < 0 ? head.replace(/^.*|\nindex .*/g, '') : part.slice(firstHunk);
    const most = Math.min(room, LIMITS.fileDiff);
    const patch = most > 0 ? beginningOf(body.slice(1), most, redactor) : '';
    room -= patch.length;
    return {
      name: beginningOf(nameIn(head), 500, redactor),
      added: timesIn(body, '\n+'),
      removed: timesIn(body, '\n-'),
      patch,
      isCut: body.length - 1 > most,
    };
  });
  return { files, unlisted: parts.length - files.length };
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
