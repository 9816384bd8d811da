import { LizaError } from '../engine/errors.js';
import type { Goal } from '../engine/pipeline/control.js';
import type { GoalFacts } from '../engine/pipeline/decision.js';
import { isDelivered, statusOf, type Task } from '../engine/task/task.js';
import { listSome } from '../engine/text.js';
import {
  analysisPairsOf,
  defaultPairOf,
  entryPointsOf,
  slugOf,
  taskTypeOf,
} from '../input/pipeline/graph.js';
import type { Pipeline } from '../input/pipeline/schema.js';
import { groupBy } from './patterns/evidence.js';
import type { Turn } from './turn.js';

function entryPairOf(pipeline: Pipeline, { entryPoint = '' }: Goal): string {
  const entries = entryPointsOf(pipeline);
  return entries.get(entryPoint) ?? [...entries.values()][0] ?? defaultPairOf(pipeline);
}

/** The pair of an orchestrator's task that names none. */
export function usualPairOf(pipeline: Pipeline, goal?: Goal): string | undefined {
  try {
    return goal && !goal.isPlanned ? entryPairOf(pipeline, goal) : defaultPairOf(pipeline);
  } catch (error) {
    if (error instanceof LizaError) return undefined;
    throw error;
  }
}

function planFor(
  turn: Turn,
  goal: Goal,
  pair: string,
  suffix: string,
  description: string,
  doneWhen: string,
): string {
  const { pipeline } = turn.scene;
  return turn.plan({
    ...{ description, doneWhen, goal: goal.id, specRef: goal.specRef },
    ...{ rolePair: pair, type: taskTypeOf(pipeline, pair) },
    id: `${goal.id}-${slugOf(pipeline, pair)}${suffix}`,
  });
}

export function planFirstTask(turn: Turn, goal: Goal): void {
  const doneWhen = `All that ${goal.specRef} asks for is covered.`;
  planFor(turn, goal, entryPairOf(turn.scene.pipeline, goal), '', goal.description, doneWhen);
}

const FINDINGS = 'Each fault that was found is an entry of the output, and no fault is missed.';

const deliveredFor = ({ scene }: Turn, goal: Goal): Task[] =>
  scene.tasks.those(`of goal ${goal.id}`).filter(({ phase }) => isDelivered(phase));

/** With two plans or more, each that led to several tasks is first looked at by itself. */
function unslicedPlans(turn: Turn, goal: Goal): [plan: string, tasks: Task[]][] {
  const { slices } = analysisPairsOf(turn.scene.pipeline);
  const own = turn.scene.tasks.those(`of goal ${goal.id}`);
  if (!slices.length || own.some(({ pair }) => slices.includes(pair.name))) return [];
  const coded = deliveredFor(turn, goal).filter(({ type }) => type === 'coding');
  const plans = groupBy(coded, ({ parents }) => parents?.[0]);
  return plans.length > 1 ? plans.filter(([, tasks]) => tasks.length > 1) : [];
}

export function planSlices(turn: Turn, goal: Goal): void {
  const plans = unslicedPlans(turn, goal);
  for (const pair of analysisPairsOf(turn.scene.pipeline).slices) {
    for (const [index, [id, tasks]] of plans.entries()) {
      const ids = tasks.map((task) => task.id);
      const description = `Check that the tasks of plan ${id} work together\n\nThey are ${listSome(ids, 30)}.`;
      planFor(turn, goal, pair, `-${index}`, description, FINDINGS);
    }
  }
}

/** Gives the goal's newest round its tasks. */
export function planRound(turn: Turn, goal: Goal): void {
  const number = goal.rounds.length;
  const description = `Analyse the merged work as a whole, round ${number}\n\nThe goal: ${goal.description}`;
  for (const pair of analysisPairsOf(turn.scene.pipeline).wholes)
    goal.rounds.at(-1)?.tasks.push(planFor(turn, goal, pair, `-${number}`, description, FINDINGS));
}

export function resultOf(turn: Turn, goal: Goal): GoalFacts['result'] {
  const delivered = deliveredFor(turn, goal);
  const { wholes } = analysisPairsOf(turn.scene.pipeline);
  const isClean = (id: string): boolean => {
    const task = turn.find(id);
    return task !== undefined && statusOf(task) === task.pair.cleanState;
  };
  return {
    hasDelivered: delivered.length > 0,
    needsAnalysis: wholes.length > 0 && delivered.some(({ type }) => type === 'coding'),
    needsSlices: unslicedPlans(turn, goal).length > 0,
    isLastRoundClean: goal.rounds.at(-1)?.tasks.every(isClean) ?? false,
  };
}

export const openTasksOf = ({ scene }: Turn, goal: string): Task[] =>
  scene.tasks.those('open').filter((task) => task.goal === goal);
