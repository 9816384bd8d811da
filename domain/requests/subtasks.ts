import {
  type Fields,
  invalid,
  isFields,
  objects,
  oneOf,
  optionalText,
  optionalTexts,
  quoted,
  requiredText,
  spelled,
} from '../engine/task/request-fields.js';
import { findCycle } from '../scheduling/dependencies.js';
import { type Size, SIZES } from '../scheduling/routing.js';
import type { Caller } from './agent-request.js';
import { assertDocument, assertMayWait, type Lookups } from './board-digest.js';
import { DOCUMENT_REFS, type Subtask } from './subtask.js';

export const MAX_SUBTASKS = 200;

const REFS = ['spec_ref', ...DOCUMENT_REFS] as const;
const MISTAKEN = {
  description: 'desc',

  spec: 'spec_ref',
  depends: 'depends_on',
};

export const sizeOf = (value: unknown, name: string): Size | undefined =>
  value === undefined ? undefined : oneOf<Size>(value, name, [...SIZES]);

function inheritance(value: unknown, name: string): Subtask['inherit_inputs'] {
  if (value === undefined) return undefined;
  if (!isFields(value)) throw invalid(`${name} is not an object. Write it like {"mode":"none"}.`);
  const mode = oneOf(value.mode, `${name}.mode`, ['all', 'selected', 'none']);
  const tasks = optionalTexts(value.tasks, `${name}.tasks`);
  if (mode !== 'selected' || tasks?.length) return { mode, tasks };
  throw invalid(`${name} selects nothing. List ids of your task's dependencies under "tasks".`);
}

/** Each item of a list is a criterion of its own. */
const asList = (value: unknown): unknown =>
  Array.isArray(value) && value.every((item) => typeof item === 'string')
    ? value.map((item) => `- ${item}`).join('\n')
    : value;

function readSubtask(written: Fields, index: number, length: number): Subtask {
  const fields = Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null));
  const name = (key: string): string => `"${key}" of entry ${index}`;
  for (const [wrong, right] of Object.entries(MISTAKEN)) {
    if (wrong in fields && !(right in fields))
      throw invalid(`${name(wrong)} is not read. Call it "${right}".`);
  }
  const { depends_on: given } = fields;
  const siblings = optionalTexts(
    Array.isArray(given) ? given.map(spelled) : given,
    name('depends_on'),
  );
  const stray = siblings?.find((place) => !/^(0|[1-9]\d*)$/.test(place) || Number(place) >= length);
  if (stray !== undefined) {
    throw invalid(
      `${name('depends_on')} holds ${quoted(stray)}. Give places in this list, from "0" to ` +
        `"${length - 1}"; ids of existing tasks go under "task_depends_on".`,
    );
  }
  return {
    ...fields,
    desc: requiredText(fields.desc, name('desc'), 'what is to be done'),
    done_when: requiredText(
      asList(fields.done_when ?? fields.done),
      name('done_when'),
      'what must hold at the end',
    ),
    scope: requiredText(fields.scope, name('scope'), 'the files or the area that it may change'),
    ...Object.fromEntries(REFS.map((key) => [key, optionalText(fields[key], name(key))])),
    depends_on: siblings,
    task_depends_on: optionalTexts(fields.task_depends_on, name('task_depends_on')),
    validation: optionalTexts(fields.validation, name('validation')),
    size: sizeOf(fields.size, name('size')),
    coding_allocation:
      fields.coding_allocation && fields.coding_allocation !== 'false' ? true : undefined,
    inherit_inputs: inheritance(fields.inherit_inputs, name('inherit_inputs')),
  };
}

/** Checks all that needs neither the board nor the repository. */
export function soundSubtasks(value: unknown, name: string): Subtask[] {
  const entries = objects(value, name, '[{"desc":"…","done_when":"…","scope":"…"}]');
  const subtasks = entries.map((entry, index) => readSubtask(entry, index, entries.length));
  const cycle = findCycle(
    Object.keys(subtasks),
    (place) => subtasks[Number(place)]?.depends_on ?? [],
  );
  if (cycle)
    throw invalid(
      `"depends_on" forms a cycle among the entries: ${cycle.join(' → ')}. Remove one link.`,
    );
  return subtasks;
}

export function assertDocuments(subtasks: Subtask[], { output }: Caller, lookups: Lookups): void {
  for (const [index, subtask] of subtasks.entries()) {
    for (const key of REFS) {
      const ref = subtask[key];
      if (ref) assertDocument(ref, `"${key}" of entry ${index}`, lookups, output?.givenSpec);
    }
  }
}

/** The entries of an `output[]` that tasks will be made from. */
export function readSubtasks(value: unknown, caller: Caller, lookups: Lookups): Subtask[] {
  if (Array.isArray(value) && value.length > MAX_SUBTASKS) {
    throw invalid(
      `--output has ${value.length} entries, and the limit is ${MAX_SUBTASKS}. ` +
        'Join related ones, or use mark-blocked to have the task split.',
    );
  }
  const subtasks = soundSubtasks(value, '--output');
  const allocated = subtasks.filter((subtask) => subtask.coding_allocation).length;
  if (caller.output?.allocatesTo && allocated && allocated < subtasks.length) {
    throw invalid('"coding_allocation" is set on some entries only. Set it on all, or on none.');
  }

  const pair = (allocated && caller.output?.allocatesTo) || caller.output?.to;
  for (const [index, { task_depends_on: ids = [] }] of subtasks.entries()) {
    const name = `"task_depends_on" of entry ${index}`;
    for (const id of ids) {
      const task = lookups.board().tasks.find((one) => one.id === id);
      if (!task)
        throw invalid(`${name} names ${quoted(id)}, which is no task. $LIZA_BOARD lists them.`);
      assertMayWait(pair, task, name, lookups.board());
    }
  }
  assertDocuments(subtasks, caller, lookups);
  return subtasks;
}
