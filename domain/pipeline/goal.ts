import { LizaError } from '../engine/errors.js';
import { analysisPairsOf, defaultPairOf, entryPointsOf } from '../input/pipeline/graph.js';
import { slugOf, taskTypeOf } from '../input/pipeline/graph.js';
import type { Pipeline } from '../input/pipeline/schema.js';
import { isDelivered, statusOf, type Task } from '../engine/task/task.js';
import { headline, listSome } from '../engine/text.js';
import { activeGoal, type Goal, type Round } from './state.js';
import { instancesOf } from './transitions.js';
import { closeSprint, enterCheckpoint } from './sprints.js';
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
  goal.isPlanned = true;
}

export function endGoal(turn: Turn, goal: Goal, status: 'COMPLETED' | 'ABORTED'): void {
  Object.assign(goal, { status, ended: turn.scene.time });
  closeSprint(turn, status);
  turn.tell(`goal_${status.toLowerCase()}`, goal.id, headline(goal.description));
}

const FINDINGS = 'Each fault that was found is an entry of the output, and no fault is missed.';

/** With two plans or more, each that led to several tasks is first looked at by itself. */
function planSlices(turn: Turn, goal: Goal, coded: Task[]): boolean {
  const { slices } = analysisPairsOf(turn.scene.pipeline);
  if (turn.scene.tasks.those(`of goal ${goal.id}`).some(({ pair }) => slices.includes(pair.name)))
    return false;
  const plans = [...new Set(coded.flatMap(({ parents }) => parents?.[0] ?? []))].map((id) => ({
    id,
    tasks: coded.filter(({ parents }) => parents?.[0] === id),
  }));
  const large = plans.length > 1 ? plans.filter(({ tasks }) => tasks.length > 1) : [];
  for (const pair of slices) {
    for (const [index, { id, tasks }] of large.entries()) {
      const names = listSome(
        tasks.map((task) => task.id),
        30,
      );
      const description = `Check that the tasks of plan ${id} work together\n\nThey are ${names}.`;
      planFor(turn, goal, pair, `-${index}`, description, FINDINGS);
    }
  }
  return slices.length > 0 && large.length > 0;
}

const isClean = (turn: Turn, round: Round): boolean =>
  round.tasks.every((id) => {
    const task = turn.find(id);
    return task && statusOf(task) === task.pair.cleanState;
  });

/** Once nothing of the goal is left to do, it is analysed until a round finds the branch clean. */
export function integrate(turn: Turn): void {
  const { pipelineState, scene } = turn;
  const { tip, config, pipeline } = scene;
  const goal = activeGoal(pipelineState);
  if (!goal?.isPlanned || !tip || pipelineState.sprint.checkpoint) return;
  const isPending = instancesOf(turn).some(({ stage }) => stage !== 'void');
  if (scene.tasks.hasAny('open') || turn.hasWorkOnTheWay || isPending) return;

  const delivered = scene.tasks
    .those(`of goal ${goal.id}`)
    .filter(({ phase }) => isDelivered(phase));
  const coded = delivered.filter(({ type }) => type === 'coding');
  const { wholes } = analysisPairsOf(pipeline);
  if (!goal.rounds.length && planSlices(turn, goal, coded)) return;
  const last = goal.rounds.at(-1);
  const isUnchanged = last?.commit === tip;
  if (!coded.length || !wholes.length || (isUnchanged && isClean(turn, last))) {
    return endGoal(turn, goal, delivered.length ? 'COMPLETED' : 'ABORTED');
  }
  // The analysis or its fixes were dropped, and another round would only find the same.
  const isFruitless = isUnchanged && !last.isPassedOver;
  if (isFruitless || goal.rounds.length >= config.maxIntegrationRounds + goal.extraRounds) {
    return enterCheckpoint(turn, 'INTEGRATION_EXHAUSTED');
  }
  const round = goal.rounds.length + 1;
  const description = `Analyse the merged work as a whole, round ${round}\n\nThe goal: ${goal.description}`;
  const tasks = wholes.map((pair) => planFor(turn, goal, pair, `-${round}`, description, FINDINGS));
  goal.rounds.push({ commit: tip, tasks });
}
