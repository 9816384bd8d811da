import { usageError } from '../engine/errors.js';

const CLOCK = /^(\d{1,2})(?::(\d\d))? ?(am|pm)?$/i;

/** The next time that the local clock reads `text`, or the moment that a full date names. */
export function momentOf(text: string, now: Date): string {
  const [, hours, minutes, half] = CLOCK.exec(text.trim()) ?? [];
  const hour = half ? (Number(hours) % 12) + (/pm/i.test(half) ? 12 : 0) : Number(hours);
  const isClock =
    (minutes ?? half) && Number(hours) <= (half ? 12 : 23) && Number(minutes ?? 0) < 60;
  const moment = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(text)
    ? new Date(text)
    : new Date(isClock ? now : NaN);
  if (isClock) {
    moment.setHours(hour, Number(minutes ?? 0), 0, 0);
    if (moment <= now) moment.setDate(moment.getDate() + 1);
  }
  if (moment > now) return moment.toISOString();
  throw usageError(
    `--until ${JSON.stringify(text)} is no time to come. Write it as 07:00, 7am or 2030-01-31T07:00.`,
  );
}
