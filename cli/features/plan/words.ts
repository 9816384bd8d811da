import { writtenForm } from '../../../domain/plans/answers.js';
import { titleOf } from '../../../domain/plans/issues.js';
import type { Issue, Plan } from '../../../domain/plans/plan.js';
import { count } from '../../../domain/engine/text.js';
import { nameOfKey } from '../../../domain/tickets/reading.js';
import { costLine, rounded, sumUsage } from '../../../domain/engine/budget/usage.js';
import type { Outcome } from '../../shared/base.js';
import { indent, table } from '../../output/terminal.js';

export const placeOf = ({ destination }: Plan): string =>
  destination === 'board' ? 'on the local board' : 'in the tracker';

export function issueLine({ issues, repos }: Plan, issue: Issue): string {
  const after = issues.flatMap(({ id }, at) => (issue.dependsOn.includes(id) ? at + 1 : []));
  const waits = after.length ? ` (after ${after.join(', ')})` : '';
  return `${issues.indexOf(issue) + 1}. ${titleOf(issue, repos)}${waits}`;
}

export const issueText = (plan: Plan, issue: Issue): string =>
  [
    issueLine(plan, issue),
    indent([issue.description, ...issue.criteria.map((one) => `[ ] ${one}`)].join('\n'), '   '),
  ].join('\n');

export const planText = (plan: Plan): string =>
  plan.issues.map((issue) => issueText(plan, issue)).join('\n\n');

function createdText(plan: Plan): string {
  const rows = plan.issues.map((issue) => {
    const { key = '', ticket } = plan.writes?.[issue.id] ?? {};
    return [ticket ? nameOfKey(key) : key, titleOf(issue, plan.repos), ticket?.url ?? ''];
  });
  return `Created ${count(rows.length, 'issue')} ${placeOf(plan)}:\n${indent(table(rows))}`;
}

/** `isSeen`: the person has had the issues before them. */
export function outcomeOf(plan: Plan, file: string, isSeen: boolean): Outcome {
  const { id, stage, goal, understanding, parent, destination } = plan;
  const usage = sumUsage(plan.runs.map((run) => run.usage));
  const created = stage === 'created';
  const issues = plan.issues.map((issue) => {
    const { key, ticket } = plan.writes?.[issue.id] ?? {};
    return { ...writtenForm(issue), title: titleOf(issue, plan.repos), key, url: ticket?.url };
  });
  const next = isSeen
    ? 'To go on: liza plan --continue'
    : 'To create them: liza plan --continue --yes';
  const lines = [
    created ? createdText(plan) : !isSeen && `${planText(plan)}\n`,
    `Planning cost ${costLine(usage)} in ${count(plan.runs.length, 'run')}.`,
    created ? 'Next: liza run' : `The plan is saved, and nothing was created. ${next}`,
  ];
  return {
    result: {
      ...{ id, file, created, destination, goal, understanding, parent: parent?.key, issues },
      ...{ runs: plan.runs.length, cost_usd: rounded(usage.costUsd) },
      unpriced_runs: usage.unpricedRuns,
    },
    text: lines.filter(Boolean).join('\n'),
    needsPerson: !created,
  };
}
