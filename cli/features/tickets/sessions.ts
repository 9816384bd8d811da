import { trackerIn } from '../../../adapters/project/services.js';
import { storedSettings } from '../../../adapters/records/settings.js';
import { usageRow, type Row } from '../../../domain/board/row.js';
import { usageOf, type Task } from '../../../domain/engine/task/task.js';
import { headline } from '../../../domain/engine/text.js';
import { phaseOf, type TicketPhase } from '../../../domain/tickets/phase.js';
import { NO_USAGE, type Usage } from '../../../domain/engine/budget/usage.js';
import type { Place } from '../../shared/base.js';
import { overviewOf } from '../../client/overview.js';

/** Where one ticket stands, or one task that is for a pull request and has no ticket. */
export interface TicketSession {
  ticket: string | null;
  title: string;
  url: string | null;
  repo: string | null;
  task: string | null;
  phase: TicketPhase;
  reason: string | null;
  pull_request: { number: number; url: string } | null;
  usage: Usage;
}

export const sessionRow = (session: TicketSession): Row => ({
  ...session,
  usage: usageRow(session.usage),
});

/** It reads the ledger alone, so it is as fresh as the worker's last look. */
export async function sessionsIn({ ledger, project }: Place): Promise<TicketSession[]> {
  const [settings, overview] = await Promise.all([storedSettings(project), overviewOf(ledger)]);
  const repo = settings?.repo ?? null;
  const reasonFor = ({ id, phase }: Task): string | null => {
    if (phase.name === 'abandoned') return headline(phase.reason, 200);
    const row = overview.tasks.find((one) => one.id === id);
    return row && row.state !== 'working' ? row.reason : null;
  };
  const tasks = ledger.allTasks().filter(({ delivery }) => delivery);
  const taken = tasks.map((task): TicketSession => {
    const { id, delivery, pull, description } = task;
    return {
      ...{ ticket: delivery?.ticket?.key ?? null, title: headline(description, 200) },
      ...{ url: delivery?.ticket?.url ?? null, repo, task: id },
      ...{ phase: phaseOf(task, ledger.pullWait(task)), reason: reasonFor(task) },
      pull_request: pull ? { number: pull.number, url: pull.url } : null,
      usage: usageOf(task),
    };
  });
  const skipped = settings && trackerIn(settings) ? ledger.intake().skipped : [];
  const left = skipped.map(({ key, title, why, reason }): TicketSession => {
    const phase = why === 'vague' ? 'needs-spec' : 'not-taken';
    return {
      ...{ ticket: key, title, url: null, repo, task: null },
      ...{ phase, reason, pull_request: null, usage: NO_USAGE },
    };
  });
  return [...taken, ...left];
}
