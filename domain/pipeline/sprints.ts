import { sumUsage } from '../engine/budget/usage.js';
import type { Sprint } from '../engine/pipeline/control.js';
import { isDelivered, isTerminal, statusOf } from '../engine/task/task.js';
import { count, headline } from '../engine/text.js';
import type { SprintSummary } from './state.js';
import type { BoardPass } from './board-pass.js';

const MOST_LISTED = 200;

export function summaryOf({ view }: BoardPass, { started = '' }: Sprint): SprintSummary {
  const tasks = view.tasks.all();
  const since = Date.parse(started);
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

export function archiveSprint(pass: BoardPass, sprint: Sprint): void {
  const summary = summaryOf(pass, sprint);
  pass.pipelineState.pastSprints.push({ ...sprint, summary });
  const done = count(summary.metrics.tasks_done ?? 0, 'task');
  pass.tell('sprint_closed', sprint.number, `Sprint ${sprint.number} delivered ${done}.`);
}
