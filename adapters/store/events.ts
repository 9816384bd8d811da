import { statSync } from 'node:fs';
import { appendFile, mkdir, open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode } from '../../domain/engine/errors.js';
import { isSetAside, type Task } from '../../domain/engine/task/task.js';
import { previewOf, shortHash } from '../../domain/engine/text.js';
import { copyPath, replace, restore, textAt } from '../records/copies.js';
import type { Project } from '../project/project.js';

export interface BoardEvent {
  /** The same for an event that was written twice, as it is after a crash. */
  key: string;
  time: string;
  action: string;
  task?: string;
  agent?: string;
  detail: string;
  /** Of a task that a person set aside. */
  byPerson?: true;
}

const NAME = 'ledger/events.jsonl';
const fileOf = (project: Project): string => join(project.store, NAME);

// The first newline closes a line that a full disk cut short.
const linesOf = (events: BoardEvent[]): string =>
  `\n${events.map((event) => JSON.stringify(event)).join('\n')}\n`;

export const eventsOf = (task: Task, from: number): BoardEvent[] =>
  task.history.slice(from).map(({ time, event, agent, reason, commit }, index) => ({
    key: `${task.sequence}:${from + index}:${event}`,
    time,
    action: event,
    task: task.id,
    agent,
    detail: reason ? previewOf(reason) : shortHash(commit ?? ''),
    ...(event === 'blocked' && isSetAside(task) && { byPerson: true }),
  }));

export async function appendEvents(project: Project, events: BoardEvent[]): Promise<void> {
  if (!events.length) return;
  for (const file of [fileOf(project), copyPath(project, NAME)]) {
    await mkdir(dirname(file), { recursive: true });
    await appendFile(file, linesOf(events));
  }
}

export const noteEvent = (project: Project, event: Omit<BoardEvent, 'time'>): Promise<void> =>
  appendEvents(project, [{ ...event, time: new Date().toISOString() }]);

/** Nothing for a line that is empty, or was cut short. */
export function parseLine<T>(line: string): T[] {
  try {
    return line ? [JSON.parse(line) as T] : [];
  } catch {
    return [];
  }
}

const eventsIn = (text = ''): BoardEvent[] => text.split('\n').flatMap(parseLine<BoardEvent>);

/** Puts back the events that only the copy or `logged` still has. Answers all the events. */
export function mendEvents(project: Project, logged: BoardEvent[] = []): BoardEvent[] {
  const [path, copy] = [fileOf(project), copyPath(project, NAME)];
  // In this order, an event that is being appended is not taken for a lost one.
  const [copied, found] = [textAt(copy), textAt(path)];
  const events = eventsIn(found);
  if (copied === found && !logged.length) return events;

  const nameOf = ({ time, action, task }: BoardEvent): string => `${time} ${action} ${task}`;
  const known = new Set(events.map(nameOf));
  const lost = eventsIn(copied).filter((event) => !known.has(nameOf(event)));
  for (const event of lost) known.add(nameOf(event));
  const all = [...lost, ...logged.filter((event) => !known.has(nameOf(event))), ...events];
  if (all.length === events.length) {
    if (found) replace(copy, copied, found);
    return events;
  }
  const text = linesOf(all.sort((a, b) => a.time.localeCompare(b.time)));
  restore(path, found, text, lost.length ? 'its copy' : '.liza/log.yaml');
  if (textAt(path) === text) replace(copy, copied, text);
  return all;
}

/** Gives each event once, in order, over any number of calls. */
export class EventReader {
  private offset = 0;
  private inode?: number;
  private readonly seen = new Set<string>();

  constructor(private readonly project: Project) {}

  async next(): Promise<BoardEvent[]> {
    const now = statSync(fileOf(this.project), { throwIfNoEntry: false });
    if (!now || now.ino !== this.inode || now.size < this.offset) {
      mendEvents(this.project);
      this.offset = 0;
    }
    const file = await open(fileOf(this.project)).catch((error: unknown) => {
      if (!hasCode(error, 'ENOENT')) throw error;
    });
    if (!file) return [];
    try {
      const { ino, size } = await file.stat();
      this.inode = ino;
      const buffer = Buffer.alloc(Math.max(0, size - this.offset));
      const { bytesRead } = await file.read(buffer, 0, buffer.length, this.offset);
      const whole = buffer.subarray(0, buffer.subarray(0, bytesRead).lastIndexOf('\n') + 1);
      this.offset += whole.length;
      const events = eventsIn(whole.toString());
      return events.filter(({ key }) => !this.seen.has(key) && this.seen.add(key));
    } finally {
      await file.close();
    }
  }
}
