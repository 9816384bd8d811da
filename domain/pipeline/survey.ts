import { activeGoal, type Goal, type Pattern } from '../engine/pipeline/control.js';
import type { BoardFacts, GoalFacts } from '../engine/pipeline/decision.js';
import { awaitsPerson, joinStage, type InstanceState } from '../engine/pipeline/join.js';
import { listSome } from '../engine/text.js';
import { watchSpecs } from './drift.js';
import { tendForks } from './forks.js';
import { openTasksOf, resultOf } from './goal.js';
import { findPatterns } from './patterns.js';
import { hearReports } from './reports.js';
import { summaryOf } from './sprints.js';
import { instancesOf } from './transitions.js';
import type { Turn } from './turn.js';
import { orchestratorStanding, sprintToAnalyse } from './wakes.js';

// So that the facts fit in a payload. The rest follow as these fire.
const MOST_INSTANCES = 500;

function patternsIn(turn: Turn): Pattern[] {
  const { config, tasks } = turn.scene;
  const { breaker, anomalies } = turn.pipelineState;
  if (breaker.tripped) return [];
  const settings = { ...config.breaker, maxAgents: config.maxAgents };
  const { mutedUntil } = breaker;
  const patterns = findPatterns({ anomalies, tasks: tasks.witnesses(), mutedUntil, settings });
  for (const { key, name, summary, response } of patterns) {
    if (response !== 'WARNING' || breaker.warned.includes(key)) continue;
    breaker.warned.push(key);
    turn.tell('pattern_warning', key, `${name}: ${summary}`);
  }
  return patterns;
}

function goalFacts(turn: Turn, goal: Goal, isForCommand?: boolean): GoalFacts {
  const { tasks } = turn.scene;
  const work = isForCommand ? openTasksOf(turn, goal.id).filter(({ agenda }) => !agenda) : [];
  return {
    hasTasks: tasks.hasAny(`of goal ${goal.id}`),
    unfinished: listSome(work.map(({ id }) => id)),
    result: tasks.hasAny('open') ? undefined : resultOf(turn, goal),
  };
}

function urgencyOf(instance: InstanceState): number {
  const stage = joinStage(instance);
  return stage === 'due' ? 3 : awaitsPerson(stage) ? 2 : Number(stage !== 'void');
}

/**
 * Takes in reports, changed specs and forks, and then sums the board up. Undefined if that planned
 * tasks: they change the facts, so ask again once they are on the board.
 */
export function survey(
  turn: Turn,
  { isForCommand, ...given }: Pick<BoardFacts, 'isRunning' | 'tip'> & { isForCommand?: boolean },
): BoardFacts | undefined {
  const { pipelineState, scene } = turn;
  hearReports(turn);
  watchSpecs(turn);
  tendForks(turn);
  if (pipelineState.planned.length) return undefined;
  const { sprint, goal, pastGoals, orders, askedCheckpoint } = pipelineState;
  if (sprint.checkpoint) sprint.summary = summaryOf(turn, sprint);
  const { autoResume, sprintDeadlineMs, maxIntegrationRounds } = scene.config;
  const active = activeGoal(pipelineState);
  return {
    ...given,
    time: scene.time,
    config: { autoResume, sprintDeadlineMs, maxIntegrationRounds },
    patterns: patternsIn(turn),
    instances: instancesOf(turn)
      .sort((a, b) => urgencyOf(b) - urgencyOf(a))
      .slice(0, MOST_INSTANCES),
    hasOpen: scene.tasks.hasAny('open'),
    isMoving: turn.isMoving(),
    isWorkMoving: turn.isMoving(({ agenda }) => !agenda),
    hasOrders: orders.length > 0,
    orchestrator: orchestratorStanding(turn),
    isAnalyzerWanted: sprintToAnalyse(turn) !== undefined,
    askedCheckpoint,
    nextGoalId: `goal-${pastGoals.length + (goal ? 2 : 1)}`,
    goal: active && goalFacts(turn, active, isForCommand),
  };
}
