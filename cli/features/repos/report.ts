import { usageRow } from '../../../domain/board/row.js';
import { costLine, sumUsage } from '../../../domain/engine/budget/usage.js';
import type { Outcome } from '../../shared/base.js';
import { runReport } from '../run/run-report.js';
import type { Group } from './group.js';
import type { PreparedRepo } from './preparing.js';
import { inEach, lizaFor, rowsOf, together } from './together.js';

/** One report for all the repositories that a run started. */
export async function groupReport(group: Group, started: PreparedRepo[]): Promise<Outcome> {
  const parts = await inEach(started, async ({ ledger, outset }) => {
    const report = await runReport(ledger, outset);
    return { ...report, text: report.summary };
  });
  const usage = sumUsage(parts.map(({ outcome }) => outcome.usage));
  const urgent = parts.find(({ outcome }) => outcome.needsPerson || outcome.result.merged.length);
  const own = urgent?.outcome.result.next ?? 'liza sessions';
  const isForAll = !urgent || /^liza (run|status)\b/.test(own);
  const next = isForAll ? own : own.replace(/^liza\b/, () => lizaFor(urgent.member));
  const whole = together(group, parts, {
    merged: rowsOf(parts, ({ result }) => result.merged),
    usage: usageRow(usage),
    holds: rowsOf(parts, ({ result }) => result.holds),
    unfinished: rowsOf(parts, ({ result }) => result.unfinished),
    next,
    pull_requests: rowsOf(parts, ({ result }) => result.pull_requests),
    tickets: {
      seen: parts.reduce((sum, { outcome }) => sum + (outcome.result.tickets?.seen ?? 0), 0),
      skipped: rowsOf(parts, ({ result }) => result.tickets?.skipped),
    },
  });
  const lines = [whole.text || 'Nothing was started.', `Cost in all: ${costLine(usage)}`];
  return { ...whole, text: [...lines, `Next: ${next}`].join('\n') };
}
