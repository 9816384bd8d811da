import { usageError } from '../engine/errors.js';
import { millisecondsOf } from '../input/duration.js';
import { quoted } from '../wording.js';

function dateOf(text: string): number {
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/i.exec(text) ?? [];
  // Date would take the 30th of February for a day in March.
  const isDay = day && new Date(day).toJSON()?.startsWith(day);
  return isDay ? Date.parse(`${day}T${time}`) : NaN;
}

/** The moment, in milliseconds, that a duration ago or a date names. */
export function sinceOf(given: string, now: number): number {
  const text = given.trim();
  const isDuration = /^\d[^-]*[a-z]$/i.test(text);
  const moment = isDuration ? now - millisecondsOf(text.toLowerCase()) : dateOf(text);
  if (moment <= now) return moment;
  throw usageError(
    `--since ${quoted(given)} is no time in the past. Write it as 12h, 7d, 2025-01-31 or 2025-01-31T07:00.`,
  );
}
