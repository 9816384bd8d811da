import { z } from 'zod';
import { validationError } from '../engine/errors.js';
import { SIZES } from '../scheduling/routing.js';
import { TASK_TYPES, type TaskDraft } from '../tasks/draft.js';
import { quoted, shown } from '../wording.js';
import { type Path, pathName, YamlDocument } from '../yaml/document.js';
import { isMapping } from '../yaml/values.js';
import {
  compact,
  exactText,
  list,
  name,
  oneOf,
  oneOrMore,
  refuse,
  section,
  text,
  unless,
  wholeNumber,
  yesOrNo,
} from './fields.js';
import { taskIdProblem } from './task-id.js';

const MAX_TASKS = 10_000;
// Unlike its texts, these are in each payload that carries the task.
const MAX_DEPENDENCIES = 2000;
const MAX_REFERENCE_LENGTH = 4096;
const PROSE_KEYS = ['desc', 'description', 'done', 'done_when', 'scope'];
const SYNONYMS = [
  ['desc', 'description'],
  ['done', 'done_when'],
  ['spec', 'spec_ref'],
  ['depends', 'depends_on'],
] as const;

function idProblem(id: string): string | undefined {
  const problem = taskIdProblem(id);
  return problem && `${quoted(id)} ${problem}`;
}

/** Exports from trackers and spreadsheets write an empty cell as "". */
const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> =>
  z.preprocess(
    (value) => (typeof value === 'string' && !value.trim() ? undefined : value),
    schema.optional(),
  );

const condition = unless(text, (done) =>
  /^(true|false)$/i.test(done)
    ? `is ${done}, but it is no status. Say what must hold for the task to be finished.`
    : undefined,
);

const dependencies = unless(
  oneOrMore(exactText).transform((entries) => {
    const ids = entries.flatMap((entry) => entry.split(',')).map((id) => id.trim());
    return [...new Set(ids.filter(Boolean))];
  }),
  (ids) =>
    ids.length > MAX_DEPENDENCIES
      ? `names ${ids.length} tasks, and the limit is ${MAX_DEPENDENCIES}. Leave out those that the others depend on, or gather some under a task between.`
      : ids.map(idProblem).find(Boolean),
);

const reference = unless(text, (ref) =>
  ref.length > MAX_REFERENCE_LENGTH
    ? `is over ${MAX_REFERENCE_LENGTH} characters. Give the path of the spec, not its text.`
    : undefined,
);

const Task = section({
  id: unless(text, idProblem),
  desc: optional(text),
  description: optional(text),
  done: optional(condition),
  done_when: optional(condition),
  spec: optional(reference),
  spec_ref: optional(reference),
  scope: optional(text),
  priority: optional(wholeNumber(0)),
  depends: optional(dependencies),
  depends_on: optional(dependencies),
  type: optional(oneOf(...TASK_TYPES)),
  role_pair: optional(name),
  size: optional(oneOf(...SIZES)),
  fixes_base: optional(yesOrNo),
}).transform((task, context): TaskDraft => {
  for (const [key, synonym] of SYNONYMS) {
    if (task[key] === undefined || task[synonym] === undefined) continue;
    return refuse(context, `means the same as ${key}. Keep one of them.`, [synonym]);
  }
  const missing = (key: string, fix: string): never => refuse(context, `is missing. ${fix}`, [key]);
  return compact({
    id: task.id,
    description: task.desc ?? task.description ?? missing('desc', 'Say what is to be done.'),
    doneWhen:
      task.done ??
      task.done_when ??
      missing('done', 'Say what must hold for the task to be finished.'),
    specRef: task.spec ?? task.spec_ref,
    scope: task.scope,
    priority: task.priority ?? 1,
    dependsOn: task.depends ?? task.depends_on ?? [],
    type: task.type ?? 'coding',
    rolePair: task.role_pair,
    size: task.size,
    fixesBase: task.fixes_base || undefined,
  });
});

export function assertWithinLimit(count: number, file: string): void {
  if (count <= MAX_TASKS) return;
  throw validationError(`${file} has ${count} tasks, and the limit is ${MAX_TASKS}. Split it.`);
}

/** A lower bound, since parsing a list far past the limit would take many seconds. */
function quickCount(text: string): number {
  try {
    const json: unknown = JSON.parse(text);
    return Array.isArray(json) ? json.length : 0;
  } catch {
    return text.match(/^-\s/gm)?.length ?? 0;
  }
}

/** A task that was made from an entry of another kind of list. `subject` names it in a refusal. */
export function parseListedTask(fields: object, subject: string): TaskDraft {
  const { data, error } = Task.safeParse(fields);
  if (data) return data;
  const { path = [], message } = error.issues[0] ?? {};
  throw validationError(`${subject}: its ${pathName(path)} ${message}`);
}

export function parseTaskList(text: string, file: string): TaskDraft[] {
  assertWithinLimit(quickCount(text), file);
  const document = new YamlDocument(text, file, 'validation');
  const entries = document.value;
  if (!Array.isArray(entries) || !entries.length) {
    throw document.fault(
      [],
      'the file is not a list of one or more tasks. ' +
        'Write it as [{"id": "…", "desc": "…", "done": "…"}].',
    );
  }
  assertWithinLimit(entries.length, file);

  function nameOf([index, ...keys]: Path): string {
    const entry = Array.isArray(entries) ? entries[Number(index)] : undefined;
    const id = isMapping(entry) && typeof entry.id === 'string' ? ` (${shown(entry.id)})` : '';
    return `task ${Number(index) + 1}${id}${keys.length ? `: ${pathName(keys)}` : ''}`;
  }

  const tasks = document.read(list(Task), nameOf);
  const prose = tasks.flatMap((_, index) => PROSE_KEYS.map((key) => [index, key]));
  assertUncut(document, prose, nameOf);
  return tasks;
}

/** YAML reads `desc: Fix #12 in the parser` as "Fix", and an agent would be paid to do that. */
function assertUncut(document: YamlDocument, paths: Path[], nameOf = pathName): void {
  for (const path of paths) {
    if (!/^[^\s#]/.test(document.commentAfter(path) ?? '')) continue;
    throw document.fault(
      path,
      `${nameOf(path)} is cut short by "#", which starts a comment. Put the text in quotes.`,
    );
  }
}

/** The file of `add-task --file`, under the names of the flags, which may complete it. */
export function parseTaskFields(text: string, file: string): Record<string, unknown> {
  const document = new YamlDocument(text, file, 'validation');
  if (!isMapping(document.value)) {
    throw document.fault([], 'the file is not one task. For a list, use liza add-tasks.');
  }
  assertUncut(
    document,
    PROSE_KEYS.map((key) => [key]),
  );
  const flagOf = (key: string): string => SYNONYMS.find(([, long]) => long === key)?.[0] ?? key;
  return Object.fromEntries(
    Object.entries(document.value).map(([key, value]) => [flagOf(key), value]),
  );
}

/** One task from the flags of `add-task`, which have the keys of a task list. */
export function parseTaskDraft(fields: Record<string, unknown>): TaskDraft {
  const given = Object.entries(compact(fields)).map(([key, value]): [string, unknown] => [
    key.replaceAll('-', '_'),
    typeof value === 'number' || typeof value === 'boolean' ? String(value) : value,
  ]);
  const result = Task.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const { path = [], message } = result.error.issues[0] ?? {};
  throw validationError(`--${String(path[0]).replaceAll('_', '-')} ${message}`);
}
