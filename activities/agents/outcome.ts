import type { ClosingRequest } from '../../domain/agent-request.js';
import { handoffText } from '../../domain/task/handoff.js';
import type { RunOutcome } from '../../domain/task/run.js';
import { headline } from '../../domain/text.js';
import { verdictText } from '../../domain/verdict-rules.js';
import { storeText } from '../board/store.js';
import type { Project } from '../project/project.js';
import type { JobEnding } from '../runner/job.js';
import type { Provider } from './providers/provider.js';
import type { RunSummary } from './transcript.js';

export interface Evidence {
  ending: JobEnding;
  closing?: ClosingRequest;
  summary: RunSummary;
  provider: Provider;
  /** Whether a disk was full during the run. */
  wasStarved: boolean;
  /** Whether a stop was for a hand-off. */
  isCrowded: boolean;
}

const clip = (text: string): string => headline(text.replace(/\s+/g, ' '), 600);

async function closedBy(project: Project, closing: ClosingRequest): Promise<RunOutcome> {
  switch (closing.command) {
    case 'submit-for-review':
      return { type: 'submitted' };
    case 'submit-verdict': {
      const { verdict, reviewCommit: commit, accepted } = closing;
      const text = await storeText(project, verdictText(closing));
      if (verdict === 'REJECTED') return { type: 'rejected', reason: text };
      return { type: 'approved', commit, accepted, evidence: text || undefined };
    }
    case 'mark-blocked': {
      const reason = await storeText(project, closing.reason);
      return { type: 'blocked', reason, questions: closing.questions.map(clip) };
    }
    case 'handoff': {
      const { command, ...notes } = closing;
      const note = await storeText(project, handoffText(notes));
      return { type: 'handoff', note, fields: await storeText(project, JSON.stringify(notes)) };
    }
  }
}

function withoutClosing({ ending, summary, provider, isCrowded }: Evidence): RunOutcome {
  const { failure } = summary;
  if (ending.type === 'stopped') return { type: isCrowded ? 'crowded' : 'stopped' };
  if (ending.type === 'not-started') {
    const reason = `${provider.name} could not start: ${ending.reason} ${provider.installHint}`;
    return { type: 'unusable', reason };
  }
  if (failure) {
    const reason = `${provider.name}: ${clip(failure.message)}`;
    switch (failure.kind) {
      case 'login':
        return { type: 'unusable', reason: `${reason} Log in to ${provider.executable} again.` };
      case 'quota':
        return { type: 'unusable', reason: `${reason} Add credit, or wait for the quota.` };
      case 'rate_limit':
      case 'server':
      case 'network':
        return { type: 'unavailable', reason };
      case 'unknown_session':
        return { type: 'forgotten' };
      case 'overflow':
      case 'other':
        return { type: 'failed', reason };
    }
  }
  const words = summary.lastWords && ` Its last words: ${clip(summary.lastWords.slice(-500))}`;
  switch (ending.type) {
    case 'killed':
      return { type: 'killed' };
    case 'deadline':
      return { type: 'failed', reason: 'It ran past its deadline (timeouts.run).' };
    case 'idle':
      return { type: 'failed', reason: `It stalled: idle for too long (timeouts.idle).${words}` };
    case 'lingered':
      return { type: 'silent' };
    case 'exited':
      if (ending.code === 0) return { type: 'silent' };
      return { type: 'failed', reason: `It exited with status ${ending.code}.${words}` };
  }
}

/** A closing command stands however the run then ended, except the approval of one that crashed. */
export async function outcomeOf(project: Project, evidence: Evidence): Promise<RunOutcome> {
  const { ending, closing, summary } = evidence;
  const crashed = ending.type === 'exited' && ending.code !== 0 && !summary.failure;
  const closed = closing && (await closedBy(project, closing));
  if (closed && !(crashed && closed.type === 'approved')) return closed;
  const outcome = withoutClosing(evidence);
  // On a full disk it could neither work nor report, so it goes on as after an interruption.
  const isExcused = evidence.wasStarved && ['failed', 'silent'].includes(outcome.type);
  return isExcused ? { type: 'killed' } : outcome;
}
