import { end, spawn } from './agents.js';
import { budget, checkpoint, filter, land, pause, plan, proceed, resume, stop } from './project.js';
import { merge, open, reviewers } from './pulls.js';
import { add, approve, kill, note, reject, skip, takeOver, unblock } from './tasks.js';

export type { Action } from './action.js';

/** In the order of the help and of the hints. */
export const ACTIONS = {
  ...{ unblock, approve, proceed, merge, reject, reviewers, open, note, takeOver, skip, kill, end },
  ...{ add, plan, resume, pause, checkpoint, stop, spawn, budget, land, filter },
};
