import type { Text } from '../text.js';
import type { Moment } from './events.js';
import { log } from './moves.js';
import { isUnclaimed, type Assignment, type Task } from './task.js';

/** Work that a person wrote elsewhere and gave to `liza review`: the change `from` → `commit`. */
export interface HandIn {
  /** The branch, or the folder of a checkout that is on none. */
  source: string;
  from: string;
  commit: string;
  by: string;
  /** Whether a doer may mend it without being asked. */
  mayFix?: boolean;
  /** The JSON of the person's declarations. */
  declared?: Text;
}

/** The person's work, if the task's next claim is to start from it. */
export const dueHandIn = (task: Assignment): HandIn | undefined =>
  isUnclaimed(task) ? task.handIn : undefined;

/** The person's work takes the place of the doer's first iteration. */
export const submitHandIn = (task: Task, { by, declared }: HandIn, { time }: Moment): Task =>
  log(
    {
      ...task,
      phase: { name: 'submitted', by },
      forgivenIterations: task.iteration,
      declared: declared ? [declared] : [],
    },
    { time, event: 'handed_in', agent: by },
  );
