import { compact } from '../../domain/input/fields.js';
import type { ProviderFailure } from '../../domain/scheduling/provider-failure.js';
import { NO_USAGE, type Usage } from '../../domain/engine/budget/usage.js';
import { pathOf, readLaunch, type JobEnding, type JobSpec } from '../jobs/job-record.js';
import { tailOf } from '../system/file-parts.js';
import { readJson } from '../system/files.js';
import { EventFollower } from '../providers/event-file.js';
import { SessionLog } from './session-log.js';
import type { AgentEvent, Provider } from '../providers/provider.js';
import { contextTokensOf, UsageTally } from './usage-tally.js';

export interface RunSummary {
  sessionId?: string;
  usage: Usage;
  /** Whether the CLI got as far as summing up its usage. */
  hasTotal?: boolean;
  /** Whether the last that it said was that its turn is over. */
  hasFinished?: true;
  model?: string;
  toolCalls: number;
  contextTokens?: number;
  failure?: ProviderFailure;
  lastWords: string;
}

interface RunFiles {
  stdout: string;
  stderr: string;
  /** The job's folder, whose records lead to the CLI's own log. */
  job?: string;
}

const LAST_WORDS_LENGTH = 2000;

/** Never starts with half of a surrogate pair. */
const endOf = (text: string): string =>
  text.slice(-LAST_WORDS_LENGTH).replace(/^[\udc00-\udfff]/, '');

const sizeOf = ({ inputTokens, outputTokens }: Usage): number => inputTokens + outputTokens;

/** Sums up a run's output, also while it grows. `earlier`: the sum of a resumed conversation's runs. */
export class RunReader {
  private readonly tally = new UsageTally();
  private readonly found: Omit<RunSummary, 'usage'> = { toolCalls: 0, lastWords: '' };
  private readonly output: EventFollower;
  private readonly job?: string;
  private log?: SessionLog;
  private inPieces = false;

  constructor(
    { stdout, job }: Omit<RunFiles, 'stderr'>,
    private readonly provider: Provider,
    private readonly earlier: Usage = NO_USAGE,
  ) {
    this.output = new EventFollower(stdout, provider);
    this.job = job;
  }

  /** Takes in what is new, and says whether there was any. */
  async readOn(final = false): Promise<boolean> {
    const hasPrinted = await this.output.readOn((event) => this.take(event), final);
    this.log ??= await this.openLog().catch(() => undefined);
    return Boolean(await this.log?.readOn(final)) || hasPrinted;
  }

  private async openLog(): Promise<SessionLog | undefined> {
    const { job, provider, found } = this;
    const { sessionId } = found;
    if (!job || !sessionId || !provider.sessionLog) return undefined;
    const folder = (await readJson<JobSpec>(pathOf(job, 'spec')))?.sessionLogs;
    const since = (await readLaunch(job))?.started;
    if (!folder || !since) return undefined;
    return new SessionLog(provider.sessionLog, { folder, since, sessionId });
  }

  private take(event: AgentEvent): void {
    const { found } = this;
    if (event.type === 'session') found.sessionId = event.id;
    if (event.type === 'tool') found.toolCalls += 1;
    if (event.type === 'usage') {
      this.tally.add(event);
      found.model = event.model ?? found.model;
      found.hasTotal ||= event.covers !== 'step';
    }
    found.contextTokens = contextTokensOf(event) ?? found.contextTokens;
    if (event.type === 'text')
      found.lastWords = this.inPieces ? endOf(found.lastWords + event.text) : event.text;
    // A CLI may follow the cause with a vague remark on its effect.
    if (event.type === 'failure' && !(found.failure && event.failure.kind === 'other')) {
      found.failure = event.failure;
    }
    // The model has answered since, so the CLI got past the failure.
    if (event.type === 'tool' || event.type === 'finished') found.failure = undefined;
    found.hasFinished = event.type === 'finished' || undefined;
    this.inPieces = event.type === 'text' && event.piece === true;
  }

  summary(): RunSummary {
    const earlier = this.provider.resumes ? { ...this.earlier, ...this.log?.earlier() } : NO_USAGE;
    const printed = this.tally.since(earlier);
    const logged = this.log?.seen();
    if (!logged) return { ...this.found, usage: printed };
    // Either can lack answers: codex prints none of its subagents', and gemini logs none of its router's.
    const tokens = sizeOf(logged.usage) > sizeOf(printed) ? logged.usage : printed;
    const { costUsd, unpricedRuns } = printed.unpricedRuns ? logged.usage : printed;
    const model = this.found.model ?? logged.model;
    return { ...this.found, model, usage: { ...tokens, costUsd, unpricedRuns } };
  }
}

function failureOf(
  { failure, sessionId, hasFinished }: RunSummary,
  stderr: string,
  provider: Provider,
  ending?: JobEnding,
): ProviderFailure | undefined {
  if (failure?.kind === 'other' && ending?.type === 'exited') {
    return { ...failure, kind: provider.exitKinds?.[ending.code] ?? 'other' };
  }
  if (failure) return failure;
  const { silentRetry } = provider;
  if (silentRetry && ending?.type === 'idle' && ending.wasRetrying) {
    const notice = stderr.split('\n').findLast((line) => line.includes(silentRetry.notice));
    return silentRetry.failure(notice ?? silentRetry.notice);
  }
  // Once a conversation has begun, stderr can hold what a tool printed.
  const isOwn =
    provider.ownsStderr && !hasFinished && ending?.type === 'exited' && ending.code !== 0;
  return sessionId === undefined || isOwn ? provider.startupFailure?.(stderr) : undefined;
}

export async function summarizeRun(
  files: RunFiles,
  provider: Provider,
  earlier?: Usage,
  ending?: JobEnding,
): Promise<RunSummary> {
  const reader = new RunReader(files, provider, earlier);
  await reader.readOn(true);
  const summary = reader.summary();
  const stderr = await tailOf(files.stderr, 8 * LAST_WORDS_LENGTH);
  const failure = failureOf(summary, stderr, provider, ending);
  return compact({
    ...summary,
    failure: failure && { ...failure, message: failure.message.slice(0, LAST_WORDS_LENGTH) },
    lastWords: endOf(summary.lastWords.trim() || stderr.trim()),
  });
}
