import type { Goal } from '../engine/pipeline/control.js';
import type { Effect, NewWork } from '../engine/pipeline/decision.js';
import { openTasksOf, planFirstTask, planRound, planSlices } from './goal.js';
import { archiveSprint } from './sprints.js';
import { release } from './transitions.js';
import type { BoardPass } from './board-pass.js';
import { wakeAnalyzer, wakeOrchestrator } from './wakes.js';

const PLANNERS: Record<NewWork, (pass: BoardPass, goal: Goal) => void> = {
  'first-task': planFirstTask,
  slices: planSlices,
  round: planRound,
  orchestration: wakeOrchestrator,
  'sprint-analysis': wakeAnalyzer,
};

/** Does to the ledger what the pipeline's workflow has decided. */
export function applyEffect(pass: BoardPass, effect: Effect): void {
  const { pipelineState } = pass;
  switch (effect.type) {
    case 'tell':
      return pass.tell(effect.action, effect.subject, effect.detail);
    case 'archive-goal':
      return void pipelineState.pastGoals.push(effect.goal);
    case 'archive-sprint':
      return archiveSprint(pass, effect.sprint);
    case 'archive-trip':
      return void pipelineState.breaker.history.push(effect.trip);
    case 'release':
      return effect.keys.forEach((key) => release(pass, key, 'resume'));
    case 'cancel-goal-tasks':
      return openTasksOf(pass, effect.goal).forEach(({ id }) =>
        pass.order(id, { type: 'cancel', reason: 'Its goal was closed.' }),
      );
    case 'forget-asked-checkpoint':
      return void delete pipelineState.askedCheckpoint;
    case 'plan':
      return PLANNERS[effect.work](pass, pipelineState.goal as Goal);
  }
}
