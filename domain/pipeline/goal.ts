import { LizaError } from '../engine/errors.js';
import type { Goal } from '../engine/pipeline/control.js';
import type { GoalFacts } from '../engine/pipeline/decision.js';
import { isDelivered, statusOf, type Task } from '../engine/task/task.js';
import { listSome } from '../engine/text.js';
import {
  analysisPairsOf,
  defaultPairOf,
  entryPointsOf,
  rootAbove,
  slugOf,
  taskTypeOf,
} from '../input/pipeline/graph.js';
import type { Pipeline } from '../input/pipeline/schema.js';
import type { BoardPass } from './board-pass.js';
import { groupBy } from './patterns/evidence.js';

function entryPairOf(pipeline: Pipeline, { entryPoint = '' }: Goal): string {
  const entries = entryPointsOf(pipeline);
  return entries.get(entryPoint) ?? [...entries.values()][0] ?? defaultPairOf(pipeline);
}

/** Where the person has named the entry point, only a root pair above it is left to decide on. */
export const hasChoiceOfStart = (pipeline: Pipeline, goal: Goal): boolean =>
  !entryPointsOf(pipeline).has(goal.entryPoint ?? '') ||
  Boolean(rootAbove(pipeline, entryPairOf(pipeline, goal)));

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
  pass: BoardPass,
  goal: Goal,
  pair: string,
  suffix: string,
  description: string,
  doneWhen: string,
): string {
  const { pipeline } = pass.view;
  return pass.plan({
    ...{ description, doneWhen, goal: goal.id, specRef: goal.specRef },
    ...{ rolePair: pair, type: taskTypeOf(pipeline, pair) },
    id: `${goal.id}-${slugOf(pipeline, pair)}${suffix}`,
  });
}

export function planFirstTask(pass: BoardPass, goal: Goal): void {
  const doneWhen = `All that ${goal.specRef} asks for is covered.`;
  planFor(pass, goal, entryPairOf(pass.view.pipeline, goal), '', goal.description, doneWhen);
}

const FINDINGS = 'Each fault that was found is an entry of the output, and no fault is missed.';

const deliveredFor = ({ view }: BoardPass, goal: Goal): Task[] =>
  view.tasks.those(`of goal ${goal.id}`).filter(({ phase }) => isDelivered(phase));

/** With two plans or more, each that led to several tasks is first looked at by itself. */
function unslicedPlans(pass: BoardPass, goal: Goal): [plan: string, tasks: Task[]][] {
  const { slices } = analysisPairsOf(pass.view.pipeline);
  const own = pass.view.tasks.those(`of goal ${goal.id}`);
  if (!slices.length || own.some(({ pair }) => slices.includes(pair.name))) return [];
  const coded = deliveredFor(pass, goal).filter(({ type }) => type === 'coding');
  const plans = groupBy(coded, ({ parents }) => parents?.[0]);
  return plans.length > 1 ? plans.filter(([, tasks]) => tasks.length > 1) : [];
}

export function planSlices(pass: BoardPass, goal: Goal): void {
  const plans = unslicedPlans(pass, goal);
  for (const pair of analysisPairsOf(pass.view.pipeline).slices) {
    for (const [index, [id, tasks]] of plans.entries()) {
      const ids = tasks.map((task) => task.id);
      const description = `Check that the tasks of plan ${id} work together\n\nThey are ${listSome(ids, 30)}.`;
      planFor(pass, goal, pair, `-${index}`, description, FINDINGS);
    }
  }
}

/** Gives the goal's newest round its tasks. */
export function planRound(pass: BoardPass, goal: Goal): void {
  const number = goal.rounds.length;
  const description = `Analyse the merged work as a whole, round ${number}\n\nThe goal: ${goal.description}`;
  for (const pair of analysisPairsOf(pass.view.pipeline).wholes)
    goal.rounds.at(-1)?.tasks.push(planFor(pass, goal, pair, `-${number}`, description, FINDINGS));
}

/** A small goal that went straight to one coder has no seams, and that task's review saw all of it. */
function isOneChange({ view }: BoardPass, goal: Goal): boolean {
  const work = view.tasks.those(`of goal ${goal.id}`).filter(({ agenda }) => !agenda);
  return work.length === 1;
}

export function resultOf(pass: BoardPass, goal: Goal): GoalFacts['result'] {
  const delivered = deliveredFor(pass, goal);
  const { wholes } = analysisPairsOf(pass.view.pipeline);
  const isClean = (id: string): boolean => {
    const task = pass.find(id);
    return task !== undefined && statusOf(task) === task.pair.cleanState;
  };
  // Any other analysis, such as an audit, looks for more than seams.
  const isWanted = wholes.some((pair) => pair !== 'integration-pair' || !isOneChange(pass, goal));
  return {
    hasDelivered: delivered.length > 0,
    needsAnalysis: isWanted && delivered.some(({ type }) => type === 'coding'),
    needsSlices: unslicedPlans(pass, goal).length > 0,
    isLastRoundClean: goal.rounds.at(-1)?.tasks.every(isClean) ?? false,
  };
}

export const openTasksOf = ({ view }: BoardPass, goal: string): Task[] =>
  view.tasks.those('open').filter((task) => task.goal === goal);
