import { join } from 'node:path';
import { sha256 } from '../../adapters/store/texts.js';
import type { Step } from '../../adapters/runs/step.js';
import { readJson, writeJson } from '../../adapters/system/files.js';

/** One thing that differs between two snapshots. */
export interface ReportedChange {
  kind: 'ref' | 'config' | 'hook' | 'file' | 'other';
  name: string;
  from?: string;
  to?: string;
  /** Whether the run's own git calls or tool calls point at it. */
  isProven: boolean;
}

interface Report {
  folder: string;
  time: number;
  states: (string | null)[];
}

/**
 * Leaves out what another run has reported since `began`, and the undoing of that. Every run that
 * was alive at the time sees the same change, and the person is to be asked about it once.
 */
export async function unreported(
  step: Step,
  began: number,
  changes: ReportedChange[],
): Promise<ReportedChange[]> {
  const news = [];
  for (const change of changes) {
    const { kind, name, from = null, to = null } = change;
    const file = join(step.project.home, 'damage', `${sha256(`${kind} ${name}`)}.json`);
    const report = await readJson<Report>(file);
    const isOthers = report && report.folder !== step.folder && report.time > began;
    if (isOthers && !change.isProven && report.states.includes(to)) continue;
    await writeJson(file, { folder: step.folder, time: Date.now(), states: [from, to] });
    news.push(change);
  }
  return news;
}
