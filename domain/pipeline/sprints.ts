import type { Hold } from '../engine/merge.js';
import { isDelivered, isTerminal, statusOf } from '../engine/task/task.js';
import { count, headline, listSome } from '../engine/text.js';
import { sumUsage } from '../engine/budget/usage.js';
import { activeGoal, type CheckpointTrigger, type Sprint, type SprintSummary } from './state.js';
import { instancesOf, type TransitionInstance } from './transitions.js';
import { awaitsPerson } from '../engine/pipeline/join.js';
import type { Turn } from './turn.js';

const MOST_LISTED = 200;

/** These hold only the making of new tasks. Any other checkpoint parks the agents too. */
export const onlyHoldsTransitions = ({ checkpoint }: Sprint): boolean =>
  checkpoint?.trigger === 'PLANNING_COMPLETE' || checkpoint?.trigger === 'MANY_TO_ONE_READY';

function summaryOf({ pipelineState, scene }: Turn): SprintSummary {
  const tasks = scene.tasks.all();
  const since = Date.parse(pipelineState.sprint.started ?? '');
  const isWithin = (time: string): boolean => Date.parse(time) >= since;
  const work = tasks.filter(({ agenda }) => !agenda);
  const events = work.flatMap(({ history }) => history).filter(({ time }) => isWithin(time));
  const times = (...names: string[]): number =>
    events.filter(({ event }) => names.includes(event)).length;
  const made = work.filter(
    ({ phase, history }) =>
      isDelivered(phase) &&
      history.some(({ event, time }) => /^(merged|concluded)$/.test(event) && isWithin(time)),
  );
  const runs = tasks.flatMap((task) => task.runs).filter(({ ended }) => isWithin(ended));
  const [approvals, rejections] = [times('approved', 'review_verdict_approved'), times('rejected')];
  const verdicts = approvals + rejections;
  const blocked = work.filter(({ phase }) => phase.name === 'blocked').length;
  return {
    made: made.slice(0, MOST_LISTED).map((task) => ({
      ...{ id: task.id, rolePair: task.pair.name, status: statusOf(task) },
      summary: headline(task.description),
    })),
    toRead: [...new Set(made.flatMap(({ documents = [] }) => documents))].slice(0, MOST_LISTED),
    usage: sumUsage(runs.map(({ usage }) => usage)),
    metrics: {
      tasks_done: made.length,
      tasks_in_progress: work.filter((task) => !isTerminal(task)).length - blocked,
      tasks_blocked: blocked,
      iterations_total: times('claimed', 'claimed_for_integration_fix'),
      review_cycles_total: rejections,
      review_verdict_approvals: approvals,
      review_verdict_rejections: rejections,
      review_verdict_count: verdicts,
      review_verdict_approval_rate_percent: verdicts
        ? Math.round((100 * approvals) / verdicts)
        : null,
      task_submitted_for_review_count: times('submitted_for_review'),
    },
  };
}

export function closeSprint(turn: Turn, status: 'COMPLETED' | 'ABORTED' = 'COMPLETED'): void {
  const { pipelineState, scene } = turn;
  const { sprint } = pipelineState;
  const summary = summaryOf(turn);
  pipelineState.pastSprints.push({ ...sprint, status, ended: scene.time, summary });
  pipelineState.sprint = {
    number: sprint.number + 1,
    goal: activeGoal(pipelineState)?.id,
    status: 'IN_PROGRESS',
  };
  const done = count(summary.metrics.tasks_done ?? 0, 'task');
  turn.tell('sprint_closed', sprint.number, `Sprint ${sprint.number} delivered ${done}.`);
}

export function enterCheckpoint(
  turn: Turn,
  trigger: CheckpointTrigger,
  details: { reason?: string; byAgent?: boolean } = {},
): void {
  const checkpoint = { trigger, time: turn.scene.time, ...details };
  turn.pipelineState.sprint = { ...turn.pipelineState.sprint, status: 'CHECKPOINT', checkpoint };
}

export function release(
  turn: Turn,
  instances: TransitionInstance[],
  released: 'proceed' | 'resume',
): void {
  for (const { key } of instances)
    turn.pipelineState.instances[key] = { ...turn.pipelineState.instances[key], released };
}

