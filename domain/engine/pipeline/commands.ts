import { headline } from '../text.js';
import { activeGoal, type Goal } from './control.js';
import { Decision } from './decision.js';
import { endGoal } from './goal.js';
import {
  awaitingPerson,
  closeSprint,
  enterCheckpoint,
  leaveCheckpoint,
  onlyHoldsTransitions,
  release,
} from './sprint.js';

type NewGoal = Pick<Goal, 'description' | 'specRef' | 'entryPoint' | 'autoResume' | 'noFollowUp'>;

/** What a person asks of the goal, the sprint or the breaker. */
export type ControlCommand =
  | ({ type: 'set-goal' } & NewGoal)
  | { type: 'close-goal'; abort: boolean }
  | { type: 'checkpoint'; reason?: string }
  /** After a pause, the person has not been shown the transitions that wait. */
  | { type: 'resume'; afterPause: boolean };

export const isControlCommand = (command: { type: string }): command is ControlCommand =>
  ['set-goal', 'close-goal', 'checkpoint', 'resume'].includes(command.type);

function setGoal(decision: Decision, wanted: NewGoal): string | void {
  const { control, facts, effects } = decision;
  const { description, specRef, entryPoint, autoResume, noFollowUp } = wanted;
  const active = activeGoal(control);
  if (active) {
    const isSame =
      active.description === description &&
      active.specRef === specRef &&
      active.entryPoint === entryPoint;
    if (isSame) return;
    return (
      `The goal "${headline(active.description)}" is not finished. ` +
      'Finish it with liza run, or end it with liza close-goal --abort.'
    );
  }
  if (control.goal) effects.push({ type: 'archive-goal', goal: control.goal });
  const id = facts.nextGoalId;
  control.goal = {
    ...{ id, description, specRef, entryPoint, created: facts.time, status: 'IN_PROGRESS' },
    ...{ autoResume, noFollowUp, isPlanned: false, rounds: [], extraRounds: 0 },
  };
  if (control.sprint.started) closeSprint(decision);
  control.sprint.goal = id;
  decision.tell('goal_set', id, headline(description));
}

function closeGoal(decision: Decision, abort: boolean): string | void {
  const goal = activeGoal(decision.control);
  if (!goal) return 'No goal is under way. Set one with liza init "…" --spec FILE.';
  const unfinished = decision.facts.goal?.unfinished;
  if (unfinished && !abort)
    return `The goal has unfinished tasks: ${unfinished}. Add --abort to cancel them; their work is saved.`;
  decision.effects.push({ type: 'cancel-goal-tasks', goal: goal.id });
  endGoal(decision, goal, abort ? 'ABORTED' : 'COMPLETED');
}

function checkpoint(decision: Decision, reason?: string): void {
  const { sprint } = decision.control;
  const isHeld = sprint.checkpoint && !sprint.checkpoint.byAgent;
  const isIdle = !decision.facts.isMoving && !decision.resumesItself;
  if (isHeld && (isIdle || !onlyHoldsTransitions(sprint))) return;
  enterCheckpoint(decision, 'REQUESTED', { reason });
}

function resume(decision: Decision, afterPause: boolean): void {
  const { control, facts, effects } = decision;
  const { breaker, sprint } = control;
  if (breaker.tripped) {
    effects.push({ type: 'archive-trip', trip: { ...breaker.tripped, resumed: facts.time } });
    control.breaker = { mutedUntil: facts.time };
  }
  if (afterPause && !sprint.checkpoint) return;
  const shown = new Set(control.waiting.map(({ key }) => key));
  const seen = awaitingPerson(facts).filter(({ key }) => shown.has(key));
  release(decision, seen);
  if (sprint.checkpoint) leaveCheckpoint(decision);
}

/** Gives the reason if the command does not apply. */
export function applyControlCommand(decision: Decision, command: ControlCommand): string | void {
  switch (command.type) {
    case 'set-goal':
      return setGoal(decision, command);
    case 'close-goal':
      return closeGoal(decision, command.abort);
    case 'checkpoint':
      return checkpoint(decision, command.reason);
    case 'resume':
      return resume(decision, command.afterPause);
  }
}
