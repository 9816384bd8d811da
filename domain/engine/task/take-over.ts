import { outputOf } from '../role-pair.js';
import { previewForPerson, type Text } from '../text.js';
import { IllegalTransition, type Moment, type TaskCommand } from './events.js';
import { block, log, refuse, tell } from './moves.js';
import { isTerminal, NO_STREAKS, UNJUDGED, type Assignment, type Task } from './task.js';

// Reviewers read it too, and must not take it for a plea.
const NOTE =
  'I took this task over for a while, so its files may hold changes of mine. Read them as they ' +
  'are now, and hold my changes to the same standard as any others.';

/** These leave a blocked task as it is. */
const HARMLESS: TaskCommand['type'][] = ['set-aside', 'release', 'halt', 'budget-raised'];

export const isTakeoverCommand = ({ type }: TaskCommand): boolean =>
  type === 'take-over' || type === 'end-takeover';

/** The person who has its worktree, or had it when their terminal closed. */
export const takenOverBy = ({ phase }: Assignment): string | undefined =>
  phase.name === 'blocked' ? phase.takenOverBy : undefined;

export const takeoversOf = ({ history }: Task): { by: string; time: string }[] =>
  history.flatMap(({ event, agent = '', time }) =>
    event === 'taken_over' || event === 'handed_in' ? { by: agent, time } : [],
  );

export const submitByHand = (id: string): string => `liza takeover ${id} --no-open --then submit`;

/** Nothing may start an agent in a worktree that a person has, or remove it. */
export function assertLeftToPerson(task: Task, command: TaskCommand): void {
  const person = takenOverBy(task);
  if (person === undefined || isTakeoverCommand(command) || HARMLESS.includes(command.type)) return;
  throw new IllegalTransition(
    `Task ${task.id} is taken over by ${person}. End that first: liza takeover ${task.id}`,
  );
}

function obstacleTo({ id, phase, worktree, fork, away }: Task): string | undefined {
  if (away && worktree === 'in-use')
    return 'has its worktree on another host, so it cannot be taken over.';
  if (worktree !== 'in-use')
    return 'has no worktree to take over. liza status says what it waits for.';
  if (fork) return 'waits for its subtasks. Take over one of those, or wait until they end.';
  if (phase.name === 'blocked' && phase.spec)
    return `is held because its spec changed. Settle that first: liza unblock-task ${id}`;
  return undefined;
}

/** Any file may change from here on, so what was checked or approved is void at once. */
export function takeOver(task: Task, by: string, { time }: Moment): Task {
  if (isTerminal(task)) return refuse(task, 'be taken over');
  const obstacle = obstacleTo(task);
  if (obstacle) throw new IllegalTransition(`Task ${task.id} ${obstacle}`);
  const was = task.phase.name === 'blocked' ? task.phase.resume : task.phase;
  const told =
    task.notes.at(-1)?.text === NOTE ? task : tell(task, { kind: 'guidance', text: NOTE });
  return log(
    {
      ...told,
      ...UNJUDGED,
      phase: {
        name: 'blocked',
        reason: `${by} has taken it over.`,
        questions: [],
        resume: { name: was.name === 'integration-failed' ? was.name : 'initial' },
        takenOverBy: by,
        isSetAside: true,
      },
    },
    { time, event: 'taken_over', agent: by },
  );
}

export function endTakeover(
  task: Task,
  { then, declared, vendor, spent }: TaskCommand & { type: 'end-takeover' },
  now: Moment,
): Task {
  const { id, phase } = task;
  if (phase.name !== 'blocked' || phase.takenOverBy === undefined)
    return refuse(task, 'have a takeover ended');
  const by = phase.takenOverBy;
  const entry = { time: now.time, agent: by };
  const free: Task = {
    ...task,
    ...(spent && { takeoverSpend: spent }),
    phase: phase.resume,
    forgivenIterations: task.iteration,
    reviewCycles: 0,
    streaks: NO_STREAKS,
    doerVendors: [...new Set([...task.doerVendors, ...(vendor ? [vendor] : [])])],
    declared: declared ? [...task.declared, declared] : task.declared,
  };
  switch (then) {
    case 'hold':
      return block(
        free,
        `${by} took it over and left it held. To submit its files: ${submitByHand(id)}`,
        now,
        { isSetAside: true },
      );
    case 'hand-back':
      return log(free, { ...entry, event: 'handed_back' });
    case 'submit':
      if (outputOf(task.pair) && !task.output) {
        throw new IllegalTransition(
          `Task ${id} must end with an output, which only its doer can set. ` +
            `Hand it back: liza unblock-task ${id}`,
        );
      }
      return log(
        { ...free, phase: { name: 'submitted', by } },
        { ...entry, event: 'submitted_by_person' },
      );
  }
}

/** The person has only just left, so no doer is paid to find out what they meant. */
export const afterRefusalOfPerson = (task: Task, reason: Text, now: Moment): Task =>
  block(
    { ...task, phase: { name: 'initial' } },
    `Your submission was refused. ${previewForPerson(reason)}\nTo mend it: liza takeover ${task.id}`,
    now,
  );
