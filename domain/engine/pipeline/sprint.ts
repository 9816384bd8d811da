import type { Hold } from '../merge.js';
import { listSome } from '../text.js';
import {
  activeGoal,
  type CheckpointTrigger,
  type PipelineControl,
  type Sprint,
  type WaitingTransition,
} from './control.js';
import { Decision, type BoardFacts } from './decision.js';
import { awaitsPerson, joinStage, membersThatAre, type InstanceState } from './join.js';

/** These hold only the making of new tasks. Any other checkpoint parks the agents too. */
export const onlyHoldsTransitions = ({ checkpoint }: Sprint): boolean =>
  checkpoint?.trigger === 'PLANNING_COMPLETE' || checkpoint?.trigger === 'MANY_TO_ONE_READY';

export function closeSprint(
  { control, facts, effects }: Decision,
  status: 'COMPLETED' | 'ABORTED' = 'COMPLETED',
): void {
  const { sprint } = control;
  effects.push({ type: 'archive-sprint', sprint: { ...sprint, status, ended: facts.time } });
  control.sprint = {
    number: sprint.number + 1,
    goal: activeGoal(control)?.id,
    status: 'IN_PROGRESS',
  };
}

export function enterCheckpoint(
  { control, facts }: Decision,
  trigger: CheckpointTrigger,
  details: { reason?: string; byAgent?: boolean } = {},
): void {
  const checkpoint = { trigger, time: facts.time, ...details };
  control.sprint = { ...control.sprint, status: 'CHECKPOINT', checkpoint };
}

export function release({ effects }: Decision, instances: InstanceState[]): void {
  if (instances.length) effects.push({ type: 'release', keys: instances.map(({ key }) => key) });
}

/** A checkpoint that was asked for in the middle of a sprint does not end it. */
export function leaveCheckpoint(decision: Decision): void {
  const { control, facts } = decision;
  const trigger = control.sprint.checkpoint?.trigger;
  const goal = activeGoal(control);
  if (goal && trigger === 'INTEGRATION_EXHAUSTED') {
    goal.extraRounds += 1;
    goal.rounds = goal.rounds.map((round) => ({ ...round, isPassedOver: true }));
  }
  if (trigger === 'REQUESTED' && (facts.hasOpen || !control.sprint.started))
    control.sprint = { ...control.sprint, status: 'IN_PROGRESS', checkpoint: undefined };
  else closeSprint(decision);
}

export const awaitingPerson = ({ instances }: BoardFacts): InstanceState[] =>
  instances.filter((instance) => awaitsPerson(joinStage(instance)));

function dueCheckpoint(
  { control, facts }: Decision,
  isQuiet: boolean,
): CheckpointTrigger | undefined {
  const { config, time, isRunning } = facts;
  const waiting = awaitingPerson(facts);
  if (isQuiet && waiting.length) {
    const isJoin = waiting.every(({ route }) => route.cardinality === 'many-to-one');
    return isJoin ? 'MANY_TO_ONE_READY' : 'PLANNING_COMPLETE';
  }
  const age = Date.parse(time) - Date.parse(control.sprint.started ?? time);
  const isOverdue = age >= (config.sprintDeadlineMs ?? Infinity);
  return isRunning && !isQuiet && isOverdue ? 'DEADLINE' : undefined;
}

const shownToPerson = (instance: InstanceState): WaitingTransition => ({
  key: instance.key,
  transition: instance.route.name,
  to: instance.route.to,
  isShort: joinStage(instance) === 'short',
  lost: membersThatAre('lost', instance).length,
  task: membersThatAre('delivered', instance)[0] ?? '',
});

export function keepSprint(decision: Decision): void {
  const { control, facts } = decision;
  const hasDue = facts.instances.some((instance) => joinStage(instance) === 'due');
  const isQuiet = !facts.isMoving && !decision.hasWorkOnTheWay && !hasDue;
  const waiting = awaitingPerson(facts);
  const hasMovedOn = !waiting.length || facts.isWorkMoving;
  if (facts.isRunning && onlyHoldsTransitions(control.sprint) && hasMovedOn) closeSprint(decision);
  const trigger = control.sprint.status === 'IN_PROGRESS' && dueCheckpoint(decision, isQuiet);
  if (trigger) enterCheckpoint(decision, trigger);

  const { checkpoint } = control.sprint;
  const gated = waiting.filter((instance) => joinStage(instance) === 'gated');
  const passes = onlyHoldsTransitions(control.sprint)
    ? gated.length > 0
    : checkpoint?.byAgent || checkpoint?.trigger === 'DEADLINE';
  if (facts.isRunning && decision.resumesItself && passes) {
    release(decision, gated);
    leaveCheckpoint(decision);
  } else if (checkpoint) {
    control.waiting = waiting.map(shownToPerson);
  }
  control.waiting = control.waiting.filter(({ key }) => waiting.some((one) => one.key === key));
  if (facts.isRunning && !isQuiet) control.sprint.started ??= facts.time;
}

export function checkpointHold(control: PipelineControl): Hold | undefined {
  const { checkpoint, number } = control.sprint;
  if (!checkpoint || (onlyHoldsTransitions(control.sprint) && !control.waiting.length))
    return undefined;
  const names = listSome([...new Set(control.waiting.map(({ transition }) => transition))]);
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
