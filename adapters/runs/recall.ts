import { join } from 'node:path';
import { jobFiles, jobResult } from '../jobs/job.js';
import { listFolder, readJson, readText } from '../system/files.js';
import { agentJob, planFile, promptFile, providerOf, type RunPlan } from './run-plan.js';
import { eventText, PLAIN_TEXT } from './task-log.js';
import { readEvents } from '../providers/event-file.js';

export interface PastRun {
  folder: string;
  plan: RunPlan;
  started: string;
}

// Longer lines are folded, so that a page has a bounded size and still nothing is left out.
const LINE = /[^\n]{1,1000}|(?<=^|\n)(?=\n)/gu;

/** The runs that have ended, and so have been scrubbed of secrets, oldest first. */
export async function pastRuns(taskFolders: string[]): Promise<PastRun[]> {
  const runs: PastRun[] = [];
  for (const parent of taskFolders) {
    for (const folder of (await listFolder(parent)).map((step) => join(parent, step))) {
      const [plan, result] = [
        await readJson<RunPlan>(planFile(folder)),
        await jobResult(agentJob(folder)),
      ];
      if (plan && result) runs.push({ folder, plan, started: result.started });
    }
  }
  return runs.sort((a, b) => a.started.localeCompare(b.started));
}

/** Its prompt, and all that it said, ran and was shown. */
export async function* linesOf({ folder, plan }: PastRun): AsyncGenerator<string> {
  const folded = (text = ''): string[] => text.match(LINE) ?? [];
  yield* ['== Prompt', ...folded(await readText(promptFile(folder))), '== Transcript'];
  const { stdout, stderr } = jobFiles(agentJob(folder));
  let pieces = '';
  for (const [file, provider] of [
    [stdout, providerOf(plan)],
    [stderr, PLAIN_TEXT],
  ] as const) {
    for (let from = 0, isMore = true; isMore;) {
      const { events, next } = await readEvents(file, provider, from, { final: true });
      [isMore, from] = [next > from, next];
      for (const event of events) {
        if (event.type === 'text' && event.piece) pieces += event.text;
        else yield* [...folded(pieces), ...folded(eventText(event, true))];
        if (event.type !== 'text' || !event.piece) pieces = '';
      }
    }
  }
  yield* folded(pieces);
}
