import { agentId } from '../engine/names.js';
import { isWorking, type ProjectRecord } from '../engine/project/project.js';
import { roleIn, TESTER } from '../engine/role-pair.js';
import { isPaid, sideOf } from '../engine/task/step.js';
import type { Task } from '../engine/task/task.js';

export interface AgentRow {
  id: string;
  role: string;
  status: 'WORKING' | 'REVIEWING';
  current_task: string;
}

/** The agent that is allowed to run for this task now. */
export function agentOf(task: Task, record?: ProjectRecord): AgentRow | undefined {
  const open = record?.tasks.find(({ summary }) => summary.id === task.id);
  if (!open?.slot || !isWorking(open) || open.summary.step !== task.step) return undefined;
  const { next } = open.summary;
  if (!isPaid(next)) return undefined;
  const role = roleIn(task.pair, sideOf(task)).name;
  const status = next === 'doer' ? 'WORKING' : 'REVIEWING';
  return {
    id: agentId(role, open.slot, task.approvals.length),
    role,
    status,
    current_task: task.id,
  };
}

/** That agent, and the tester beside it. */
export function agentsOf(task: Task, record?: ProjectRecord): AgentRow[] {
  const { tester } = record?.tasks.find(({ summary }) => summary.id === task.id) ?? {};
  const role = TESTER.name;
  const beside: AgentRow | undefined = tester && {
    id: agentId(role, tester.slot),
    role,
    status: 'REVIEWING',
    current_task: task.id,
  };
  return [agentOf(task, record), beside].flatMap((agent) => agent ?? []);
}
