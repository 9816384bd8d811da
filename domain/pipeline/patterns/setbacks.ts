import type { Pattern } from '../../engine/pipeline/control.js';
import type { HistoryEntry } from '../../engine/task/task.js';
import { count, listSome } from '../../engine/text.js';
import {
  type BreakerEvidence,
  deliveryTimeOf,
  groupBy,
  isConflict,
  isNews,
  lastLines,
  lineOf,
  unsettled,
  type Witness,
} from './evidence.js';
import { signatureOf } from './gist.js';

const PLANNING_TYPES = ['planning', 'epic-planning', 'us-writing', 'architecture'];
const CHURN_REJECTIONS = 4;
const SAME_FAILURE_TASKS = 3;
const UNPAID = ['stopped', 'killed', 'unavailable', 'unusable', 'forgotten', 'logged-out'];

/** Each kind of failure, and the events which show that a task has got past it. */
const MENDED_BY = {
  checks_failed: ['checks_passed'],
  run_failed: ['submitted_for_review', 'approved', 'review_verdict_approved', 'rejected'],
  integration_failed: ['merged'],
};

export function planningChurn(evidence: BreakerEvidence): Pattern[] {
  const plans = unsettled(evidence.tasks).filter(({ type }) => PLANNING_TYPES.includes(type));
  return plans.flatMap(({ id, history }): Pattern[] => {
    const rejections = history.filter(
      ({ event, time }) =>
        ['rejected', 'review_verdict_rejected'].includes(event) && isNews(time, evidence),
    );
    if (rejections.length < CHURN_REJECTIONS) return [];
    return [
      {
        name: 'planning_review_churn',
        severity: 'PLANNING_CONVERGENCE_DEGRADED',
        response: 'WARNING',
        summary: `The plan ${id} has been rejected ${rejections.length} times.`,
        key: `planning_review_churn:${id}`,
        tasks: [id],
        evidence: lastLines(rejections.map((entry) => lineOf(id, entry))),
      },
    ];
  });
}

const standingFailures = ({ history }: Witness): HistoryEntry[] =>
  Object.entries(MENDED_BY).flatMap(([failure, mends]) =>
    history
      .slice(history.findLastIndex(({ event }) => mends.includes(event)) + 1)
      .filter((entry) => entry.event === failure && !isConflict(entry)),
  );

export function sameFailures(evidence: BreakerEvidence): Pattern[] {
  const failures = unsettled(evidence.tasks).flatMap((task) =>
    standingFailures(task)
      .filter(({ time }) => isNews(time, evidence))
      .map((entry) => ({ id: task.id, entry })),
  );
  if (new Set(failures.map(({ id }) => id)).size < SAME_FAILURE_TASKS) return [];
  return groupBy(failures, ({ id, entry }) => signatureOf(entry.reason, id)).flatMap(
    ([signature, group]): Pattern[] => {
      const latest = new Map(group.map(({ id, entry }) => [id, entry]));
      if (latest.size < SAME_FAILURE_TASKS) return [];
      const tasks = [...latest.keys()];
      return [
        {
          name: 'same_failure',
          severity: 'ARCHITECTURE_FLAW',
          response: 'HALT',
          summary: `${tasks.length} tasks have failed in the same way: ${listSome(tasks)}.`,
          key: `same_failure:${signature}`,
          tasks,
          evidence: lastLines([...latest].map(([id, entry]) => lineOf(id, entry))),
        },
      ];
    },
  );
}

/** Its runs have done their work. They count again if the task is sent back. */
const waitsToMerge = ({ phase }: Witness): boolean =>
  phase?.name === 'approved' || Boolean(phase?.awaitsApproval);

export function spendWithoutMerge(evidence: BreakerEvidence): Pattern[] {
  const { tasks, settings, mutedUntil } = evidence;
  const { runsWithoutMerge = Math.max(40, 10 * settings.maxAgents), usdWithoutMerge } = settings;
  const muted = mutedUntil === undefined ? 0 : Date.parse(mutedUntil);
  const since = tasks.reduce((latest, task) => Math.max(latest, deliveryTimeOf(task)), muted);
  const working = tasks.filter((task) => !waitsToMerge(task));
  const spenders = working.flatMap(({ id, runs: all }) => {
    const paid = all.filter(
      (run) => !UNPAID.includes(run.outcome) && Date.parse(run.ended) > since,
    );
    const usd = paid.reduce((sum, { usage }) => sum + usage.costUsd, 0);
    return paid.length ? [{ id, runs: paid.length, usd }] : [];
  });
  const runs = spenders.reduce((sum, spender) => sum + spender.runs, 0);
  const usd = spenders.reduce((sum, spender) => sum + spender.usd, 0);
  if (runs < runsWithoutMerge && usd < (usdWithoutMerge ?? Infinity)) return [];

  const spent = (amount: { runs: number; usd: number }): string =>
    count(amount.runs, 'run') + (amount.usd ? ` and $${amount.usd.toFixed(2)}` : '');
  spenders.sort((a, b) => a.runs - b.runs);
  return [
    {
      name: 'spend_without_merge',
      severity: 'NO_PROGRESS',
      response: 'HALT',
      summary: `Agents have used ${spent({ runs, usd })}, and no task has been delivered for it.`,
      key: `spend_without_merge:${since}`,
      tasks: spenders.map(({ id }) => id).reverse(),
      evidence: lastLines(spenders.map((one) => `${one.id}: ${spent(one)}`)).reverse(),
    },
  ];
}
