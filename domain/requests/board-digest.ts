import { invalid, quoted } from '../engine/task/request-fields.js';
import { listSome } from '../engine/text.js';
import { splitRef } from '../spec-ref.js';
import type * as Sections from '../spec-section.js';

export interface TaskDigest {
  id: string;
  status: string;
  role_pair: string;
  summary: string;
  depends_on: string[];
  superseded_by?: string[];
  /** `lost`: it will never be merged. `judged`: it is blocked for a cause that is not a person's alone. */
  state: 'open' | 'judged' | 'blocked' | 'delivered' | 'lost';
  blocked_reason?: string;
}

/** The board as a run finds it in `$LIZA_BOARD`. */
export interface BoardDigest {
  goal?: { id: string; description: string; spec_ref: string };
  tasks: TaskDigest[];
  /** By role pair, the pairs that come after it. */
  role_pairs: Record<string, string[]>;
  default_role_pair?: string;
  discoveries: string[];
  spec_changes: string[];
}

/** What a request is checked against, beyond its own words. */
export interface Lookups {
  /** The parser is slow to load, and few requests need it. */
  markdown(): typeof Sections;
  board(): BoardDigest;
  /** A file's text in the run's checkout. Empty for a folder, or a file too large to be a spec. */
  file(path: string): string | undefined;
}

/** `known` is a file that the run was given although its checkout lacks it. */
export function assertDocument(ref: string, name: string, lookups: Lookups, known?: string): void {
  const { file, heading } = splitRef(ref);
  if (file === undefined || file === known) return;
  const text = /^\/|(^|\/)\.\.(\/|$)|^$/.test(file) ? undefined : lookups.file(file);
  if (text === undefined) {
    throw invalid(
      `${name} names ${quoted(file)}, which does not exist in your checkout. ` +
        "Write that file, or give an existing one's path from the repository's root.",
    );
  }
  if (!heading || !/\.(md|markdown)$/i.test(file) || !text) return;
  const { sectionOf, titlesIn } = lookups.markdown();
  if (sectionOf(text, heading)) return;
  throw invalid(
    `${name} names the heading ${quoted(heading)}, which ${file} does not have. ` +
      `Add it, or use one of: ${listSome(titlesIn(text), 12) || 'none, so leave out the #'}.`,
  );
}

/** Work cannot wait for a later stage of the pipeline, or for a task that will never merge. */
export function assertMayWait(
  pair: string | undefined,
  task: TaskDigest,
  name: string,
  board: BoardDigest,
): void {
  if (task.state === 'lost')
    throw invalid(`${name} names ${task.id}, which is ${task.status}. Leave it out.`);
  if (!pair || !board.role_pairs[pair]?.includes(task.role_pair)) return;
  throw invalid(
    `${name} names ${task.id}, whose stage (${task.role_pair}) comes after ${pair}. Leave it out.`,
  );
}
