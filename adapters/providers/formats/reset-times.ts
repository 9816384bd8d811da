const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AMOUNT =
  /(\d+(?:\.\d+)?) ?(ms|milliseconds?|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?)(?![a-z])/gi;
const WAIT = new RegExp(
  `(?:retry|try again|resets?) (?:in|after) ((?:${AMOUNT.source},? ?(?:and )?)+)`,
  'i',
);
const CLOCK = /try again at (?:([a-z]{3} \d+)(?:st|nd|rd|th)?, (\d{4}) )?(\d+:\d\d [AP]M)/i;
// A wrong figure must not park a provider for good.
const LONGEST_MS = 32 * UNIT_MS.d;

export const isoTime = (ms: number, now = Date.now()): string | undefined =>
  ms > 0 && ms - now < LONGEST_MS ? new Date(ms).toISOString() : undefined;

function waitMs(amounts: string): number {
  return [...amounts.toLowerCase().matchAll(AMOUNT)].reduce((sum, [, count, unit = '']) => {
    const key = /^(ms|milli)/.test(unit) ? 'ms' : (unit[0] as keyof typeof UNIT_MS);
    return sum + Number(count) * UNIT_MS[key];
  }, 0);
}

/** The time that an error's text gives for the end of a limit. */
export function resetIn(message: string, now = Date.now()): string | undefined {
  const wait = WAIT.exec(message)?.[1];
  if (wait) return isoTime(now + waitMs(wait), now);
  const [, day, year, time] = CLOCK.exec(message) ?? [];
  if (!time) return undefined;
  // codex gives this machine's local time, without its seconds, and no date for today.
  const date = day ? `${day} ${year}` : new Date(now).toDateString();
  return isoTime(Date.parse(`${date} ${time}`) + UNIT_MS.m, now);
}

/** A Retry-After header holds seconds or a date. */
export const resetAfter = (header: string, now = Date.now()): string | undefined =>
  isoTime(/^[\d.]+$/.test(header) ? now + 1000 * Number(header) : Date.parse(header), now);
