import type { PullWait } from '../pulls/delivery.js';
import type { Task } from '../engine/task/task.js';

export type TicketPhase =
  | 'not-taken'
  | 'needs-spec'
  | 'queued'
  | 'implementing'
  | 'validating'
  | 'in-review'
  | 'pushing'
  | 'ci'
  | 'waiting-for-review'
  | 'waiting-for-merge'
  | 'needs-person'
  | 'merged'
  | 'abandoned';

const PHASES: Record<Task['phase']['name'], TicketPhase> = {
  initial: 'queued',
  executing: 'implementing',
  rejected: 'implementing',
  'integration-failed': 'implementing',
  submitted: 'validating',
  reviewing: 'in-review',
  'partially-approved': 'in-review',
  approved: 'pushing',
  blocked: 'needs-person',
  merged: 'merged',
  concluded: 'merged',
  abandoned: 'abandoned',
  superseded: 'abandoned',
};

export function phaseOf(
  { phase, pull }: Pick<Task, 'phase' | 'pull'>,
  wait?: PullWait,
): TicketPhase {
  if (phase.name !== 'approved') return PHASES[phase.name];
  if (wait?.needsPerson) return 'needs-person';
  if (pull?.commit !== phase.commit) return 'pushing';
  if (/^it waits for (its )?review/.test(wait?.reason ?? '')) return 'waiting-for-review';
  return !wait || /^its CI|see the push$/.test(wait.reason) ? 'ci' : 'waiting-for-merge';
}
