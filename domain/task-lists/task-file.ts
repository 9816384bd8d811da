import { validationError } from '../engine/errors.js';
import { taskIdFrom } from '../input/task-id.js';
import { assertWithinLimit, parseListedTask, parseTaskList } from '../input/task-list.js';
import type { TaskDraft } from '../tasks/draft.js';
import { taskIdFault } from '../tasks/id-rules.js';
import { quoted } from '../wording.js';
import { isMarkdownList } from './boxes.js';
import { checklistEntries } from './checklist.js';
import type { ListEntry } from './entry.js';
import { otherToolsEntries } from './other-tools.js';
import { isSpreadsheet, spreadsheetEntries } from './spreadsheet.js';

export interface TaskFile {
  drafts: TaskDraft[];
  /** By reason, the titles of what did not come in. */
  leftOut: Record<string, string[]>;
}

/** What a list is held against, so that adding it again brings only what is new. */
export interface BoardTask {
  id: string;
  description: string;
}

const KNOWN = 'on the board already';
/** Such as 7, T001 or US-002, which every list of that tool has. */
const MERE_NUMBER = /^[a-z]{0,2}-?[\d.]+[a-z]?$/i;

const titleOf = (description: string): string =>
  description.split('\n', 1).join().trim().toLowerCase().replace(/\s+/g, ' ');
const planOf = (description: string): string | undefined =>
  /^It is from the plan (.+?)\.( |$)/m.exec(description)?.[1];

const wordsOf = ({ title, details }: ListEntry): string =>
  [title.trimEnd(), details].filter(Boolean).join('\n').trim();
const descriptionOf = (entry: ListEntry): string =>
  [wordsOf(entry), entry.context].filter(Boolean).join('\n\n');

function idOf({ key, title }: ListEntry): string {
  if (!key || /^[\d.]+$/.test(key)) return taskIdFrom(title);
  return MERE_NUMBER.test(key) ? key.toLowerCase() : taskIdFault(key) ? taskIdFrom(key) : key;
}

/** The board's task for each entry that has one. A box that was moved, or given details, is the same task. */
function tasksOnBoard(entries: ListEntry[], board: BoardTask[]): Map<ListEntry, string> {
  const byTitle = new Map<string, BoardTask[]>();
  for (const task of board)
    byTitle.set(titleOf(task.description), [
      ...(byTitle.get(titleOf(task.description)) ?? []),
      task,
    ]);
  const free = new Set(board.map(({ id }) => id));
  const found = new Map<ListEntry, string>();
  const namesakes = (
    entry: ListEntry,
    fits: (description: string) => boolean,
  ): string | undefined =>
    byTitle
      .get(titleOf(entry.title))
      ?.find(({ id, description }) => free.has(id) && fits(description))?.id;
  const ways: ((entry: ListEntry) => string | undefined)[] = [
    (entry) => (entry.key && !MERE_NUMBER.test(entry.key) ? idOf(entry) : undefined),
    (entry) => namesakes(entry, (description) => description === descriptionOf(entry)),
    (entry) =>
      namesakes(entry, (description) => planOf(description) === planOf(entry.context ?? '')),
  ];
  for (const way of ways) {
    for (const entry of entries.filter((one) => !found.has(one))) {
      const id = way(entry);
      if (id && free.delete(id)) found.set(entry, id);
    }
  }
  return found;
}

function draftsOf(entries: ListEntry[], file: string, board: BoardTask[]): TaskFile {
  assertWithinLimit(entries.filter(({ leftOut }) => !leftOut).length, file);
  const known = tasksOnBoard(entries, board);
  const taken = new Set(board.map(({ id }) => id.toLowerCase()));
  const uses = new Map<string, number>();
  const ids = new Map(known);
  const named = new Map<string, ListEntry>();
  for (const entry of entries) {
    const first = idOf(entry);
    let id = known.get(entry) ?? first;
    while (!known.has(entry) && taken.has(id.toLowerCase())) {
      uses.set(first, (uses.get(first) ?? 1) + 1);
      id = `${first}-${uses.get(first)}`;
    }
    taken.add(id.toLowerCase());
    ids.set(entry, id);
    for (const name of [entry.key, id, first])
      if (name && !named.has(name.toLowerCase())) named.set(name.toLowerCase(), entry);
  }

  const needs = (entry: ListEntry): (ListEntry | string)[] => [
    ...(entry.follows ?? []),
    ...entry.dependsOn.map(
      (name) => named.get(name.toLowerCase()) ?? named.get(taskIdFrom(name)) ?? name,
    ),
  ];
  const reasons = new Map(
    entries.map((entry) => [entry, entry.leftOut ?? (known.has(entry) ? KNOWN : undefined)]),
  );
  const isPutOff = (need: ListEntry | string): boolean =>
    typeof need !== 'string' &&
    !known.has(need) &&
    /^(marked|waiting)/.test(reasons.get(need) ?? '');
  for (let held = entries; held.length;) {
    held = entries.filter((entry) => !reasons.get(entry) && needs(entry).some(isPutOff));
    for (const entry of held) reasons.set(entry, 'waiting for one that was left out');
  }

  const result: TaskFile = { drafts: [], leftOut: {} };
  for (const [entry, reason] of reasons) {
    if (reason) {
      (result.leftOut[reason] ??= []).push(entry.title);
      continue;
    }
    const depends = needs(entry).flatMap((need) =>
      typeof need === 'string' ? need : (!need.leftOut && ids.get(need)) || [],
    );
    const task = {
      id: ids.get(entry),
      desc: descriptionOf(entry),
      done: entry.done ?? wordsOf(entry),
      depends,
      ...entry.fields,
    };
    result.drafts.push(parseListedTask(task, `${file}: the task ${quoted(entry.title)}`));
  }
  return result;
}

/** Reads a list of any kind that Liza knows. Only its own JSON and YAML must be new as a whole. */
export function readTaskFile(saved: string, file: string, board: BoardTask[] = []): TaskFile {
  const text = saved.replace(/^\uFEFF/, '');
  const list = isSpreadsheet(file)
    ? spreadsheetEntries(text, file)
    : (otherToolsEntries(text, file) ??
      (isMarkdownList(text, file)
        ? { entries: checklistEntries(text, file), unread: [] }
        : undefined));
  if (!list) return { drafts: parseTaskList(text, file), leftOut: {} };

  const { drafts, leftOut } = draftsOf(list.entries, file, board);
  const isRepeat = list.entries.length > 0 && board.length > 0;
  if (!drafts.length && !isRepeat) {
    const why = Object.entries(leftOut).map(
      ([reason, { length }]) => ` Left out as ${reason}: ${length}.`,
    );
    throw validationError(
      `${file} has no open task.${why.join('') || ' Write each as "- [ ] What to do", outside any code block.'}`,
    );
  }
  if (list.unread.length)
    leftOut[`a ${isSpreadsheet(file) ? 'column' : 'tag'} that Liza does not read`] = list.unread;
  return { drafts, leftOut };
}
