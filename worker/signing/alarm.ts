import { noteEvent } from '../../adapters/store/events.js';
import { LogExport } from '../../adapters/exports/logs.js';
import { ensureFolder } from '../../adapters/store/folders.js';
import type { Project } from '../../adapters/project/project.js';
import type { SignedSubject } from './seal.js';

export interface Forgery {
  what: SignedSubject[0];
  name: string;
  workflow: string;
  /** Whether it was signed, and used before. */
  isCopy: boolean;
}

export type ForgeryAlarm = (forgery: Forgery) => Promise<void>;

const WORDS: Record<Forgery['what'], string> = {
  start: 'the start of',
  signal: 'the signal',
  update: 'the update',
  reply: 'the reply to',
  answer: 'the answer to the query',
  activity: 'the activity',
  result: 'the result of',
  fault: 'the failure of',
};

/** The sender chose these names. */
const quoted = (name: string): string => `"${name.slice(0, 120).replace(/[^\w./@-]/g, '?')}"`;

/** Tells of each kind of forgery once an hour, so that a flood cannot fill the disk. */
export function alarmOf(project: Project): ForgeryAlarm {
  const told = new Map<string, string>();
  return async ({ what, name, workflow, isCopy }) => {
    const kind = `${what}:${isCopy ? 'copy' : 'unsigned'}`;
    const hour = new Date().toISOString().slice(0, 13);
    if (told.get(kind) === hour) return;
    told.set(kind, hour);
    const why = isCopy ? 'it is a copy of an earlier one' : 'Liza did not sign it';
    const detail = `Ignored ${WORDS[what]} ${quoted(name)} in ${quoted(workflow)}: ${why}.`;
    try {
      await noteEvent(project, { key: `forgery:${kind}@${hour}`, action: 'forgery', detail });
      // A project at rest writes no export by itself.
      await new LogExport(project).write(await ensureFolder(project, '.liza'));
    } catch {
      // A full disk must not stop the workflow that met the forgery.
      told.delete(kind);
    }
  };
}
