import { startGitFromShells } from '../../adapters/git/git.js';
import { storedSettings } from '../../adapters/records/settings.js';
import { usageRow } from '../../domain/board/row.js';
import { budgetsUsed } from '../../domain/engine/budget/reserve.js';
import { costLine, sumUsage } from '../../domain/engine/budget/usage.js';
import { accountOf } from '../../domain/engine/project/account.js';
import { hostLine, hostRows } from '../../domain/engine/project/host-words.js';
import { headline } from '../../domain/engine/text.js';
import { LiveLedger } from '../client/live-ledger.js';
import { needsYou, type OpenRow, type Overview, overviewOf } from '../client/overview.js';
import { unlandedText } from '../features/land/unlanded-words.js';
import { waitingToLand } from '../features/land/unlanded.js';
import { statusOfAll } from '../features/repos/all-projects.js';
import { GroupCommand, mayHaveGroup } from '../features/repos/command.js';
import type { Group } from '../features/repos/group.js';
import { inEach, rowsOf, together } from '../features/repos/together.js';
import { formatFlag, formatted } from '../output/formats.js';
import { checkpointReport, pipelineLines, pipelineResult } from '../output/pipeline.js';
import { indent, table } from '../output/terminal.js';
import type { Outcome, Place } from '../shared/base.js';
import { switchFlag } from '../shared/flags.js';
import { NO_ANSWER, NO_WORKER } from '../shared/tasks.js';
import { wordForStatus } from '../../domain/engine/task/state-words.js';

const MOST_ROWS = 30;
const ORDER: OpenRow['state'][] = ['working', 'needs-person', 'waiting'];

const STATE_WORDS = { working: 'working', 'needs-person': 'needs you', waiting: 'waiting' };

function tallyOf({ tasks }: Overview, finished: Record<string, number>): string {
  const amounts = new Map<string, number>();
  const add = (word: string, amount: number): unknown =>
    amounts.set(word, (amounts.get(word) ?? 0) + amount);
  for (const { state } of tasks) add(state === 'needs-person' ? 'for you' : state, 1);
  for (const [status, amount] of Object.entries(finished)) add(wordForStatus(status), amount);
  return [...amounts].map(([word, amount]) => `${amount} ${word}`).join(', ') || 'none';
}

function taskTable(tasks: OpenRow[], isDetailed: boolean): string {
  const sorted = tasks.toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
  const shown = isDetailed ? sorted : sorted.slice(0, MOST_ROWS);
  const rows = shown.map(({ id, state, reason, next, host }) => [
    id,
    host ? `${STATE_WORDS[state]} on ${host}` : STATE_WORDS[state],
    state === 'needs-person' ? '' : headline(reason, 200) + (next ? ` → ${next}` : ''),
  ]);
  const rest = tasks.length - shown.length;
  return indent(table(rows) + (rest ? `\nand ${rest} more; --detailed shows all` : ''));
}

export default class Status extends GroupCommand<typeof Status> {
  static override summary = 'Show what is running, what waits and why, and what it has cost.';
  static override description = 'Outside a repository it lists all your projects.';
  static override examples = ['liza status', 'liza status --detailed', 'liza status --json'];
  static override flags = {
    detailed: switchFlag('List every unfinished task.'),
    format: formatFlag,
  };

  protected async perform(): Promise<Outcome> {
    startGitFromShells();
    // Most repositories stand alone, and reading the config's rules would be a third of this command.
    const place = await this.place().catch(() => undefined);
    const group = place && !(await mayHaveGroup(place)) ? undefined : await this.group();
    const everywhere = !place && !group && (await this.isOutside()) && (await statusOfAll());
    const { result, text } =
      everywhere || (await (group ? this.ofAll(group) : this.ofOne(place ?? (await this.place()))));
    return { result, text: await formatted(result, this.flags.format, text), isAnswer: true };
  }

  private async ofAll(group: Group): Promise<Outcome> {
    const parts = await inEach(group.members, (member) => this.ofOne(member));
    const usage = sumUsage(parts.map(({ outcome }) => outcome.overview.usage));
    const { result, text } = together(group, parts, {
      usage: usageRow(usage),
      holds: rowsOf(parts, ({ overview }) => overview.holds),
      agents: rowsOf(parts, ({ overview }) => overview.agents),
      tasks: rowsOf(parts, ({ overview }) => overview.tasks),
    });
    return { result, text: `${text}\nCost in all: ${costLine(usage)}` };
  }

  private async ofOne(place: Place): Promise<Outcome & { overview: Overview }> {
    const { project } = place;
    const ledger = new LiveLedger(project);
    const [isLive, unlanded] = await Promise.all([ledger.refresh(), waitingToLand(ledger)]);
    const [overview, settings] = await Promise.all([overviewOf(ledger), storedSettings(project)]);
    const { mode, modeReason, workerPid, counts, usage, holds, agents, tasks } = overview;
    const record = ledger.record();
    const isUsed = record !== undefined;
    const account = record && accountOf({ ...record, commandSpend: ledger.commandSpend() });
    const budgets = account ? budgetsUsed({ ...account, now: Date.now() }) : [];
    const pipelineState = ledger.pipelineState();
    const hosts = hostRows(record);
    const result = {
      project: isUsed ? project.id : null,
      mode,
      mode_reason: modeReason,
      source: isLive ? 'worker' : 'export',
      worker: { running: Boolean(workerPid), pid: workerPid },
      base_branch: settings?.baseBranch,
      integration_branch: settings?.config.integrationBranch,
      ...{ counts, usage: usageRow(usage), holds, agents, tasks, hosts, unlanded },
      ...pipelineResult(pipelineState),
    };
    const lines = [
      `Project ${project.id} is ${mode}${modeReason ? ` (${modeReason})` : ''}.`,
      !isLive && (workerPid ? NO_ANSWER : NO_WORKER),
      settings && `Branch: ${settings.config.integrationBranch}, based on ${settings.baseBranch}`,
      ...(hosts ?? []).map(hostLine),
      `Tasks: ${tallyOf(overview, ledger.totals().statuses)}`,
      tasks.length > 0 && taskTable(tasks, this.flags.detailed),
      `Cost: ${costLine(usage)}`,
      budgets.length > 0 && `Budget: ${budgets.join(', ')}`,
      ...pipelineLines(pipelineState),
      checkpointReport(ledger),
      ...unlanded.map((line) => `To land: ${unlandedText(line)} → liza land`),
      ...needsYou(overview),
    ];
    const words = isUsed
      ? lines.filter(Boolean).join('\n')
      : 'No tasks yet, and no worker is running. Next: liza run "what you want done"';
    return { result, text: words, overview };
  }
}
