import type { BoardIndex } from '../board/board-index.js';
import { LizaError } from '../engine/errors.js';
import { inOrder, isDelivered, isTerminal, type Task } from '../engine/task/task.js';
import { listSome } from '../engine/text.js';
import type { PipelineState, SpecChange } from './state.js';
import type { Turn } from './turn.js';

/** The tasks whose spec is watched: all unfinished ones, and what the latest goal delivered. */
const isWatched = (task: Task, { goal }: PipelineState): boolean =>
  task.specHash !== undefined &&
  (!isTerminal(task) || (isDelivered(task.phase) && task.goal === goal?.id));

export const watchedSpecs = (tasks: BoardIndex, pipelineState: PipelineState): string[] =>
  tasks
    .specGroups()
    .flatMap(({ sample }) => (isWatched(sample, pipelineState) && sample.specRef) || []);

function differsFromSpec({ scene }: Turn, { specRef = '', specHash, ownSpecHash }: Task): boolean {
  const spec = scene.specs.get(specRef);
  return spec !== undefined && spec.hash !== specHash && spec.hash !== ownSpecHash;
}

/** The watched tasks that have drifted, or may be held for an earlier drift. */
function suspectsOf(turn: Turn): Task[] {
  const drifted = turn.scene.tasks
    .specGroups()
    .filter(({ sample }) => isWatched(sample, turn.pipelineState) && differsFromSpec(turn, sample))
    .flatMap(({ members }) => members());
  return inOrder([
    ...drifted,
    ...turn.active.filter((task) => isWatched(task, turn.pipelineState)),
  ]);
}

const heldFor = ({ phase }: Task): string | undefined =>
  phase.name === 'blocked' ? phase.spec?.hash : undefined;

function record(turn: Turn, ref: string, hash: string, affected: Task[]): void {
  const { pipelineState, scene } = turn;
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
  pipelineState.specChanges.push({ id, time: scene.time, ref, hash, held, merged });
  const lists = [
    held.length && `held: ${listSome(held)}`,
    merged.length && `merged before: ${listSome(merged)}`,
  ];
  turn.tell('spec_changed', id, `${ref}; ${lists.filter(Boolean).join('; ')}`);
}

export function watchSpecs(turn: Turn): void {
  const { pipelineState, scene } = turn;
  const affected = new Map<string, Task[]>();
  const ordered = new Set(pipelineState.orders.map(({ task }) => task));
  for (const task of suspectsOf(turn)) {
    const { id, specRef = '', phase } = task;
    const spec = scene.specs.get(specRef);
    if (!spec) continue;
    const hasDrifted = differsFromSpec(turn, task);
    if (hasDrifted && !affected.has(specRef)) affected.set(specRef, []);
    if (hasDrifted) affected.get(specRef)?.push(task);
    if (isTerminal(task) || ordered.has(id)) continue;
    const mayHold = phase.name !== 'blocked' || (phase.spec && phase.spec.hash !== spec.hash);
    if (hasDrifted && mayHold) turn.order(id, { type: 'hold-for-spec', spec });
    if (!hasDrifted && heldFor(task)) turn.order(id, { type: 'restore-spec' });
  }
  // A change that was undone or overtaken, or whose tasks were each seen to, needs no decision.
  pipelineState.specChanges = pipelineState.specChanges.filter(
    ({ ref, hash, decision }) =>
      decision || (affected.has(ref) && scene.specs.get(ref)?.hash === hash),
  );
  for (const [ref, tasks] of affected) record(turn, ref, scene.specs.get(ref)?.hash ?? '', tasks);
  pipelineState.specChanges = pipelineState.specChanges.filter(
    ({ held, merged }) => held.length + merged.length,
  );
}

export const openChanges = ({ specChanges }: PipelineState): SpecChange[] =>
  specChanges.filter(({ decision }) => !decision);

/** Held tasks go on under the new text, and merged ones stand. `name` is a change's id or its ref. */
export function acceptChanges(turn: Turn, by: string, name?: string, reason?: string): void {
  const open = openChanges(turn.pipelineState);
  const chosen = open.filter(({ id, ref }) => !name || name === id || name === ref);
  if (!chosen.length) {
    const others = open.length
      ? `Open ones: ${listSome(open.map(({ id }) => id))}.`
      : 'None is open.';
    throw new LizaError('not_found', `There is no such change of a spec to accept. ${others}`);
  }
  for (const change of chosen) {
    change.decision = { by, time: turn.scene.time, reason };
    for (const task of change.held.flatMap((id) => turn.find(id) ?? [])) {
      if (heldFor(task) !== change.hash) continue;
      turn.order(task.id, { type: 'unblock', guidance: reason, newIteration: false, by });
    }
  }
}
