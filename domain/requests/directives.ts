import {
  type Fields,
  invalid,
  objects,
  oneOf,
  optionalText,
  optionalTexts,
  quoted,
  requiredText,
  spelled,
} from '../engine/task/request-fields.js';
import { listSome } from '../engine/text.js';
import { findCycle, refuseBatch } from '../scheduling/dependencies.js';
import { TASK_TYPES, type TaskDraft } from '../tasks/draft.js';
import { taskIdFault } from '../tasks/id-rules.js';
import type { AgentRequest, Directive } from './agent-request.js';
import {
  assertDocument,
  assertMayWait,
  type BoardDigest,
  type Lookups,
  type TaskDigest,
} from './board-digest.js';
import { MAX_SUBTASKS, sizeOf } from './subtasks.js';

// The orchestrator's commands. They take effect when its run ends, so each is checked here against
// the board as its earlier commands will leave it.

export function boardAfter(board: BoardDigest, earlier: AgentRequest[]): BoardDigest {
  const tasks = new Map(board.tasks.map((task) => [task.id, task]));
  const change = (id: string, fields: Partial<TaskDigest>): void => {
    const task = tasks.get(id);
    if (task) tasks.set(id, { ...task, ...fields });
  };
  for (const request of earlier) {
    if (request.command === 'cancel-task')
      change(request.id, { state: 'lost', status: 'ABANDONED' });
    if (request.command === 'unblock-task')
      change(request.id, { state: 'open', status: 'unblocked' });
    if (request.command === 'supersede-task') {
      change(request.id, { state: 'lost', status: 'SUPERSEDED', superseded_by: request.by });
    }
    for (const { id, dependsOn, rolePair = '' } of request.command === 'add-tasks'
      ? request.tasks
      : []) {
      tasks.set(id, {
        id,
        status: 'new',
        summary: '',
        role_pair: rolePair,
        depends_on: dependsOn,
        state: 'open',
      });
    }
  }
  return { ...board, tasks: [...tasks.values()] };
}

function taskOn(board: BoardDigest, value: unknown): TaskDigest {
  const id = requiredText(value, 'The task', 'its id');
  const task = board.tasks.find((one) => one.id === id);
  if (!task)
    throw invalid(`There is no task ${quoted(id)}. $LIZA_BOARD lists them; add a new one first.`);
  return task;
}

function openTaskOn(board: BoardDigest, value: unknown): TaskDigest {
  const task = taskOn(board, value);
  if (task.state === 'delivered' || task.state === 'lost')
    throw invalid(`Task ${task.id} is ${task.status}, which is final.`);
  return task;
}

const idsIn = (value: unknown, name: string): string[] =>
  (optionalTexts(typeof value === 'string' ? [value] : value, name) ?? [])
    .flatMap((list) => list.split(','))
    .flatMap((id) => id.trim() || []);

function readDraft(written: Fields, index: number, board: BoardDigest): TaskDraft {
  const fields = Object.fromEntries(
    Object.entries(written).filter(([, value]) => value !== null && value !== ''),
  );
  const name = (key: string): string => `"${key}" of task ${index + 1}`;
  const id = requiredText(fields.id, name('id'), 'a short kebab-case id');
  const fault = taskIdFault(id);
  if (fault) throw invalid(`${name('id')}, ${quoted(id)}, ${fault}. Choose another.`);
  const priority = Number(optionalText(spelled(fields.priority), name('priority')) ?? 1);
  if (!Number.isInteger(priority) || priority < 0)
    throw invalid(`${name('priority')} is not a whole number. Give 1, or more to run later.`);
  const type = oneOf(fields.type ?? 'coding', name('type'), [...TASK_TYPES]);
  const pairs = Object.keys(board.role_pairs);
  const needsPair = fields.role_pair !== undefined || !board.default_role_pair;
  return {
    ...{ id, priority, type },
    description: requiredText(
      fields.desc ?? fields.description,
      name('desc'),
      'what is to be done',
    ),
    doneWhen: requiredText(
      fields.done ?? fields.done_when,
      name('done'),
      'what must hold at the end',
    ),
    specRef: optionalText(fields.spec ?? fields.spec_ref, name('spec')),
    scope: optionalText(fields.scope, name('scope')),
    size: sizeOf(fields.size, name('size')),
    dependsOn: idsIn(fields.depends ?? fields.depends_on, name('depends')),
    rolePair: needsPair ? oneOf(fields.role_pair, name('role_pair'), pairs) : undefined,
  };
}

