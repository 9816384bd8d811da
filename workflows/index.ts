export { commandStepWorkflow } from './command/command-step.js';
export { intakeWorkflow } from './tickets/intake.js';
export { mergeQueueWorkflow } from './merge-queue/merge-queue.js';
export { pipelineWorkflow } from './pipeline/pipeline.js';
export { projectWorkflow } from './project/project.js';
export { pullRequestWorkflow } from './tickets/pull-request.js';
export { taskWorkflow } from './task/task.js';
export { transitionWorkflow } from './pipeline/transition.js';
