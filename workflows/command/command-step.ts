import { workflowInfo } from '@temporalio/workflow';
import type { ProjectAddress } from '../../domain/engine/names.js';
import { activitiesOn } from '../shared/activities.js';

export interface CommandStepInput {
  project: ProjectAddress;
  title: string;
}

/** One step of a command that works apart from the board, such as a run of `liza plan`. */
export async function commandStepWorkflow({ project, title }: CommandStepInput): Promise<void> {
  await activitiesOn(project).mayFail(title).performCommandStep({ id: workflowInfo().workflowId });
}
