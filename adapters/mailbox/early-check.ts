import { join } from 'node:path';
import type { SubmitRequest } from '../../domain/requests/agent-request.js';

// A doer hears what is wrong with its submission while it can still mend it. Its command packs
// the worktree, since only a process in its sandbox may read files that it can still change. The
// runner asks the worker, which reads the pack. Nothing rests on this: the gates run again.

/** What the doer's command needs to pack its work. */
export interface PackingTerms {
  worktree: string;
  base: string;
}

export interface EarlyCheck {
  /** The commit in the pack. */
  snapshot: string;
  request: SubmitRequest;
}

export interface EarlyAnswer {
  objections?: string;
  /** The work changes no file. */
  isEmpty?: boolean;
}

export const EARLY_CHECK_MS = 60_000;

const PLACES = {
  terms: 'packing.json',
  leftOut: 'left-out',
  pack: 'mailbox/work.pack',
  checker: 'state/checker.json',
};

export const earlyCheckFile = (job: string, place: keyof typeof PLACES): string =>
  join(job, PLACES[place]);

export const questionFile = (job: string, id: string): string => join(job, 'state', `${id}.asked`);
export const answerFile = (job: string, id: string): string => join(job, 'state', `${id}.answer`);
export const questionIdOf = (name: string): string | undefined => /^(.+)\.asked$/.exec(name)?.[1];
