import { headline } from '../text.js';
import { activeGoal, type Goal } from './control.js';
import { Decision } from './decision.js';
import { joinStage } from './join.js';
import { closeSprint, enterCheckpoint } from './sprint.js';

export function endGoal(decision: Decision, goal: Goal, status: 'COMPLETED' | 'ABORTED'): void {
  Object.assign(goal, { status, ended: decision.facts.time });
  closeSprint(decision, status);
  decision.tell(`goal_${status.toLowerCase()}`, goal.id, headline(goal.description));
}

/** The orchestrator runs only when there is something to judge. With none, the goal's first task is made plainly. */
export function planWhatIsWanted(decision: Decision): void {
  const { facts, control } = decision;
  const goal = activeGoal(control);
  if (goal) {
    goal.isPlanned ||= Boolean(facts.goal?.hasTasks);
    goal.baseCommit ??= facts.tip;
  }
  // It must see the board as its last orders left it.
  if (!facts.isRunning || facts.hasOrders || facts.orchestrator === 'at-work') return;
  if (facts.orchestrator === 'wanted') return decision.plan('orchestration');
  if (!goal || goal.isPlanned) return;
  decision.plan('first-task');
  goal.isPlanned = true;
}

/** Once nothing of the goal is left to do, it is analysed until a round finds the branch clean. */
export function integrate(decision: Decision): void {
  const { control, facts } = decision;
  const { tip, config, instances } = facts;
  const goal = activeGoal(control);
  const result = facts.goal?.result;
  if (!goal?.isPlanned || !tip || !result || control.sprint.checkpoint) return;
  if (decision.hasWorkOnTheWay || instances.some((one) => joinStage(one) !== 'void')) return;
  if (!goal.rounds.length && result.needsSlices) return decision.plan('slices');

  const last = goal.rounds.at(-1);
  const isUnchanged = last?.commit === tip;
  if (!result.needsAnalysis || (isUnchanged && result.isLastRoundClean))
    return endGoal(decision, goal, result.hasDelivered ? 'COMPLETED' : 'ABORTED');
  // The analysis or its fixes were dropped, and another round would only find the same.
  const isFruitless = isUnchanged && !last.isPassedOver;
  if (isFruitless || goal.rounds.length >= config.maxIntegrationRounds + goal.extraRounds)
    return enterCheckpoint(decision, 'INTEGRATION_EXHAUSTED');
  goal.rounds.push({ commit: tip, tasks: [] });
  decision.plan('round');
}
