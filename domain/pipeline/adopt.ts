import type { PipelineState } from './state.js';
import type { BoardPass } from './board-pass.js';

const RECORDS = ['discoveries', 'anomalies', 'notes', 'specChanges', 'lessons'] as const;

function adoptGoalAndSprints({ pipelineState }: BoardPass, from: Partial<PipelineState>): void {
  if (pipelineState.goal) return;
  const hasOwnSprint =
    pipelineState.pastSprints.length > 0 || (pipelineState.sprint.started && !from.goal);
  if (!hasOwnSprint) {
    pipelineState.sprint = from.sprint ?? pipelineState.sprint;
    pipelineState.pastSprints = from.pastSprints ?? [];
  }
  if (!from.goal) return;
  pipelineState.goal = from.goal;
  pipelineState.pastGoals = from.pastGoals ?? [];
  if (from.goal.status === 'IN_PROGRESS') pipelineState.sprint.goal = from.goal.id;
}

function adoptRecords({ pipelineState }: BoardPass, from: Partial<PipelineState>): void {
  // Only Liza's own export says which notes the orchestrator has been given.
  const notes = from.notes?.map((note) => (from.raised ? note : { ...note, isHandled: true }));
  const given = { ...from, notes };
  for (const name of RECORDS) {
    if (!pipelineState[name].length) Object.assign(pipelineState, { [name]: given[name] ?? [] });
  }
  const { tripped, history } = pipelineState.breaker;
  if (from.breaker && !tripped && !history.length) pipelineState.breaker = from.breaker;
  // Changes that were undone have left the list, and their numbers stay used.
  const numbers = pipelineState.specChanges.map(({ id }) => Number(/\d+$/.exec(id)?.[0] ?? 0));
  pipelineState.specChangeCount = Math.max(
    pipelineState.specChangeCount,
    numbers.length,
    ...numbers,
  );
}

/**
 * Fills in from a board's file what the pipeline state lacks, and changes nothing that it has. Planned
 * tasks, orders and what was heard are never taken: a file can be edited, and these act.
 */
export function adopt(pass: BoardPass, from: Partial<PipelineState>): void {
  const { pipelineState, view } = pass;
  const isNew =
    !pipelineState.goal &&
    !pipelineState.pastSprints.length &&
    !Object.keys(pipelineState.instances).length;
  // A live pipeline state knows better than any file what became of the tasks that it has.
  const unknown = <T>(byTask: Record<string, T> = {}): Record<string, T> =>
    Object.fromEntries(
      Object.entries(byTask).filter(([key]) => isNew || !view.tasks.has(key.split('/')[0] ?? '')),
    );
  if (isNew) {
    // Blocks were counted by the sequence of a task, which a rebuilt ledger gives anew.
    const raised = from.raised?.filter((key) => !key.startsWith('task ') || view.tasks.size > 0);
    pipelineState.raised = [...new Set([...pipelineState.raised, ...(raised ?? [])])];
  }
  pipelineState.instances = { ...unknown(from.instances), ...pipelineState.instances };
  pipelineState.replanned = { ...unknown(from.replanned), ...pipelineState.replanned };
  pipelineState.assessments = { ...unknown(from.assessments), ...pipelineState.assessments };
  pipelineState.orchestrations = Math.max(pipelineState.orchestrations, from.orchestrations ?? 0);
  // The next evaluation drops whatever does not wait any more.
  if (!pipelineState.waiting.length) pipelineState.waiting = from.waiting ?? [];
  adoptGoalAndSprints(pass, from);
  adoptRecords(pass, from);
}
