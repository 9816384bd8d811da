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
import type { BoardPass } from './board-pass.js';
import { orchestratorStanding, sprintToAnalyse } from './wakes.js';

// So that the facts fit in a payload. The rest follow as these fire.
const MOST_INSTANCES = 500;

function patternsIn(pass: BoardPass): Pattern[] {
  const { config, tasks } = pass.view;
  const { breaker, anomalies } = pass.pipelineState;
  if (breaker.tripped) return [];
  const settings = { ...config.breaker, maxAgents: config.maxAgents };
  const { mutedUntil } = breaker;
  const patterns = findPatterns({ anomalies, tasks: tasks.witnesses(), mutedUntil, settings });
  for (const { key, name, summary, response } of patterns) {
    if (response !== 'WARNING' || breaker.warned.includes(key)) continue;
    breaker.warned.push(key);
    pass.tell('pattern_warning', key, `${name}: ${summary}`);
  }
  return patterns;
}

function goalFacts(pass: BoardPass, goal: Goal, isForCommand?: boolean): GoalFacts {
  const { tasks } = pass.view;
  const work = isForCommand ? openTasksOf(pass, goal.id).filter(({ agenda }) => !agenda) : [];
  return {
    hasTasks: tasks.hasAny(`of goal ${goal.id}`),
    unfinished: listSome(work.map(({ id }) => id)),
    result: tasks.hasAny('open') ? undefined : resultOf(pass, goal),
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
  pass: BoardPass,
  { isForCommand, ...given }: Pick<BoardFacts, 'isRunning' | 'tip'> & { isForCommand?: boolean },
): BoardFacts | undefined {
  const { pipelineState, view } = pass;
  hearReports(pass);
  watchSpecs(pass);
  tendForks(pass);
  if (pipelineState.planned.length) return undefined;
  const { sprint, goal, pastGoals, orders, askedCheckpoint } = pipelineState;
  if (sprint.checkpoint) sprint.summary = summaryOf(pass, sprint);
  const { autoResume, sprintDeadlineMs, maxIntegrationRounds } = view.config;
  const active = activeGoal(pipelineState);
  return {
    ...given,
    time: view.time,
    config: { autoResume, sprintDeadlineMs, maxIntegrationRounds },
    patterns: patternsIn(pass),
    instances: instancesOf(pass)
      .sort((a, b) => urgencyOf(b) - urgencyOf(a))
      .slice(0, MOST_INSTANCES),
    hasOpen: view.tasks.hasAny('open'),
    isMoving: pass.isMoving(),
    isWorkMoving: pass.isMoving(({ agenda }) => !agenda),
    hasOrders: orders.length > 0,
    orchestrator: orchestratorStanding(pass),
    isAnalyzerWanted: sprintToAnalyse(pass) !== undefined,
    askedCheckpoint,
    nextGoalId: `goal-${pastGoals.length + (goal ? 2 : 1)}`,
    goal: active && goalFacts(pass, active, isForCommand),
  };
}
