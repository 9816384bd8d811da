/** One item of a list that a person or another tool wrote. */
export interface ListEntry {
  /** The list's own name for it, such as T001. */
  key?: string;
  title: string;
  /** What goes on from the title, with its own line breaks. */
  details?: string;
  /** Where it stands in the list. */
  context?: string;
  done?: string;
  /** Other entries, by key, id or title, or tasks of the board. */
  dependsOn: string[];
  /** Entries that its place in the list puts before it. */
  follows?: ListEntry[];
  /** Why it is no work, such as "done". */
  leftOut?: string;
  /** More keys of a task. */
  fields?: Record<string, string | undefined>;
}

const STATES: [RegExp, string | undefined][] = [
  [
    /^(|open|pending|to.?do|new|ready|backlog|not.started|re.?opened|in.?progress|doing|no|false)$/,
    undefined,
  ],
  [/^(done|closed|complete(d)?|finished|resolved|fixed|merged|yes|true|x|✓|✔)$/, 'done'],
];

/** Any state but an open one keeps the entry out, so that nothing is paid for on a guess. */
export function reasonOfState(written = ''): string | undefined {
  const state = written.trim().toLowerCase();
  const known = STATES.find(([pattern]) => pattern.test(state));
  return known ? known[1] : `marked ${JSON.stringify(state.slice(0, 30))}`;
}

export const isState = (written: string): boolean =>
  STATES.some(([pattern]) => pattern.test(written.trim().toLowerCase()));

const PRIORITIES = [
  /^(critical|highest|urgent|blocker)$/i,
  /^high$/i,
  /^(medium|normal)$/i,
  /^low$/i,
  /^lowest$/i,
];

/** As Liza counts: lower runs first. What it does not know is left for the task's schema to refuse. */
export function priorityOf(written?: string): string | undefined {
  const rank = PRIORITIES.findIndex((pattern) => pattern.test(written?.trim() ?? ''));
  return rank >= 0 ? String(rank) : written?.replace(/^\s*p(?=\d)/i, '');
}

export const bulleted = (items: string[]): string | undefined =>
  items.map((item) => `- ${item}`).join('\n') || undefined;

export const namesIn = (text: string): string[] =>
  text.split(/[,;\n]|\band\b/).flatMap((name) => name.replace(/[`*#]/g, '').trim() || []);
