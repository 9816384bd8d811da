import { taskWorkflowId, type ProjectAddress } from '../../domain/engine/names.js';
import { SEARCH_ATTRIBUTES } from '../../domain/engine/search-attributes.js';
import type { Endpoint } from '../../worker/server/endpoint.js';

/** The page of a task, or else of the project, in Temporal's Web UI. */
export function webAddress(
  { uiUrl, namespace }: Endpoint,
  project: ProjectAddress,
  task?: string,
): string | undefined {
  if (!uiUrl) return undefined;
  const list = `${uiUrl}/namespaces/${encodeURIComponent(namespace)}/workflows`;
  return task
    ? `${list}/${encodeURIComponent(taskWorkflowId(project, task))}`
    : `${list}?query=${encodeURIComponent(`${SEARCH_ATTRIBUTES.project}="${project.id}"`)}`;
}
