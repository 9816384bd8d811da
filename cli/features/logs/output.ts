import { notFoundError } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { count, listSome } from '../../../domain/engine/text.js';
import { type Friction, tasksOf } from '../../../domain/frictions/finding.js';
import { sinceOf } from '../../../domain/frictions/since.js';
import { quoted, suggestion } from '../../../domain/wording.js';
import { indent } from '../../output/terminal.js';
import type { Outcome, Place } from '../../shared/base.js';
import { taskNamed } from '../../shared/tasks.js';
import { type Analysis, analyzeLogs } from './analyze-logs.js';

const MOST_SHOWN = 20;

function findingText(finding: Friction, index: number): string {
  const { kind, title, tasks, runs, excerpt, remedy } = finding;
  const places = runs.length ? runs.map(({ task, step }) => `${task} step ${step}`) : tasks;
  const where = runs.length
    ? `${count(runs.length, 'run')} of ${count(tasks.length, 'task')}`
    : 'checks or set-up';
  const lines = [
    `${count(finding.count, 'time')} in ${where}${places.length ? `: ${listSome(places)}` : ''}`,
    excerpt !== '' && indent(excerpt, '| '),
    `Remedy: ${remedy}`,
  ];
  return `${index + 1}. [${kind}] ${title}\n${indent(lines.filter(Boolean).join('\n'), '   ')}`;
}

function reportOf({ runs, withoutLogs, findings }: Analysis, most: number): string {
  const read = `${count(runs.length, 'run')} of ${count(tasksOf(runs).length, 'task')}`;
  const summary = findings.length
    ? `${count(findings.length, 'friction')} in ${read}, worst first.`
    : runs.length
      ? `No friction in ${read}.`
      : 'There is no ended run to analyze.';
  return [
    summary,
    ...findings.slice(0, most).map(findingText),
    findings.length > most && `--verbose shows ${findings.length - most} more.`,
    withoutLogs > 0 && `Left out: ${count(withoutLogs, 'run')} with no logs on this machine.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

const resultOf = ({ runs, withoutLogs, findings }: Analysis): unknown => ({
  runs: runs.length,
  tasks: tasksOf(runs).length,
  runs_without_logs: withoutLogs,
  runs_without_version: runs.filter(({ version }) => !version).length,
  findings: findings.map((finding) => ({
    kind: finding.kind,
    title: finding.title,
    count: finding.count,
    tasks: finding.tasks,
    runs: finding.runs.map(({ task, step, role, provider, version = null, started }) => ({
      ...{ task, step, role, provider, version, started },
    })),
    excerpt: finding.excerpt,
    remedy: finding.remedy,
  })),
});

function assertRole(role: string, tasks: Task[]): void {
  const roles = [...new Set(tasks.flatMap(({ pair }) => [pair.doer.name, pair.reviewer.name]))];
  if (!roles.length || roles.includes(role)) return;
  throw notFoundError(`No task has the role ${quoted(role)}. ${suggestion(role, roles)}`);
}

export async function frictionsOutcome(
  { project, ledger }: Place,
  flags: { since?: string; role?: string; task?: string[]; verbose?: boolean },
): Promise<Outcome> {
  const { role } = flags;
  const since = flags.since === undefined ? undefined : sinceOf(flags.since, Date.now());
  const tasks = flags.task?.map((id) => taskNamed(ledger, id).id);
  const all = ledger.payers();
  if (role !== undefined) assertRole(role, all);
  const analysis = await analyzeLogs(project, all, { since, role, tasks });
  const text = reportOf(analysis, flags.verbose ? Infinity : MOST_SHOWN);
  return { result: resultOf(analysis), text, isAnswer: true };
}
