import type { Handoff } from '../../requests/agent-request.js';
import type { HandoffSettings } from '../../settings.js';
import type { Assignment } from './task.js';

const CONTEXT_TOKENS = 150_000;
const LONG_CONTEXT_TOKENS = 750_000;

/** A new attempt drops the notes, so this counts the present one's. */
export const handoffsLeft = ({ notes }: Assignment, max: number): number =>
  Math.max(0, max - notes.filter(({ kind }) => kind === 'handoff').length);

/** The size of a conversation at which its doer is asked to hand over. */
export const contextLimit = ({ contextTokens }: HandoffSettings, model = ''): number =>
  contextTokens ?? (/\[1m\]/i.test(model) ? LONG_CONTEXT_TOKENS : CONTEXT_TOKENS);

/** The notes as the next run reads them. */
export function handoffText(notes: Handoff): string {
  const list = (title: string, items: string[] = []): string | false =>
    items.length > 0 && [title, ...items].join('\n- ');
  return [
    notes.summary,
    list('What worked:', notes.succeeded),
    list('What failed:', notes.failed),
    list('Dead ends, not to be tried again:', notes.deadEnds),
    notes.hypothesis && `Hypothesis: ${notes.hypothesis}`,
    list('Key files:', notes.keyFiles),
    `Next: ${notes.nextStep}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
