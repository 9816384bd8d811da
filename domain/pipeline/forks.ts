import { shareLeft } from '../engine/budget/task-budget.js';
import { successors } from '../engine/project/schedule.js';
import type { Fork, Offshoot } from '../engine/task/fork.js';
import { isDelivered, isTerminal, statusOf, type Task } from '../engine/task/task.js';
import { headline } from '../engine/text.js';
import type { Turn } from './turn.js';

function planSubtasks(turn: Turn, parent: Task, fork: Fork): void {
  const { id, sequence, type, priority, goal, specRef, specHash, refs, fixesBase } = parent;
  const offshoots = JSON.parse(turn.scene.read(fork.subtasks)) as Offshoot[];
  const earlier = turn.scene.tasks.those(`forked from ${sequence}`).length;
  const depth = (parent.forkOf?.depth ?? 0) + 1;
  for (const [index, { desc, done, scope, size }] of offshoots.entries()) {
    turn.plan({
      ...{ type, priority, goal, specRef, specHash, refs, fixesBase, scope, size },
      ...{ id: `${id}-sub-${earlier + index}`, description: desc, doneWhen: done },
      ...{ rolePair: parent.pair.name, share: fork.shareEach },
      forkOf: { id, sequence, step: fork.step, depth, sharesContext: fork.sharesContext },
    });
  }
}

function rejoinWhenEnded(turn: Turn, parent: Task, own: Task[]): void {
  const standing = own
    .flatMap(({ id }) => successors(id, turn.find))
    .flatMap((id) => turn.find(id) ?? []);
  if (
    parent.phase.name === 'blocked' ||
    !standing.every((task) => task === parent || isTerminal(task))
  )
    return;
  const lines = standing.map(
    (task) =>
      `- ${task.id} (${isDelivered(task.phase) ? 'merged' : `${statusOf(task)}, so not done`}): ${headline(task.description, 80)}`,
  );
  const refund = own.reduce((sum, task) => sum + shareLeft(task, turn.scene.config.budget), 0);
  turn.order(parent.id, { type: 'rejoin', report: lines.join('\n'), refund });
}

/** Makes the subtasks that doers asked for, and calls each doer back when its own have ended. */
export function tendForks(turn: Turn): void {
  const { pipelineState } = turn;
  for (const task of turn.active) {
    const { id, fork, forkOf, sequence } = task;
    if (isTerminal(task) || pipelineState.orders.some((order) => order.task === id)) continue;
    const parent = forkOf && turn.find(forkOf.id);
    if (parent?.phase.name === 'abandoned') {
      turn.order(id, {
        type: 'cancel',
        reason: `${parent.id}, which it was part of, was cancelled.`,
      });
    } else if (fork) {
      const key = `fork ${sequence} ${fork.step}`;
      const own = turn.scene.tasks
        .those(`forked from ${sequence}`)
        .filter((other) => other.forkOf?.step === fork.step);
      if (pipelineState.raised.includes(key) || own.length) rejoinWhenEnded(turn, task, own);
      else planSubtasks(turn, task, fork);
      if (!pipelineState.raised.includes(key)) pipelineState.raised.push(key);
    }
  }
}
