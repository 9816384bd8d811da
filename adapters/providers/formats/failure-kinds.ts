import type { FailureKind } from '../../../domain/scheduling/provider-failure.js';

// In order: a spent quota and a full context both come with statuses that mean something else.
const PHRASES: [FailureKind, RegExp][] = [
  // Google words a limit for the minute like a spent quota, and asks for a retry within minutes.
  ['rate_limit', /(please retry in|suggested retry after) [12]?\d?\d(\.\d+)?s/i],
  ['overflow', /prompt is too long|context.(window|length)|input token count|prompt budget/i],
  ['quota', /quota exceeded|insufficient_quota|(daily|your current) quota|credit balance/i],
  ['quota', /hit your [\w ]{0,80}limit|usage.limit|out of (credits|extra usage)/i],
  ['quota', /quota will reset|spend(ing)? cap|insufficient (balance|credits)/i],
];

const PHRASES_WITHOUT_STATUS: [FailureKind, RegExp][] = [
  ['login', /api key|not logged in|(log|sign) in again|missing environment variable/i],
  ['rate_limit', /rate.limit|too many requests|resource has been exhausted/i],
  ['server', /high demand|overloaded|at capacity|internal (server )?error|unavailable/i],
  ['network', /connection (failed|error|refused)|(unable to|cannot) connect|fetch failed/i],
  ['network', /stream disconnected|timed out|ECONN(REFUSED|RESET)|ENOTFOUND|EAI_AGAIN/i],
];

function kindOfStatus(status: number): FailureKind {
  if (status === 401 || status === 403) return 'login';
  if (status === 402) return 'quota';
  if (status === 408) return 'network';
  if (status === 413) return 'overflow';
  if (status === 429) return 'rate_limit';
  return status >= 500 ? 'server' : 'other';
}

/** The HTTP status in a message such as "unexpected status 401", "401 Bad key" or a JSON body. */
export function statusIn(message: string): number | undefined {
  const status = /(?:\bstatus:? |"code": ?|^(?:\[API Error: )?)([45]\d\d)\b/.exec(message)?.[1];
  return status ? Number(status) : undefined;
}

/** `message` must come from a CLI's error field: an agent's own words can quote anything. */
export function kindOfError(message: string, status?: number): FailureKind {
  const among = (phrases: [FailureKind, RegExp][]): FailureKind | undefined =>
    phrases.find(([, phrase]) => phrase.test(message))?.[0];
  return (
    among(PHRASES) ??
    (status === undefined ? (among(PHRASES_WITHOUT_STATUS) ?? 'other') : kindOfStatus(status))
  );
}
