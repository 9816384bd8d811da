import { join } from 'node:path';
import type { JournalEntry } from '../../domain/requests/agent-request.js';
import { createJson, listFolder, readJson } from '../system/files.js';

export { closingRequest } from '../../domain/requests/agent-request.js';

// One file for each entry, so that neither a crash nor a full disk can leave half of one.
const journalOf = (folder: string): string => join(folder, 'journal');

/** The accepted requests of the job in `folder`, oldest first. */
export async function readJournal(folder: string): Promise<JournalEntry[]> {
  const names = (await listFolder(journalOf(folder))).filter((name) => /^\d+\.json$/.test(name));
  const entries = await Promise.all(
    names.sort().map((name) => readJson<JournalEntry>(join(journalOf(folder), name))),
  );
  return entries.filter((entry) => entry !== undefined);
}

export async function addToJournal(
  folder: string,
  position: number,
  entry: JournalEntry,
): Promise<void> {
  const path = join(journalOf(folder), `${String(position).padStart(6, '0')}.json`);
  if (!(await createJson(path, entry))) throw new Error(`${path} already exists.`);
}
