/** A project, and the machine whose disk holds its repository. */
export interface ProjectAddress {
  id: string;
  host: string;
}

export const projectWorkflowId = (project: ProjectAddress): string => `${project.id}/project`;

export const taskWorkflowId = (project: ProjectAddress, task: string): string =>
  `${project.id}/task/${task}`;

export const queueWorkflowId = (project: ProjectAddress, branch: string): string =>
  `${project.id}/merge-queue/${branch}`;

export const pipelineWorkflowId = (project: ProjectAddress): string => `${project.id}/pipeline`;

export const transitionWorkflowId = (project: ProjectAddress, instance: string): string =>
  `${project.id}/transition/${instance}`;

export const intakeWorkflowId = (project: ProjectAddress): string => `${project.id}/intake`;

export const pullWorkflowId = (project: ProjectAddress, task: string): string =>
  `${project.id}/pull-request/${task}`;

export const workflowQueue = (project: ProjectAddress): string => project.id;

export const hostQueue = (project: ProjectAddress): string => `${project.id}@${project.host}`;

export const taskBranch = (task: string): string => `task/${task}`;

/** The later reviewers of a quorum are other agents than the first, in the same slot. */
export const agentId = (role: string, slot: number, approvals = 0): string =>
  `${role}-${slot}${approvals ? `.${approvals + 1}` : ''}`;

export function agentLabel(run: { agent: string; provider: string; model?: string }): string {
  return `${run.agent} (${[run.provider, run.model].filter(Boolean).join('/')})`;
}
