import type { Ledger } from '../../../adapters/store/ledger.js';
import { usageRow } from '../../../domain/board/row.js';
import { costLine, sumUsage, type Usage } from '../../../domain/engine/budget/usage.js';
import { activeGoal } from '../../../domain/engine/pipeline/control.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { count, headline, shortHash } from '../../../domain/engine/text.js';
import { needsYou, overviewOf, type Overview } from '../../client/overview.js';
import { checkpointReport, pipelineLines, pipelineResult } from '../../output/pipeline.js';
import { indent, table } from '../../output/terminal.js';
import type { Outcome } from '../../shared/base.js';
import { ticketReport, type TicketReport } from '../tickets/report.js';
import { hasWorkToLand } from './checkout.js';

/** What was on the board when a run began, so that its report tells only of its own time. */
export interface Outset {
  open: Task[];
  ids: Set<string>;
  /** The most tickets that were ready in one of its earlier turns, among several repositories. */
  ticketsSeen?: number;
}

export const outsetOf = (ledger: Ledger): Outset => ({
  open: ledger.openTasks(),
  ids: new Set([...ledger.ids(), ...ledger.orchestrations().map(({ id }) => id)]),
});

function nextCommand(
  { mode, holds, tasks }: Overview,
  { canLand, isGoalHalted }: { canLand: boolean; isGoalHalted: boolean },
): string {
  const stuck = holds[0] ?? tasks.find(({ state }) => state === 'needs-person');
  if (stuck?.next) return stuck.next;
  if (tasks.length) return mode === 'running' ? 'liza status' : 'liza run';
  if (isGoalHalted) return 'liza run';
  return canLand ? 'liza land' : 'liza run "what you want done"';
}

export interface RunSummaryReport extends Outcome {
  result: TicketReport['result'] &
    Record<'merged' | 'holds' | 'unfinished', object[]> & {
      mode: string;
      usage: object;
      next: string;
    };
  /** The text without its last line, which names the next command. */
  summary: string;
  usage: Usage;
}

export async function runReport(ledger: Ledger, outset: Outset): Promise<RunSummaryReport> {
  const overview = await overviewOf(ledger);
  const runsBefore = new Map(outset.open.map((task) => [task.id, task.runs.length]));
  const touched = [...ledger.ids(), ...ledger.orchestrations().map(({ id }) => id)]
    .filter((id) => runsBefore.has(id) || !outset.ids.has(id))
    .flatMap((id) => ledger.task(id) ?? [])
    .sort((a, b) => a.sequence - b.sequence);
  const usage = sumUsage(
    touched.flatMap(({ id, runs }) => runs.slice(runsBefore.get(id))).map((run) => run.usage),
  );
  const tickets = ticketReport(ledger, touched, outset.ticketsSeen);
  const isFollowed = (id: string): boolean => {
    const task = ledger.task(id);
    const wait = task && ledger.pullWait(task);
    return Boolean(wait?.isResting && !wait.needsPerson);
  };
  const merged = touched.flatMap(({ id, phase, description, delivery }) =>
    phase.name === 'merged' && !delivery
      ? { id, merge_commit: phase.mergeCommit, summary: headline(description) }
      : [],
  );

  const { mode, holds, tasks, agents } = overview;
  const waiting = tasks.filter(({ id, state }) => state !== 'needs-person' && !isFollowed(id));
  // What merged in the background, before this command began, is still to be landed.
  const hasEarlierWork = !merged.length && (await hasWorkToLand(ledger));
  const isHalted = mode === 'paused' || mode === 'stopped';
  const pipelineState = ledger.pipelineState();
  // Between its stages a goal has no open task, and is still not done.
  const isGoalHalted = isHalted && Boolean(activeGoal(pipelineState));
  const canLand = merged.length > 0 || hasEarlierWork;
  const next = nextCommand(overview, { canLand, isGoalHalted });
  const isIdle = !touched.length && !holds.length && !isHalted;
  const branch = ledger.record()?.limits.integrationBranch;
  const rows = merged.map((task) => [task.id, shortHash(task.merge_commit), task.summary]);
  const lines = [
    checkpointReport(ledger) ||
      (merged.length
        ? `Merged ${count(merged.length, 'task')} into ${branch}:\n${indent(table(rows))}`
        : !tickets.lines.length && (isIdle ? 'There was no task to do.' : 'Nothing was merged.')),
    hasEarlierWork &&
      !pipelineState.sprint.checkpoint &&
      `${branch} holds work that you have not landed.`,
    ...tickets.lines,
    `Cost${pipelineState.sprint.checkpoint ? ' of this run' : ''}: ${costLine(usage)}`,
    ...pipelineLines(pipelineState),
    ...needsYou(overview),
    waiting.length > 0 &&
      `${count(waiting.length, 'task')} unfinished${isHalted || holds.length ? '' : '; liza status says why'}.`,
    ledger.record()?.isFollowing &&
      'Liza follows its tickets and pull requests in the background, and may pay for more rounds; liza pause ends that.',
    isHalted && `The project is ${mode}. All work is kept.`,
    mode === 'paused' &&
      agents.length > 0 &&
      `${count(agents.length, 'agent')} will finish the current turn; liza stop ends that too.`,
  ];
  const summary = lines.filter(Boolean).join('\n');
  return {
    result: {
      mode,
      merged,
      usage: usageRow(usage),
      holds,
      unfinished: tasks,
      next,
      ...pipelineResult(pipelineState),
      ...tickets.result,
    },
    text: `${summary}\nNext: ${next}`,
    summary,
    usage,
    needsPerson:
      isGoalHalted ||
      tasks.some(({ id }) => !isFollowed(id)) ||
      holds.length > 0 ||
      tickets.needsPerson,
  };
}
