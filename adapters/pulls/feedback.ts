import { clipped, fenced, oneLine, paragraphs } from '../../domain/prompt-text.js';
import type { CiCheck, Pull, Review } from '../../domain/pulls/pull.js';
import { visibleText } from '../../domain/tickets/reading.js';
import { cleanText } from '../../domain/tickets/rich-text.js';
import type { Forge } from '../forges/forge.js';
import { ServiceError } from '../http/service-error.js';

const MOST_LOGS = 3;
const LOG_LENGTH = 6000;
const REVIEW_BYTES = 12_000;

const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

/** A job's clean-up follows its error, and can be longer than all that is shown. */
function tellingPartOf(log: string): string {
  const error = log.lastIndexOf('##[error]');
  const end = error < 0 ? log.length : error + 500;
  const text = cleanText(log.slice(Math.max(0, end - 4 * LOG_LENGTH), end));
  return text.replace(TIMESTAMP, '').trim().slice(-LOG_LENGTH);
}

export async function ciReport(forge: Forge, pull: Pull, checks: CiCheck[]): Promise<string> {
  const reports: string[] = [];
  for (const check of checks.filter(({ state }) => state === 'failed').slice(0, 20)) {
    const log =
      reports.length < MOST_LOGS &&
      (await forge.logOf(pull, check).catch((error: unknown) => {
        // A log may have expired, or need a right that the token lacks. The failure still counts.
        if (error instanceof ServiceError && error.fault !== 'limited') return undefined;
        throw error;
      }));
    const said = [
      check.summary && clipped(cleanText(check.summary), 1000),
      log && tellingPartOf(log),
    ];
    const text = paragraphs(said);
    reports.push(
      paragraphs([
        `${oneLine(cleanText(check.name), 200)} failed.`,
        text ? fenced(text) : 'It left no log.',
      ]),
    );
  }
  return paragraphs(reports);
}

/** What a reviewer said, as lines that each stand alone. */
export async function pointsOf(
  forge: Forge,
  pull: Pull,
  review: Review,
): Promise<{ path?: string; text: string }[]> {
  const comments = [{ body: review.body }, ...(await forge.commentsOf(pull, review))];
  return comments.flatMap(({ path, line, body }) => {
    const [place, text] = [cleanText([path, line].filter(Boolean).join(':')), visibleText(body)];
    return text ? { path, text: place ? `${place}: ${text}` : text } : [];
  });
}

export async function reviewReport(forge: Forge, pull: Pull, reviews: Review[]): Promise<string> {
  const reports: string[] = [];
  for (const review of reviews) {
    const text = paragraphs((await pointsOf(forge, pull, review)).map((point) => point.text));
    reports.push(
      `From ${oneLine(cleanText(review.author[0] ?? ''), 100)}:`,
      text ? fenced(clipped(text, REVIEW_BYTES)) : 'They gave no reason.',
    );
  }
  return paragraphs(reports);
}
