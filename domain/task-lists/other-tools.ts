import { z } from 'zod';
import { validationError } from '../engine/errors.js';
import { decodeJson } from '../json.js';
import { pathName } from '../yaml/document.js';
import { bulleted, type ListEntry, priorityOf, reasonOfState } from './entry.js';

// The JSON that Task Master, Ralph and beads keep their tasks in.

const words = z.union([z.string(), z.number()]).transform(String);
const maybe = words.nullish().transform((text) => text?.trim() || undefined);
const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const common = { id: words, title: z.string(), description: maybe, priority: maybe };

const Subtask = z.object({ ...common, status: maybe, details: maybe });
const MasterTasks = z.object({
  tasks: z.array(
    Subtask.extend({ testStrategy: maybe, dependencies: listOf(words), subtasks: listOf(Subtask) }),
  ),
});
const Stories = z.object({
  userStories: z.array(
    z.object({
      ...common,
      acceptanceCriteria: listOf(words),
      passes: z.boolean().nullish(),
      notes: maybe,
    }),
  ),
});
const Bead = z.object({
  ...common,
  status: maybe,
  issue_type: maybe,
  design: maybe,
  notes: maybe,
  acceptance_criteria: maybe,
  dependencies: listOf(z.object({ depends_on_id: z.string(), type: maybe })),
});

const detailsOf = (...parts: (string | undefined)[]): string =>
  parts.flatMap((part) => (part ? `\n${part}` : [])).join('\n');

function read<T>(schema: z.ZodType<T>, value: unknown, place: string): T {
  const { data, error } = schema.safeParse(value);
  if (data) return data;
  const { path = [], message = '' } = error?.issues[0] ?? {};
  throw validationError(`${place}: ${pathName(path)} cannot be read (${message}). Mend it.`);
}

function taskMasterEntries({ tasks }: z.output<typeof MasterTasks>): ListEntry[] {
  const keys = new Set(tasks.map(({ id }) => id));
  return tasks.map((task) => {
    const steps = task.subtasks
      .filter(({ status }) => !reasonOfState(status))
      .map(({ title, description, details }) =>
        [title, description, details].filter(Boolean).join(': '),
      );
    return {
      key: task.id,
      title: task.title,
      details: detailsOf(task.description, task.details, bulleted(steps)),
      done: task.testStrategy ?? task.description,
      // A task may name one step of another, as 3.2.
      dependsOn: task.dependencies
        .map((id) => (keys.has(id) ? id : id.replace(/\.\d+$/, '')))
        .filter((id) => id !== task.id),
      leftOut: reasonOfState(task.status),
      fields: { priority: priorityOf(task.priority) },
    };
  });
}

/** Ralph does one story at a time, so each may build on all before it. */
function ralphEntries({ userStories }: z.output<typeof Stories>): ListEntry[] {
  let last: ListEntry[] = [];
  return userStories
    .toSorted((a, b) => Number(a.priority) - Number(b.priority) || 0)
    .map(({ id, title, description, notes, acceptanceCriteria, passes }) => {
      const entry = {
        key: id,
        title,
        details: detailsOf(description, notes),
        done: bulleted(acceptanceCriteria),
        dependsOn: [],
        follows: last,
        leftOut: passes ? 'done' : undefined,
      };
      if (!passes) last = [entry];
      return entry;
    });
}

function beadEntries(beads: z.output<typeof Bead>[]): ListEntry[] {
  const byId = new Map(beads.map((bead) => [bead.id, bead]));
  const linked = ({ dependencies }: z.output<typeof Bead>, wanted: string): string[] =>
    dependencies
      .filter(({ type = 'blocks' }) => type === wanted)
      .map((link) => link.depends_on_id)
      .filter((id) => byId.has(id));
  const parts = new Map<string, string[]>();
  for (const bead of beads)
    for (const parent of linked(bead, 'parent-child'))
      parts.set(parent, [...(parts.get(parent) ?? []), bead.id]);

  return beads.map((bead) => {
    const parents = linked(bead, 'parent-child').flatMap((id) => byId.get(id) ?? []);
    const blockers = [bead, ...parents].flatMap((one) => linked(one, 'blocks'));
    const isGroup = parts.has(bead.id) || bead.issue_type === 'epic';
    return {
      key: bead.id,
      title: bead.title,
      details: detailsOf(bead.description, bead.design, bead.notes),
      context: parents[0] && `It is listed under: ${parents[0].title}`,
      done: bead.acceptance_criteria,
      dependsOn: blockers.flatMap((id) => parts.get(id) ?? id).filter((id) => id !== bead.id),
      leftOut:
        reasonOfState(bead.status) ?? (isGroup ? 'an epic, whose parts are the work' : undefined),
      fields: { priority: priorityOf(bead.priority) },
    };
  });
}

function beadsIn(text: string, file: string): ListEntry[] {
  const beads = text.split(/\r\n?|\n/).flatMap((line, at) => {
    const place = `${file}:${at + 1}`;
    const value = decodeJson<unknown>(line);
    if (line.trim() && !value)
      throw validationError(`${place}: this line is not JSON. Export the file again.`);
    return value ? read(Bead, value, place) : [];
  });
  return beadEntries(beads);
}

const hasKey = (value: unknown, key: string): boolean =>
  typeof value === 'object' && value !== null && key in value;

/** Undefined for a file of none of these tools. `unread` are Task Master's other tags. */
export function otherToolsEntries(
  text: string,
  file: string,
): { entries: ListEntry[]; unread: string[] } | undefined {
  if (/\.jsonl$/i.test(file)) return { entries: beadsIn(text, file), unread: [] };
  const value = /^\s*\{/.test(text) ? decodeJson<object>(text) : undefined;
  if (!value && /\.json$/i.test(file) && /^\s*\{/.test(text))
    throw validationError(
      `${file} is not valid JSON. Look for a comment, a trailing comma or a value with no quotes.`,
    );
  if (hasKey(value, 'userStories'))
    return { entries: ralphEntries(read(Stories, value, file)), unread: [] };
  const tags = Object.entries(hasKey(value, 'tasks') ? { master: value } : (value ?? {})).filter(
    ([, tag]) => hasKey(tag, 'tasks'),
  );
  const tag = tags.find(([name]) => name === 'master') ?? tags[0];
  const unread = tags.filter((other) => other !== tag).map(([name]) => name);
  return tag && { entries: taskMasterEntries(read(MasterTasks, tag[1], file)), unread };
}
