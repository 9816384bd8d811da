import type { Order } from '../pipeline/control.js';
import { IllegalTransition, type Moment } from './events.js';
import { log } from './moves.js';
import type { Task } from './task.js';
import { transition } from './transition.js';

/** Nobody waits for an order's answer, so one that no longer applies is only recorded. */
export function obey(task: Task, { id, command }: Order, now: Moment): Task {
  if (task.obeyed?.includes(id)) return task;
  const told = { ...task, obeyed: [...(task.obeyed ?? []), id] };
  try {
    return transition(told, command, now);
  } catch (error) {
    if (!(error instanceof IllegalTransition)) throw error;
    const refused = log(told, { time: now.time, event: 'order_refused', reason: error.message });
    return transition(refused, { type: 'passed' }, now);
  }
}
