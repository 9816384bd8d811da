import { Flags } from '@oclif/core';
import { settleAbandoned } from '../../adapters/runs/command-ledger.js';
import { reworkOf, reworkText } from '../../domain/board/rework.js';
import { type Row, usageRow } from '../../domain/board/row.js';
import { GROUPINGS, usageBy, type UsageSum } from '../../domain/board/usage-report.js';
import { dollars, rounded } from '../../domain/engine/budget/usage.js';
import { count } from '../../domain/engine/text.js';
import { csvOf } from '../output/formats.js';
import { bar, printableJson, table } from '../output/terminal.js';
import { LizaCommand, type Outcome } from '../shared/base.js';

const rowOf = (sum: UsageSum): Row => ({
  runs: sum.runs,
  ...usageRow(sum.usage),
  notional_usd: rounded(sum.usage.notionalUsd ?? 0),
  estimated_usd: rounded(sum.estimatedUsd),
  charged_usd: rounded(sum.chargedUsd),
});

function cells(name: string, { runs, usage }: UsageSum): string[] {
  const { inputTokens, cachedTokens, outputTokens, costUsd, unpricedRuns } = usage;
  const tokens = [inputTokens, cachedTokens, outputTokens].map((amount) =>
    amount.toLocaleString('en'),
  );
  const known = dollars(costUsd) + (unpricedRuns ? ` + ${unpricedRuns} unknown` : '');
  return [name, String(runs), ...tokens, unpricedRuns && !costUsd ? 'unknown' : known];
}

function notes(total: UsageSum, merged: number): (string | false)[] {
  const { usage, estimatedUsd, chargedUsd } = total;
  const { costUsd, unpricedRuns, notionalUsd = 0 } = usage;
  const each =
    unpricedRuns && !costUsd
      ? 'unknown'
      : `${unpricedRuns ? 'at least ' : ''}${dollars(costUsd / merged)}`;
  return [
    merged > 0 && `Cost per merged task: ${each} (${merged} merged)`,
    estimatedUsd > 0 && `${dollars(estimatedUsd)} is estimated from tokens and list prices.`,
    notionalUsd > 0 && `${dollars(notionalUsd)} is notional: a subscription covers those runs.`,
    unpricedRuns > 0 &&
      `The cost of ${count(unpricedRuns, 'run')} is unknown. In all, the budget was charged ${dollars(chargedUsd)}.`,
  ];
}

export default class Usage extends LizaCommand<typeof Usage> {
  static override summary = 'Show tokens and cost by task, role, model, sprint or day.';
  static override examples = ['liza usage --by model', 'liza usage --by day --format csv'];
  static override flags = {
    by: Flags.option({
      options: GROUPINGS,
      summary: 'What to sum by.',
      default: 'task' as const,
    })(),
    format: Flags.option({
      options: ['table', 'json', 'csv'] as const,
      summary: 'The form of the answer.',
    })(),
  };

  protected async perform(): Promise<Outcome> {
    const { by, format } = this.flags;
    const { ledger } = await this.place();
    await settleAbandoned(ledger);
    const tasks = ledger.payers();
    const { groups, total } = usageBy(tasks, by, ledger.commandLedger().runs);
    const merged = tasks.filter(({ phase }) => phase.name === 'merged').length;
    const rows = groups.map(([key, sum]) => ({ [by]: key, ...rowOf(sum) }));
    const perTask = merged ? rounded(total.usage.costUsd / merged) : null;
    const rework = reworkOf(tasks);
    const result = {
      by,
      rows,
      total: rowOf(total),
      merged,
      cost_per_merged_task_usd: perTask,
      rework,
    };
    const answer = (text: string): Outcome => ({ result, text, isAnswer: true });
    if (format === 'json') return answer(printableJson(result, 2));
    if (format === 'csv') return answer(csvOf([by, ...Object.keys(result.total)], rows));
    if (!total.runs) return answer('No agent has run yet.');

    const size = ({ usage, runs }: UsageSum): number =>
      total.usage.costUsd ? usage.costUsd : runs;
    const largest = groups.reduce((most, [, sum]) => Math.max(most, size(sum)), 0);
    const lines = table([
      [by.toUpperCase(), 'RUNS', 'INPUT', 'CACHED', 'OUTPUT', 'COST'],
      ...groups.map(([key, sum]) => [...cells(key, sum), bar(size(sum) / largest, ' ')]),
      cells('Total', total),
    ]);
    const waste = reworkText(rework);
    return answer(
      [lines, ...notes(total, merged), waste && `Rework took ${waste}.`].filter(Boolean).join('\n'),
    );
  }
}
