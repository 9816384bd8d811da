import type { Sign, AgentState } from './signs.js';

// Typing and a resize also change a screen, so work must go on for a while to count.
const BUSY_MS = 2500;
const QUIET_MS = 3000;
// No hook tells that the person has interrupted a turn, but a working CLI animates its screen.
const FROZEN_MS = 15_000;
const QUESTION =
  /[([]y(es)?\/no?[\])]|\(Y\)es\/\(N\)o|do you (want to|trust)|trust this|allow (once|execution)|enter to (confirm|continue)/i;

/** What is known of one agent's screen. */
export interface Glance {
  text: string;
  changedAt: number;
  /** When its present run of changes began. */
  busySince: number;
}

export function glance(before: Glance | undefined, text: string, now: number): Glance {
  if (before?.text === text) return before;
  const goesOn = before && now - before.changedAt < QUIET_MS;
  return { text, changedAt: now, busySince: goesOn ? before.busySince : now };
}

/** The state that the screen speaks for, if that is another. */
export function guess(
  { state, isGuess, at }: Sign,
  seen: Glance,
  now: number,
): AgentState | undefined {
  const quietMs = now - seen.changedAt;
  if (!isGuess)
    return state === 'working' && Math.min(quietMs, now - at) >= FROZEN_MS ? 'idle' : undefined;
  const asks = QUESTION.test(
    seen.text
      .trimEnd()
      .split('\n')
      .filter((line) => line.trim())
      .slice(-3)
      .join('\n'),
  );
  let next = state;
  if (quietMs < QUIET_MS) next = seen.changedAt - seen.busySince >= BUSY_MS ? 'working' : state;
  else if (asks) next = 'needs-you';
  else if (state === 'working' || state === 'needs-you') next = 'done';
  return next === state ? undefined : next;
}
