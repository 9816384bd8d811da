import type { BoardIndex } from '../board/board-index.js';
import { notFoundError } from '../engine/errors.js';
import { inOrder, isDelivered, isTerminal, type Task } from '../engine/task/task.js';
import { listSome } from '../engine/text.js';
import type { BoardPass } from './board-pass.js';
import type { PipelineState, SpecChange } from './state.js';

/** The tasks whose spec is watched: all unfinished ones, and what the latest goal delivered. */
const isWatched = (task: Task, { goal }: PipelineState): boolean =>
  task.specHash !== undefined &&
  (!isTerminal(task) || (isDelivered(task.phase) && task.goal === goal?.id));

export const watchedSpecs = (tasks: BoardIndex, pipelineState: PipelineState): string[] =>
  tasks
    .specGroups()
    .flatMap(({ sample }) => (isWatched(sample, pipelineState) && sample.specRef) || []);

function differsFromSpec(
  { view }: BoardPass,
  { specRef = '', specHash, ownSpecHash }: Task,
): boolean {
  const spec = view.specs.get(specRef);
  return spec !== undefined && spec.hash !== specHash && spec.hash !== ownSpecHash;
}

/** The watched tasks that have drifted, or may be held for an earlier drift. */
function suspectsOf(pass: BoardPass): Task[] {
  const drifted = pass.view.tasks
    .specGroups()
    .filter(({ sample }) => isWatched(sample, pass.pipelineState) && differsFromSpec(pass, sample))
    .flatMap(({ members }) => members());
  return inOrder([
    ...drifted,
    ...pass.active.filter((task) => isWatched(task, pass.pipelineState)),
  ]);
}

const heldFor = ({ phase }: Task): string | undefined =>
  phase.name === 'blocked' ? phase.spec?.hash : undefined;

function record(pass: BoardPass, ref: string, hash: string, affected: Task[]): void {
  const { pipelineState, view } = pass;
  const same = pipelineState.specChanges.filter(
    (change) => change.ref === ref && change.hash === hash,
  );
  const settled = new Set(
    same.flatMap(({ decision, held, merged }) => (decision ? [...held, ...merged] : [])),
  );
  const unsettled = affected.filter(({ id }) => !settled.has(id));
  const held = unsettled.filter((task) => !isTerminal(task)).map(({ id }) => id);
  const merged = unsettled.filter(isTerminal).map(({ id }) => id);
  const open = same.find(({ decision }) => !decision);
  if (open) Object.assign(open, { held, merged });
  if (open || !unsettled.length) return;
  pipelineState.specChangeCount += 1;
  const id = `spec-${pipelineState.specChangeCount}`;
  pipelineState.specChanges.push({ id, time: view.time, ref, hash, held, merged });
  const lists = [
    held.length && `held: ${listSome(held)}`,
    merged.length && `merged before: ${listSome(merged)}`,
  ];
  pass.tell('spec_changed', id, `${ref}; ${lists.filter(Boolean).join('; ')}`);
}

export function watchSpecs(pass: BoardPass): void {
  const { pipelineState, view } = pass;
  const affected = new Map<string, Task[]>();
  const ordered = new Set(pipelineState.orders.map(({ task }) => task));
  for (const task of suspectsOf(pass)) {
    const { id, specRef = '', phase } = task;
    const spec = view.specs.get(specRef);
    if (!spec) continue;
    const hasDrifted = differsFromSpec(pass, task);
    if (hasDrifted && !affected.has(specRef)) affected.set(specRef, []);
    if (hasDrifted) affected.get(specRef)?.push(task);
    if (isTerminal(task) || ordered.has(id)) continue;
    const mayHold = phase.name !== 'blocked' || (phase.spec && phase.spec.hash !== spec.hash);
    if (hasDrifted && mayHold) pass.order(id, { type: 'hold-for-spec', spec });
    if (!hasDrifted && heldFor(task)) pass.order(id, { type: 'restore-spec' });
  }
  // A change that was undone or overtaken, or whose tasks were each seen to, needs no decision.
  pipelineState.specChanges = pipelineState.specChanges.filter(
    ({ ref, hash, decision }) =>
      decision || (affected.has(ref) && view.specs.get(ref)?.hash === hash),
  );
  for (const [ref, tasks] of affected) record(pass, ref, view.specs.get(ref)?.hash ?? '', tasks);
  pipelineState.specChanges = pipelineState.specChanges.filter(
    ({ held, merged }) => held.length + merged.length,
  );
}

export const openChanges = ({ specChanges }: PipelineState): SpecChange[] =>
  specChanges.filter(({ decision }) => !decision);

/** Held tasks go on under the new text, and merged ones stand. `name` is a change's id or its ref. */
export function acceptChanges(pass: BoardPass, by: string, name?: string, reason?: string): void {
  const open = openChanges(pass.pipelineState);
  const chosen = open.filter(({ id, ref }) => !name || name === id || name === ref);
  if (!chosen.length) {
    const others = open.length
      ? `Open ones: ${listSome(open.map(({ id }) => id))}.`
      : 'None is open.';
    throw notFoundError(`There is no such change of a spec to accept. ${others}`);
  }
  for (const change of chosen) {
    change.decision = { by, time: pass.view.time, reason };
    for (const task of change.held.flatMap((id) => pass.find(id) ?? [])) {
      if (heldFor(task) !== change.hash) continue;
      pass.order(task.id, { type: 'unblock', guidance: reason, newIteration: false, by });
    }
  }
}
