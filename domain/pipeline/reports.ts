import { LizaError } from '../engine/errors.js';
import { activeGoal } from '../engine/pipeline/control.js';
import { isFinished, type Task } from '../engine/task/task.js';
import { headline } from '../engine/text.js';
import { placeDraft } from '../input/pipeline/graph.js';
import type { Reported } from '../requests/agent-request.js';
import { refuseBatch } from '../scheduling/dependencies.js';
import type { TaskDraft } from '../tasks/draft.js';
import { assess, dispose } from './commands.js';
import { acceptChanges } from './drift.js';
import { usualPairOf } from './goal.js';
import type { Provenance } from './state.js';
import type { Turn } from './turn.js';

function addTasks(turn: Turn, drafts: TaskDraft[]): void {
  const { pipelineState, scene } = turn;
  const known = [...scene.tasks.idsNear(drafts), ...pipelineState.planned.map(({ id }) => id)];
  const refused = refuseBatch(drafts, known);
  if (refused) throw new LizaError('validation', refused);
  const goal = activeGoal(pipelineState);
  const usual = usualPairOf(scene.pipeline, goal);
  pipelineState.planned.push(
    ...drafts.map((draft) => ({
      ...placeDraft(scene.pipeline, draft, usual),
      specRef: draft.specRef ?? (goal?.isPlanned ? undefined : goal?.specRef),
      goal: goal?.id,
    })),
  );
}

function take(turn: Turn, request: Reported, from: Provenance): void {
  const { pipelineState } = turn;
  const by = from.agent;
  switch (request.command) {
    case 'record-discovery': {
      const { command, ...discovery } = request;
      const id = `discovery-${pipelineState.discoveries.length + 1}`;
      pipelineState.discoveries.push({ ...discovery, ...from, id });
      const action = discovery.urgency === 'immediate' ? 'immediate_discovery' : 'discovery';
      return turn.tell(action, id, `${id}: ${headline(discovery.description, 300)}`, from.task);
    }
    case 'record-anomaly':
      pipelineState.anomalies.push({ ...from, type: request.type, details: request.details });
      return turn.tell('anomaly', from.id, request.type, from.task);
    case 'record-lesson':
      return void pipelineState.lessons.push({ ...from, text: request.text, role: request.role });
    case 'add-tasks':
      return addTasks(turn, request.tasks);
    case 'supersede-task': {
      const isKnown = (id: string): boolean =>
        turn.scene.tasks.has(id) || pipelineState.planned.some((task) => task.id === id);
      if (!request.by.every(isKnown))
        throw new LizaError('not_found', 'A replacement was not added.');
      return turn.order(request.id, { type: 'supersede', reason: request.reason, by: request.by });
    }
    case 'cancel-task':
      return turn.order(request.id, { type: 'cancel', reason: request.reason });
    case 'unblock-task': {
      const { id, reason: guidance, newIteration } = request;
      const phase = turn.find(id)?.phase;
      if (phase?.name !== 'blocked' || !phase.cause) return;
      return turn.order(id, { type: 'unblock', guidance, newIteration, by });
    }
    case 'assess-blocked':
      return assess(turn, request);
    case 'set-discovery-disposition':
      return dispose(turn, request);
    case 'accept-spec-change':
      return acceptChanges(turn, by, request.id, request.reason);
    case 'sprint-checkpoint':
      pipelineState.askedCheckpoint ??= { reason: request.reason };
  }
}

function hear(turn: Turn, task: Task): void {
  const { pipelineState, scene } = turn;
  const { reports = [], sequence } = task;
  for (let index = pipelineState.heard[sequence] ?? 0; index < reports.length; index += 1) {
    const { time = scene.time, agent = '', requests = '[]' } = reports[index] ?? {};
    for (const [at, request] of (JSON.parse(scene.read(requests)) as Reported[]).entries()) {
      const id = `${sequence}.${index}.${at}`;
      try {
        take(turn, request, { id, time, agent, task: task.id });
      } catch (error) {
        // It was sound when the agent gave it, and the board has moved on since.
        if (!(error instanceof LizaError)) throw error;
        turn.tell('order_refused', id, `${request.command}: ${error.message}`, task.id);
      }
    }
    pipelineState.heard[sequence] = index + 1;
  }
}

/** Takes in what runs reported, each once, and forgets the orders that have been obeyed. */
export function hearReports(turn: Turn): void {
  const { pipelineState } = turn;
  for (const task of turn.scene.tasks.those('reporting')) hear(turn, task);
  pipelineState.orders = pipelineState.orders.filter(({ id, task }) => {
    const target = turn.scene.tasks.get(task);
    if (target && !isFinished(target)) return !target.obeyed?.includes(id);
    return pipelineState.planned.some((planned) => planned.id === task);
  });
}
