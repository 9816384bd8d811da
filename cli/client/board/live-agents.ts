import { stat } from 'node:fs/promises';
import { meterSpecOf } from '../../../adapters/runs/bill.js';
import { priced } from '../../../adapters/runs/meter.js';
import { agentJob, planFile, providerOf, type RunPlan } from '../../../adapters/runs/run-plan.js';
import { RunReader } from '../../../adapters/runs/transcript.js';
import type { Ledger } from '../../../adapters/store/ledger.js';
import { jobFiles } from '../../../adapters/jobs/job.js';
import { stepFolder } from '../../../adapters/store/step-folder.js';
import { readJson } from '../../../adapters/system/files.js';
import type { AgentRow } from '../../../domain/board/agents.js';
import type { Config } from '../../../domain/settings.js';
import { TESTER } from '../../../domain/engine/role-pair.js';
import type { Usage } from '../../../domain/engine/budget/usage.js';

export interface LiveAgent extends AgentRow {
  /** These three are absent until its process has started. */
  provider?: string;
  time?: string;
  usage?: Usage;
}

interface Run {
  plan: RunPlan;
  startedMs: number;
  reader: RunReader;
}

/** Coarse, since each change of it draws a screen again. */
function duration(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (!minutes) return '<1m';
  return minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

async function openRun(folder: string): Promise<Run | undefined> {
  const plan = await readJson<RunPlan>(planFile(folder));
  const stats = plan && (await stat(planFile(folder)).catch(() => undefined));
  if (!stats) return undefined;
  const reader = new RunReader(jobFiles(agentJob(folder)), providerOf(plan), plan.resumed?.usage);
  return { plan, startedMs: stats.mtimeMs, reader };
}

/** Follows what the running agents print, for their spend so far. */
export class LiveAgents {
  private runs = new Map<string, Run>();

  constructor(private readonly ledger: Ledger) {}

  async look(rows: AgentRow[], config?: Config): Promise<LiveAgent[]> {
    const [runs, agents] = [new Map<string, Run>(), [] as LiveAgent[]];
    for (const row of rows) {
      const task = this.ledger.task(row.current_task);
      const early = row.role === TESTER.name ? task?.earlyTester : undefined;
      const folder = task && stepFolder(this.ledger.project, { ...task, ...early });
      const run = folder && (this.runs.get(folder) ?? (await openRun(folder)));
      if (!run || !config) {
        agents.push(row);
        continue;
      }
      runs.set(folder, run);
      const { plan, reader, startedMs } = run;
      await reader.readOn();
      const { usage } = await priced(reader.summary(), meterSpecOf(plan, config));
      const provider = [plan.provider, plan.model].filter(Boolean).join('/');
      agents.push({ ...row, provider, usage, time: duration(Date.now() - startedMs) });
    }
    this.runs = runs;
    return agents;
  }
}
