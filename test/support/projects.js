import { NO_SPEND } from '#src/domain/engine/budget/spend.js';
import { summarizeTask, newProject } from '#src/domain/engine/project/project.js';
import { newTask, NOW } from './tasks.js';

/** A task as the project knows it. With `next`, it has been claimed. */
export const open = (id, summary = {}, rest = {}) => ({
  summary: { ...summarizeTask(newTask(id)), unclaimed: !summary.next, ...summary },
  ready: true,
  ...rest,
});

/** One that has a slot, and a grant for its present step. */
export const working = (id, next, rest) => open(id, { next }, { slot: 1, granted: 1, ...rest });

export const running = (tasks, rest = {}, limits = {}) => ({
  ...newProject({ ...NOW.limits, ...limits }),
  mode: 'running',
  mayHaveReady: false,
  tasks,
  ...rest,
});

export const spent = (usd) => ({ total: { ...NO_SPEND, usd } });
