import { briefOf, newProject } from '#dist/domain/engine/project/project.js';
import { newTask, NOW } from './tasks.js';

/** A task as the project knows it. With `next`, it has been claimed. */
export const open = (id, brief = {}, rest = {}) => ({
  brief: { ...briefOf(newTask(id)), unclaimed: !brief.next, ...brief },
  ready: true,
  ...rest,
});

/** One that has a slot, and leave for its present step. */
export const working = (id, next, rest) => open(id, { next }, { slot: 1, granted: 1, ...rest });

export const running = (tasks, rest = {}, limits = {}) => ({
  ...newProject({ ...NOW.limits, ...limits }),
  mode: 'running',
  mayHaveReady: false,
  tasks,
  ...rest,
});
