// Which of the board's events are worth a person's attention. The bell and the worker both ask here.
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import type { BoardEvent } from '../store/events.js';

const CALLS = new Set([
  'blocked',
  'damage_found',
  'forgery',
  'spec_changed',
  'ticket_failed',
  'ticket_vague',
  'pull_request_stuck',
  'pull_request_approved',
]);

const WORK = new Set(['claimed', 'run_started', 'review_started', 'merged']);

export const isCall = ({ action, byPerson }: BoardEvent): boolean =>
  !byPerson && (CALLS.has(action) || action.startsWith('held_'));

/** Whether a run that came to rest now would be news. It is none if a person just halted the work. */
export const owesEnding = (before: boolean, events: BoardEvent[]): boolean =>
  events.reduce(
    (isOwed, event) =>
      !event.byPerson && (isOwed || WORK.has(event.action) || event.action === 'blocked'),
    before,
  );

/** Only a person pauses or stops a project. */
export const hasRunEnded = (record?: ProjectRecord): boolean =>
  Boolean(record?.settled && (record.mode === 'idle' || record.mode === 'running'));