function readDrafts(value: unknown, board: BoardDigest, lookups: Lookups): TaskDraft[] {
  const entries = objects(value, '--tasks-file', '[{"id":"…","desc":"…","done":"…"}]');
  if (!entries.length || entries.length > MAX_SUBTASKS) {
    throw invalid(
      `--tasks-file has ${entries.length} tasks. Give from 1 to ${MAX_SUBTASKS}; planners split large ones.`,
    );
  }
  const drafts = entries.map((entry, index) => readDraft(entry, index, board));
  const refused = refuseBatch(
    drafts,
    board.tasks.map(({ id }) => id),
  );
  if (refused) throw invalid(refused);
  const after = boardAfter(board, [{ command: 'add-tasks', tasks: drafts }]);
  for (const { id, specRef, dependsOn, rolePair } of drafts) {
    // A task that it depends on may be the one that writes the spec.
    if (specRef && !dependsOn.length) assertDocument(specRef, `"spec" of ${id}`, lookups);
    for (const other of dependsOn)
      assertMayWait(rolePair, taskOn(after, other), `"depends" of ${id}`, after);
  }
  return drafts;
}

function replacementsFor(id: string, value: unknown, board: BoardDigest): string[] {
  const by = idsIn(value, 'The replacements').map((other) => taskOn(board, other).id);
  const cycle = findCycle([id], (other) => {
    const { superseded_by, depends_on } = taskOn(board, other);
    if (other === id) return by;
    const edges = superseded_by ?? depends_on.filter((next) => next !== id || !by.includes(other));
    return edges.filter((next) => board.tasks.some((task) => task.id === next));
  });
  if (cycle)
    throw invalid(`That would make a cycle: ${cycle.join(' → ')}. Choose other replacements.`);
  return by;
}

function named(value: unknown, kind: string, known: string[]): string {
  if (typeof value === 'string' && known.includes(value)) return value;
  throw invalid(
    `There is no ${kind} ${quoted(value)}. ${known.length ? `Use one of: ${listSome(known, 20)}.` : 'None is open.'}`,
  );
}

type Reader = (fields: Fields, board: BoardDigest, lookups: Lookups) => Directive;

export const DIRECTIVE_READERS: Record<Directive['command'], Reader> = {
  'add-tasks': ({ tasks }, board, lookups) => ({
    command: 'add-tasks',
    tasks: readDrafts(tasks, board, lookups),
  }),
  'supersede-task': (fields, board) => {
    const { id } = openTaskOn(board, fields.id);
    const reason = requiredText(fields.reason, '--reason', 'why it is replaced');
    return { command: 'supersede-task', id, reason, by: replacementsFor(id, fields.by, board) };
  },
  'cancel-task': ({ id, reason }, board) => ({
    command: 'cancel-task',
    id: openTaskOn(board, id).id,
    reason: requiredText(reason, 'The reason', 'why it is dropped'),
  }),
  'unblock-task': (fields, board) => {
    const { id, state, status } = taskOn(board, fields.id);
    if (state === 'blocked')
      throw invalid(`Only a person can mend what blocks ${id}. Use assess-blocked to advise them.`);
    if (state !== 'judged') throw invalid(`Task ${id} is ${status}, not blocked.`);
    const reason = requiredText(fields.reason, '--reason', 'what its agents should do differently');
    return { command: 'unblock-task', id, reason, newIteration: fields.newIteration === true };
  },
  'assess-blocked': (fields, board) => {
    const { id, state, status } = taskOn(board, fields.id);
    if (state !== 'blocked' && state !== 'judged')
      throw invalid(`Task ${id} is ${status}, not blocked.`);
    const note = requiredText(fields.note, '--note', 'what a person should know or decide');
    const awaits = idsIn(fields.awaits, '--awaits').map((other) => taskOn(board, other).id);
    return { command: 'assess-blocked', id, note, awaits };
  },
  'set-discovery-disposition': ({ id, disposition }, board) => ({
    command: 'set-discovery-disposition',
    id: named(id, 'discovery', board.discoveries),
    disposition:
      disposition === 'deferred' || disposition === 'dismissed'
        ? disposition
        : taskOn(board, disposition).id,
  }),
  'accept-spec-change': ({ id, reason }, board) => ({
    command: 'accept-spec-change',
    id: named(id, 'change of a spec', board.spec_changes),
    reason: optionalText(reason, '--reason'),
  }),
  'sprint-checkpoint': ({ reason }) => ({
    command: 'sprint-checkpoint',
    reason: optionalText(reason, '--reason'),
  }),
};
