import { shareLeft } from '../engine/budget/task-budget.js';
import { successors } from '../engine/project/schedule.js';
import type { Fork, Offshoot } from '../engine/task/fork.js';
import { isDelivered, isTerminal, statusOf, type Task } from '../engine/task/task.js';
import { headline } from '../engine/text.js';
import type { BoardPass } from './board-pass.js';

function planSubtasks(pass: BoardPass, parent: Task, fork: Fork): void {
  const { id, sequence, type, priority, goal, specRef, specHash, refs, fixesBase } = parent;
  const offshoots = JSON.parse(pass.view.read(fork.subtasks)) as Offshoot[];
  const earlier = pass.view.tasks.those(`forked from ${sequence}`).length;
  const depth = (parent.forkOf?.depth ?? 0) + 1;
  for (const [index, { desc, done, scope, size }] of offshoots.entries()) {
    pass.plan({
      ...{ type, priority, goal, specRef, specHash, refs, fixesBase, scope, size },
      ...{ id: `${id}-sub-${earlier + index}`, description: desc, doneWhen: done },
      ...{ rolePair: parent.pair.name, share: fork.shareEach },
      forkOf: { id, sequence, step: fork.step, depth, sharesContext: fork.sharesContext },
    });
  }
}

function rejoinWhenEnded(pass: BoardPass, parent: Task, own: Task[]): void {
  const standing = own
    .flatMap(({ id }) => successors(id, pass.find))
    .flatMap((id) => pass.find(id) ?? []);
  if (
    parent.phase.name === 'blocked' ||
    !standing.every((task) => task === parent || isTerminal(task))
  )
    return;
  const lines = standing.map(
    (task) =>
      `- ${task.id} (${isDelivered(task.phase) ? 'merged' : `${statusOf(task)}, so not done`}): ${headline(task.description, 80)}`,
  );
  const refund = own.reduce((sum, task) => sum + shareLeft(task, pass.view.config.budget), 0);
  pass.order(parent.id, { type: 'rejoin', report: lines.join('\n'), refund });
}

/** Makes the subtasks that doers asked for, and calls each doer back when its own have ended. */
export function tendForks(pass: BoardPass): void {
  const { pipelineState } = pass;
  for (const task of pass.active) {
    const { id, fork, forkOf, sequence } = task;
    if (isTerminal(task) || pipelineState.orders.some((order) => order.task === id)) continue;
    const parent = forkOf && pass.find(forkOf.id);
    if (parent?.phase.name === 'abandoned') {
      pass.order(id, {
        type: 'cancel',
        reason: `${parent.id}, which it was part of, was cancelled.`,
      });
    } else if (fork) {
      const key = `fork ${sequence} ${fork.step}`;
      const own = pass.view.tasks
        .those(`forked from ${sequence}`)
        .filter((other) => other.forkOf?.step === fork.step);
      if (pipelineState.raised.includes(key) || own.length) rejoinWhenEnded(pass, task, own);
      else planSubtasks(pass, task, fork);
      if (!pipelineState.raised.includes(key)) pipelineState.raised.push(key);
    }
  }
}
