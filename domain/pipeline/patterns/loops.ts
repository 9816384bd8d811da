import type { Pattern } from '../../engine/pipeline/control.js';
import type { HistoryEntry } from '../../engine/task/task.js';
import {
  type BreakerEvidence,
  groupBy,
  isConflict,
  isNews,
  lastLines,
  lineOf,
  unsettled,
  type Witness,
} from './evidence.js';
import { signatureOf } from './gist.js';

const SENDS_BACK = ['rejected', 'checks_failed', 'gates_failed', 'integration_failed'];

/** Each time that a task was sent back, with the diff that it had submitted. */
function roundsOf({ history }: Witness, evidence: BreakerEvidence): HistoryEntry[] {
  const rounds: HistoryEntry[] = [];
  let diff: string | undefined;
  for (const entry of history) {
    if (entry.event === 'submitted_for_review') diff = entry.diff;
    if (SENDS_BACK.includes(entry.event) && !isConflict(entry) && isNews(entry.time, evidence)) {
      rounds.push({ ...entry, diff });
    }
  }
  return rounds;
}

const repeats = (rounds: HistoryEntry[]): HistoryEntry[] =>
  groupBy(rounds, ({ event, diff }) => diff && `${event} ${diff}`)
    .map(([, group]) => group)
    .reduce((most, group) => (group.length > Math.max(1, most.length) ? group : most), []);

/** From the first diff that came back after another, to the last one that did. */
function returns(rounds: HistoryEntry[]): HistoryEntry[] {
  const diffs = rounds.map(({ diff }) => diff);
  const isReturn = (diff: string | undefined, at: number): boolean =>
    diff !== undefined && diff !== diffs[at - 1] && diffs.indexOf(diff) < at;
  const first = diffs.find(isReturn);
  return first ? rounds.slice(diffs.indexOf(first), diffs.findLastIndex(isReturn) + 1) : [];
}

/** The rejections in runs of four whose reasons read A, B, A, B. */
function alternations(rounds: HistoryEntry[], id: string): HistoryEntry[] {
  const rejections = rounds.filter(({ event }) => event === 'rejected');
  if (rejections.length < 4) return [];
  const reasons = rejections.map(({ reason }) => signatureOf(reason, id));
  const found = rejections.flatMap((_, at) => {
    const [a, b, c, d] = reasons.slice(at, at + 4);
    return a && b && a !== b && a === c && b === d ? rejections.slice(at, at + 4) : [];
  });
  return [...new Set(found)];
}

export function loops(evidence: BreakerEvidence): Pattern[] {
  const found = unsettled(evidence.tasks).flatMap((task) => {
    const { id } = task;
    const all = roundsOf(task, evidence);
    const [back, forth] = [returns(all), alternations(all, id)];
    const pingPong =
      back.length >= forth.length
        ? { rounds: back, says: 'has gone back to a change that was turned down, over' }
        : { rounds: forth, says: 'has been rejected for two reasons by turns, over' };
    return [
      { id, name: 'same_diff', rounds: repeats(all), says: 'has had one change sent back in' },
      { id, name: 'review_ping_pong', ...pingPong },
    ].filter(({ rounds }) => rounds.length);
  });

  return found.map(({ id, name, rounds, says }) => ({
    name,
    severity: 'NO_PROGRESS',
    // A task that loops is blocked by itself, and is no reason to halt the others.
    response: 'WARNING',
    summary: `Task ${id} ${says} ${rounds.length} rounds.`,
    key: `${name}:${id}`,
    tasks: [id],
    evidence: lastLines(rounds.map((round) => lineOf(id, round))),
  }));
}
