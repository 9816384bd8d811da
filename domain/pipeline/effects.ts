import type { Goal } from '../engine/pipeline/control.js';
import type { Effect, NewWork } from '../engine/pipeline/decision.js';
import { openTasksOf, planFirstTask, planRound, planSlices } from './goal.js';
import { archiveSprint } from './sprints.js';
import { release } from './transitions.js';
import type { Turn } from './turn.js';
import { wakeAnalyzer, wakeOrchestrator } from './wakes.js';

const PLANNERS: Record<NewWork, (turn: Turn, goal: Goal) => void> = {
  'first-task': planFirstTask,
  slices: planSlices,
  round: planRound,
  orchestration: wakeOrchestrator,
  'sprint-analysis': wakeAnalyzer,
};

/** Does to the ledger what the pipeline's workflow has decided. */
export function applyEffect(turn: Turn, effect: Effect): void {
  const { pipelineState } = turn;
  switch (effect.type) {
    case 'tell':
      return turn.tell(effect.action, effect.subject, effect.detail);
    case 'archive-goal':
      return void pipelineState.pastGoals.push(effect.goal);
    case 'archive-sprint':
      return archiveSprint(turn, effect.sprint);
    case 'archive-trip':
      return void pipelineState.breaker.history.push(effect.trip);
    case 'release':
      return effect.keys.forEach((key) => release(turn, key, 'resume'));
    case 'cancel-goal-tasks':
      return openTasksOf(turn, effect.goal).forEach(({ id }) =>
        turn.order(id, { type: 'cancel', reason: 'Its goal was closed.' }),
      );
    case 'forget-asked-checkpoint':
      return void delete pipelineState.askedCheckpoint;
    case 'plan':
      return PLANNERS[effect.work](turn, pipelineState.goal as Goal);
  }
}