/** A checkpoint that was asked for in the middle of a sprint does not end it. */
export function leaveCheckpoint(turn: Turn): void {
  const { pipelineState } = turn;
  const trigger = pipelineState.sprint.checkpoint?.trigger;
  const goal = activeGoal(pipelineState);
  if (goal && trigger === 'INTEGRATION_EXHAUSTED') {
    goal.extraRounds += 1;
    goal.rounds = goal.rounds.map((round) => ({ ...round, isPassedOver: true }));
  }
  const goesOn =
    trigger === 'REQUESTED' && (turn.scene.tasks.hasAny('open') || !pipelineState.sprint.started);
  if (goesOn)
    pipelineState.sprint = {
      ...pipelineState.sprint,
      status: 'IN_PROGRESS',
      checkpoint: undefined,
    };
  else closeSprint(turn);
}

function dueCheckpoint(
  turn: Turn,
  instances: TransitionInstance[],
  isQuiet: boolean,
): CheckpointTrigger | undefined {
  const { config, time, isRunning } = turn.scene;
  const waiting = instances.filter(({ stage }) => awaitsPerson(stage));
  if (isQuiet && waiting.length) {
    const isJoin = waiting.every(({ route }) => route.cardinality === 'many-to-one');
    return isJoin ? 'MANY_TO_ONE_READY' : 'PLANNING_COMPLETE';
  }
  const age = Date.parse(time) - Date.parse(turn.pipelineState.sprint.started ?? time);
  return isRunning && !isQuiet && age >= (config.sprintDeadlineMs ?? Infinity)
    ? 'DEADLINE'
    : undefined;
}

export function keepSprint(turn: Turn): void {
  const { pipelineState, scene } = turn;
  const instances = instancesOf(turn);
  const isQuiet =
    !turn.isMoving() && !turn.hasWorkOnTheWay && !instances.some(({ stage }) => stage === 'due');
  const waiting = instances.filter(({ stage }) => awaitsPerson(stage));

  const hasMovedOn = !waiting.length || turn.isMoving(({ agenda }) => !agenda);
  if (scene.isRunning && onlyHoldsTransitions(pipelineState.sprint) && hasMovedOn)
    closeSprint(turn);
  const trigger =
    pipelineState.sprint.status === 'IN_PROGRESS' && dueCheckpoint(turn, instances, isQuiet);
  if (trigger) enterCheckpoint(turn, trigger);

  const { checkpoint } = pipelineState.sprint;
  const gated = waiting.filter(({ stage }) => stage === 'gated');
  const passes = onlyHoldsTransitions(pipelineState.sprint)
    ? gated.length > 0
    : checkpoint?.byAgent || checkpoint?.trigger === 'DEADLINE';
  if (scene.isRunning && turn.isOn('autoResume') && passes) {
    release(turn, gated, 'resume');
    leaveCheckpoint(turn);
  } else if (checkpoint) {
    pipelineState.sprint.summary = summaryOf(turn);
    pipelineState.waiting = waiting.map(({ key, route, members, stage, joinCount }) => ({
      ...{
        key,
        transition: route.name,
        to: route.to,
        isShort: stage === 'short',
        lost: joinCount.lost,
      },
      task: members.find(({ phase }) => isDelivered(phase))?.id ?? '',
    }));
  }
  pipelineState.waiting = pipelineState.waiting.filter(({ key }) =>
    waiting.some((one) => one.key === key),
  );
  if (scene.isRunning && !isQuiet) pipelineState.sprint.started ??= scene.time;
}

export function checkpointHold({ pipelineState }: Turn): Hold | undefined {
  const { checkpoint, number } = pipelineState.sprint;
  if (!checkpoint || (onlyHoldsTransitions(pipelineState.sprint) && !pipelineState.waiting.length))
    return undefined;
  const names = listSome([...new Set(pipelineState.waiting.map(({ transition }) => transition))]);
  const why: Record<CheckpointTrigger, string> = {
    PLANNING_COMPLETE: `its plans wait for your reading (${names})`,
    MANY_TO_ONE_READY: `its tasks wait to be joined (${names})`,
    REQUESTED: `${checkpoint.byAgent ? 'the orchestrator' : 'you'} asked for one`,
    DEADLINE: 'it has passed sprint_deadline',
    INTEGRATION_EXHAUSTED: 'no round of integration analysis has found the result clean',
  };
  const isExhausted = checkpoint.trigger === 'INTEGRATION_EXHAUSTED';
  return {
    kind: 'checkpoint',
    reason:
      `Sprint ${number} is at a checkpoint: ${why[checkpoint.trigger]}. ${checkpoint.reason ?? ''}`.trim(),
    next: isExhausted ? 'liza resume for one more round, or liza close-goal' : 'liza resume',
  };
}
