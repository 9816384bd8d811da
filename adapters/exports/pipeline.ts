import { join } from 'node:path';
import { sprintRow } from '../../domain/board/pipeline-rows.js';
import { breakerReport } from '../../domain/pipeline/breaker-report.js';
import type { PipelineState } from '../../domain/pipeline/state.js';
import { sprintReport } from '../../domain/pipeline/sprint-report.js';
import { readText, writeText } from '../system/files.js';
import { EXPORT_HEADER } from '../store/export-file.js';
import { toYaml } from './state.js';

function filesOf(pipelineState: PipelineState, branch: string): Record<string, string | undefined> {
  const { sprint, pastSprints, breaker, waiting } = pipelineState;
  const reported = sprint.checkpoint ? sprint : pastSprints.at(-1);
  const trip = breaker.tripped ?? breaker.history.at(-1);
  return {
    // An imported sprint has no summary, and upstream's own file of it is left alone.
    ...Object.fromEntries(
      pastSprints
        .filter(({ summary }) => summary)
        .map((past) => [
          `archive/sprint-${past.number}.yaml`,
          EXPORT_HEADER + toYaml(sprintRow(past)),
        ]),
    ),
    'sprint_summary.md':
      reported?.summary &&
      `# Sprint ${reported.number}\n\n${sprintReport(reported, waiting, branch)}\n`,
    'circuit_breaker_report.md': trip && breakerReport(trip.patterns, trip.time),
  };
}

/** Writes the sprints' archives and the reports for people. */
export async function exportPipeline(
  folder: string,
  pipelineState: PipelineState,
  branch: string,
): Promise<void> {
  for (const [name, text] of Object.entries(filesOf(pipelineState, branch))) {
    const path = join(folder, name);
    if (text && (await readText(path)) !== text) await writeText(path, text);
  }
}
