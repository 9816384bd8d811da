export { mergeQueueWorkflow } from './merge-queue.js';
export { projectWorkflow } from './project.js';
export { taskWorkflow } from './task.js';
export { transitionWorkflow } from './transition.js';
