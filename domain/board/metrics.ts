import type { Task } from '../engine/task/task.js';
import type { Row } from './row.js';

const ratio = (part: number, whole: number): number | null =>
  whole ? Number((part / whole).toFixed(4)) : null;

const eventsIn = (tasks: Task[], name: string): number =>
  tasks.flatMap(({ history }) => history).filter(({ event }) => event === name).length;

/** Whether work that a review had passed then failed the merged checks, or was taken out again. */
const failedAfter = ({ history }: Task, time: string): boolean => {
  const approval = history.findIndex(
    (entry) => entry.time >= time && /approved$/.test(entry.event),
  );
  const later = approval < 0 ? [] : history.slice(approval);
  const rework = later.findIndex(({ event }) => event.startsWith('claimed'));
  return (rework < 0 ? later : later.slice(0, rework)).some(
    ({ event, commit }) => event === 'reverted' || (event === 'integration_failed' && commit),
  );
};

/** What real runs show of how well doers and reviewers do. */
export function metricsOf(tasks: Task[]): Row {
  const merged = tasks.filter(({ phase }) => phase.name === 'merged');
  const firstPass = merged.filter(({ iteration, attempt }) => iteration === 1 && attempt === 1);
  const verdicts = tasks.flatMap((task) =>
    task.runs
      .filter(({ outcome }) => outcome === 'approved' || outcome === 'rejected')
      .map((run) => ({
        reviewer: run.model ? `${run.provider}/${run.model}` : run.provider,
        approved: run.outcome === 'approved',
        failedLater: run.outcome === 'approved' && failedAfter(task, run.ended),
      })),
  );
  const tally = (some: typeof verdicts): Row => {
    const approvals = some.filter(({ approved }) => approved).length;
    return {
      approvals,
      rejections: some.length - approvals,
      rejection_rate: ratio(some.length - approvals, some.length),
      approved_then_failed: some.filter(({ failedLater }) => failedLater).length,
    };
  };
  const reviewers = [...new Set(verdicts.map(({ reviewer }) => reviewer))];
  return {
    merged: merged.length,
    first_pass_rate: ratio(firstPass.length, merged.length),
    ...tally(verdicts),
    failed_checks: eventsIn(tasks, 'checks_failed'),
    failed_gates: eventsIn(tasks, 'gates_failed'),
    integration_failures: eventsIn(tasks, 'integration_failed'),
    reverted: eventsIn(tasks, 'reverted'),
    reviewers: reviewers.map((name) => ({
      reviewer: name,
      ...tally(verdicts.filter(({ reviewer }) => reviewer === name)),
    })),
  };
}
