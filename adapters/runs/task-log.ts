import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { StepAddress } from '../../domain/engine/task/step.js';
import { headline } from '../../domain/engine/text.js';
import { redacted } from '../store/texts.js';
import type { Project } from '../project/project.js';
import { jobFiles, jobResult } from '../jobs/job.js';
import { jobsOf, stepFolder, stepsOf } from '../store/step-folder.js';
import { readJson } from '../system/files.js';
import { providerNamed } from '../providers/index.js';
import type { AgentEvent, Provider } from '../providers/provider.js';
import { agentJob, planFile, providerOf, type RunPlan } from './run-plan.js';
import { readEvents } from '../providers/event-file.js';

export const PLAIN_TEXT = providerNamed('text', { text: { command: ['text'], format: 'text' } });

export function eventText(event: AgentEvent, isWhole: boolean): string | undefined {
  switch (event.type) {
    case 'text':
      return event.text;
    case 'tool':
      return `> ${event.name}: ${isWhole ? event.input : headline(event.input, 200)}`;
    case 'tool-result':
      return isWhole ? event.output : `  ${headline(event.output, 200)}`;
    case 'failure':
      return `Failed (${event.failure.kind}): ${event.failure.message}`;
    default:
      return undefined;
  }
}

/** Reads what a task's agents, set-up and checks have printed, oldest first, each line once. */
export class TaskLog {
  private readonly offsets = new Map<string, number>();
  private current?: string;

  constructor(
    private readonly project: Project,
    private readonly task: Omit<StepAddress, 'step'>,
    private readonly isVerbose: boolean,
    private readonly firstStep = 0,
  ) {}

  async *news(): AsyncGenerator<string> {
    for (const step of await stepsOf(this.project, this.task)) {
      if (step < this.firstStep) continue;
      const folder = stepFolder(this.project, { ...this.task, step });
      for (const job of await jobsOf(folder)) {
        const plan =
          job === agentJob(folder) ? await readJson<RunPlan>(planFile(folder)) : undefined;
        const title = plan
          ? `${plan.agent} (${plan.provider}), iteration ${plan.iteration}`
          : basename(job).includes('setup')
            ? 'set-up'
            : 'check';
        const final = (await jobResult(job)) !== undefined;
        const { stdout, stderr } = jobFiles(job);
        if (!this.offsets.has(stdout)) yield* this.heading(job, title);
        for (const [file, provider] of [
          [stdout, plan ? providerOf(plan) : PLAIN_TEXT],
          [stderr, PLAIN_TEXT],
        ] as const) {
          for await (const line of this.linesOf(file, provider, final)) {
            yield* this.heading(job, title);
            // A job's files are scrubbed only once it has ended.
            yield await redacted(this.project, line);
          }
        }
      }
    }
  }

  private *heading(job: string, title: string): Generator<string> {
    if (this.current !== job) yield `== ${title}`;
    this.current = job;
  }

  private async *linesOf(file: string, provider: Provider, final: boolean): AsyncGenerator<string> {
    const size = (await stat(file).catch(() => undefined))?.size ?? 0;
    // A script that writes to /dev/stdout empties the file.
    let from = (this.offsets.get(file) ?? 0) > size ? 0 : (this.offsets.get(file) ?? 0);
    for (;;) {
      const { events, next } = await readEvents(file, provider, from, { final });
      this.offsets.set(file, next);
      if (next === from) return;
      from = next;
      yield* events.flatMap((event) => eventText(event, this.isVerbose) ?? []);
    }
  }
}
