import { isDelivered, type Task } from '../engine/task/task.js';
import { count, headline, listSome } from '../engine/text.js';
import { taskTypeOf } from '../input/pipeline/graph.js';
import { DOCUMENT_REFS, type Subtask } from '../requests/subtask.js';
import { SIZES } from '../scheduling/routing.js';
import { splitRef } from '../spec-ref.js';
import type { BoardPass } from './board-pass.js';
import type { Planned } from './state.js';
import { inputsOf, instancesOf, subtasksOf, type TransitionInstance } from './transitions.js';

type Child = Omit<Planned, 'id' | 'type' | 'priority'>;

/** A child is planned from the spec as its parent saw it, whatever it says by now. */
function specOf(parent: Task, specRef = parent.specRef): Partial<Planned> {
  if (!specRef) return {};
  const sawOtherText =
    parent.specText !== undefined && splitRef(specRef).file === splitRef(parent.specRef ?? '').file;
  if (!sawOtherText) return { specRef, plannedAt: parent.reviewCommit };
  return { specRef, specHash: specRef === parent.specRef ? parent.specHash : undefined };
}

/** The children, in the same pair, of the tasks that the parent waited for. */
function inherited(pass: BoardPass, parent: Task, pair: string, subtask?: Subtask): string[] {
  const { mode = 'all', tasks = [] } = subtask?.inherit_inputs ?? {};
  const wanted = parent.dependsOn.filter(
    (id) => mode === 'all' || (mode === 'selected' && tasks.includes(id)),
  );
  const inputs = new Set(inputsOf(pass, wanted));
  return (inputs.size ? pass.view.tasks.all() : [])
    .filter((task) => task.pair.name === pair && task.parents?.some((id) => inputs.has(id)))
    .filter(({ phase }) => phase.name !== 'abandoned')
    .map(({ id }) => id);
}

function fromSubtasks(pass: BoardPass, parent: Task, pair: string, ids: string[]): Child[] {
  return subtasksOf(pass, parent).map((subtask) => {
    const refs = { ...parent.refs };
    for (const key of DOCUMENT_REFS) if (subtask[key]) refs[key] = subtask[key];
    const siblings = (subtask.depends_on ?? []).flatMap((index) => ids[Number(index)] ?? []);
    const others = (subtask.task_depends_on ?? []).filter((id) => pass.view.tasks.has(id));
    return {
      description: subtask.desc,
      doneWhen: subtask.done_when,
      scope: subtask.scope,
      ...specOf(parent, subtask.spec_ref),
      refs,
      validation: subtask.validation,
      size: SIZES.find((size) => size === subtask.size),
      dependsOn: [...new Set([...siblings, ...others, ...inherited(pass, parent, pair, subtask)])],
    };
  });
}

function fromWhole(
  pass: BoardPass,
  { route, source }: TransitionInstance,
  parents: [Task, ...Task[]],
): Child {
  const [first] = parents;
  const lines = parents.map(({ id, description, documents = [] }) => {
    const files = documents.length ? ` (${listSome(documents)})` : '';
    return `- ${id}: ${headline(description, 200)}${files}`;
  });
  const isJoin = route.cardinality === 'many-to-one';
  const what = isJoin ? count(parents.length, 'task') : first.id;
  const common = (isJoin && pass.view.tasks.get(source)) || first;
  return {
    description: `Build on what was approved in ${what}, as the next stage (${route.to})\n\n${lines.join('\n')}`,
    doneWhen:
      'Your result meets each requirement of that work, or names it as left out and says why.',
    ...specOf(common),
    refs: first.refs,
    dependsOn: isJoin ? [] : inherited(pass, first, route.to),
  };
}

/** Plans a transition instance's children and records that it did. A second call finds nothing to fire. */
export function fire(pass: BoardPass, key: string, parents: string[]): string[] {
  const { pipelineState, view } = pass;
  const instance = instancesOf(pass).find((each) => each.key === key);
  const [first, ...rest] = parents
    .flatMap((id) => pass.find(id) ?? [])
    .filter(({ phase }) => isDelivered(phase));
  if (!instance || !first) return pipelineState.instances[key]?.children ?? [];

  const { route, source } = instance;
  const stem = `${source}-${route.slug}`;
  const isSplit = route.cardinality === 'per-subtask';
  const ids = pass.freeIds(
    isSplit ? subtasksOf(pass, first).map((_, index) => `${stem}-${index}`) : [stem],
  );
  const children = isSplit
    ? fromSubtasks(pass, first, route.to, ids)
    : [fromWhole(pass, instance, [first, ...rest])];
  const shared = {
    ...{ rolePair: route.to, type: taskTypeOf(view.pipeline, route.to) },
    ...{ priority: first.priority, goal: first.goal, origin: key },
    parents: [first, ...rest].map(({ id }) => id),
  };
  pipelineState.planned.push(
    ...children.map((child, at) => ({ ...child, ...shared, id: ids[at] ?? stem })),
  );
  pipelineState.instances[key] = { ...pipelineState.instances[key], children: ids };
  pass.tell('transition_executed', key, `${route.name} made ${listSome(ids)}`, source);
  return ids;
}
