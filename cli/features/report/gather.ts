import { basename } from 'node:path';
import { type Redactor, redactorFor } from '../../../adapters/secrets/redactor.js';
import type { Ledger } from '../../../adapters/store/ledger.js';
import { reworkOf } from '../../../domain/board/rework.js';
import { type Grouping, usageBy } from '../../../domain/board/usage-report.js';
import type { CommandRun } from '../../../domain/budget/command-runs.js';
import { NO_USAGE } from '../../../domain/engine/budget/usage.js';
import {
  isDelivered,
  isTerminal,
  statusOf,
  type Task,
  usageOf,
} from '../../../domain/engine/task/task.js';
import { count, previewOf } from '../../../domain/engine/text.js';
import { type OpenRow, type Overview, overviewOf } from '../../client/overview.js';
import { detailsOf } from './details.js';
import {
  type Cost,
  LIMITS,
  type Report,
  type ReportEntry,
  type ReportNeed,
  type ReportRun,
  type ReportTone,
} from './report.js';
import { beginningOf, screened } from './screening.js';

const STANDING_TONES = { working: 'busy', waiting: 'quiet', 'needs-person': 'warn' } as const;

const touched = ({ history, created }: Task): number => Date.parse(history.at(-1)?.time ?? created);

function runsOf(task: Task, { agents, workerPid }: Overview, now: number): ReportRun[] {
  const ended = task.runs.map((run): ReportRun => ({
    ...{ role: run.roleType, agent: run.agent, outcome: run.outcome, usage: run.usage },
    model: [run.provider, run.model].filter(Boolean).join('/'),
    started: Date.parse(run.started),
    ended: Date.parse(run.ended),
  }));
  const live = workerPid && agents.find(({ current_task }) => current_task === task.id);
  if (!live) return ended;
  const role = live.status === 'WORKING' ? 'doer' : 'reviewer';
  const span = { started: touched(task), ended: now };
  return [...ended, { role, agent: live.id, model: '', ...span, usage: NO_USAGE }];
}

function entryOf(
  task: Task,
  row: OpenRow | undefined,
  redactor: Redactor,
): Omit<ReportEntry, 'runs'> {
  const { id, sequence, phase, pull, history } = task;
  const isKept = isDelivered(phase);
  const merging = history.findLast(({ event }) => event === 'merged');
  const open = isTerminal(task) ? undefined : row;
  const restingTone: ReportTone = isKept ? 'good' : isTerminal(task) ? 'bad' : 'quiet';
  return {
    ...{ id, sequence, dependsOn: task.dependsOn, parents: task.parents ?? [] },
    summary: beginningOf(previewOf(task.description).trim().split('\n')[0] ?? '', 120, redactor),
    status: phase.name === 'merged' && !isKept ? 'REVERTED' : statusOf(task),
    tone: open ? STANDING_TONES[open.state] : restingTone,
    standing: open && beginningOf(open.reason, LIMITS.text, redactor),
    touched: touched(task),
    landed:
      phase.name === 'merged' && isKept
        ? { time: merging ? Date.parse(merging.time) : touched(task), commit: phase.mergeCommit }
        : undefined,
    rounds: task.iteration,
    pull: pull && { number: pull.number, url: pull.url },
    ticketUrl: task.delivery?.ticket?.url,
    usage: usageOf(task),
  };
}

function needsOf({ holds, tasks, mode, workerPid }: Overview): ReportNeed[] {
  const needs: ReportNeed[] = [
    ...holds.map(({ reason, next }) => ({ reason, next })),
    ...tasks
      .filter(({ state }) => state === 'needs-person')
      .map(({ id, reason, next }) => ({ task: id, reason, next })),
  ];
  const isHalted = mode !== 'running' || !workerPid;
  const stalled = tasks.filter(({ state, next = '' }) => {
    return isHalted && state === 'waiting' && /^liza (run|resume)$/.test(next);
  });
  const [first] = stalled;
  if (!first) return needs;
  const reason = `${count(stalled.length, 'task')} cannot go on: ${first.reason}.`;
  return [...needs, { reason, next: first.next }];
}

function costOf(payers: Task[], commandRuns: CommandRun[]): Cost {
  const by = (grouping: Grouping): Cost['by']['task'] =>
    usageBy(payers, grouping, commandRuns).groups.map(([name, { usage }]) => [name, usage]);
  const { usage, runs, estimatedUsd } = usageBy(payers, 'role', commandRuns).total;
  const payments = [...payers.flatMap((task) => task.runs), ...commandRuns]
    .map((run): [number, number] => [Date.parse(run.ended), run.usage.costUsd])
    .sort(([a], [b]) => a - b);
  const groups = { task: by('task'), role: by('role'), model: by('model') };
  return { usage, runs, estimatedUsd, payments, by: groups, rework: reworkOf(payers) };
}

interface Scope {
  now: number;
  since?: number;
  /** Whether to read diffs, threads and receipts. */
  isDetailed: boolean;
}

/** Reads the ledger and git, and starts nothing. */
export async function gather(ledger: Ledger, { now, since, isDetailed }: Scope): Promise<Report> {
  const { project } = ledger;
  const [overview, redactor] = await Promise.all([overviewOf(ledger), redactorFor(project.root)]);
  const isRecent = (time: number): boolean => since === undefined || time >= since;
  const lately = (task: Task): Task => ({
    ...task,
    runs: task.runs.filter(({ ended }) => isRecent(Date.parse(ended))),
  });
  const rows = new Map(overview.tasks.map((row) => [row.id, row]));
  const urgency = ({ id, iteration }: Task): number =>
    rows.get(id)?.state === 'needs-person' ? 2 : Number(iteration > 0);
  const chosen = ledger
    .allTasks()
    .filter((task) => !isTerminal(task) || isRecent(touched(task)))
    .map(lately)
    .sort((a, b) => urgency(b) - urgency(a) || touched(b) - touched(a));

  const tasks: ReportEntry[] = [];
  let room = isDetailed ? LIMITS.details : 0;
  for (const task of chosen) {
    const entry = entryOf(task, rows.get(task.id), redactor);
    const hasRoom = room > 0 && tasks.length < LIMITS.detailedTasks;
    const details = hasRoom ? await detailsOf(project, task, redactor) : undefined;
    room -= JSON.stringify(details ?? '').length;
    const landed = entry.landed && isRecent(entry.landed.time) ? entry.landed : undefined;
    tasks.push({ ...entry, landed, runs: runsOf(task, overview, now), details });
  }
  const needs = needsOf(overview).map((need) => ({
    ...need,
    reason: beginningOf(need.reason, LIMITS.text, redactor),
  }));
  const commandRuns = ledger
    .commandLedger()
    .runs.filter(({ ended }) => isRecent(Date.parse(ended)));
  const cost = costOf(ledger.payers().map(lately), commandRuns);
  const report = { project: basename(project.root), made: now, since, tasks, needs, cost };
  return screened(report, redactor);
}
