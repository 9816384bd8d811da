import { statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { unlessMissing } from '../../adapters/system/files.js';
import { asideName, tellOfMending } from '../../adapters/system/set-aside.js';
import { logPath, readLog } from './log.js';
import { DATABASE, serverPath } from './record.js';

// SQLite's own words and codes. The server passes them on in its log.
const CORRUPT = /database disk image is malformed \(11\)|file is not a database \(26\)/;
// An emptied file, or one that another version of Temporal made.
const WRONG_SCHEMA = /no such (table|column)/;

/** Whether a server that failed to start blames its database. */
export const blamesDatabase = (log: string): boolean => CORRUPT.test(log) || WRONG_SCHEMA.test(log);

let lastLook = { stamp: '', isCorrupt: false };

/** A running server meets a damaged page only once it reads it, and then fails those calls for ever. */
export async function hasMetDamage(): Promise<boolean> {
  const stats = statSync(logPath(), { throwIfNoEntry: false });
  const stamp = `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
  if (stamp !== lastLook.stamp) lastLook = { stamp, isCorrupt: CORRUPT.test(await readLog()) };
  return lastLook.isCorrupt;
}

/** The server must have ended. The database itself goes last, so no new one meets an old journal. */
export async function moveDatabase(to: string): Promise<void> {
  for (const suffix of ['-journal', '-shm', '-wal', ''])
    await unlessMissing(rename(serverPath(DATABASE + suffix), to + suffix));
}

export async function setDatabaseAside(): Promise<void> {
  const aside = asideName(serverPath(DATABASE));
  await moveDatabase(aside);
  tellOfMending(
    `${serverPath(DATABASE)} was damaged, or made by another version of Temporal. Liza goes on ` +
      "from the ledger with a new one, and only the Web UI's history is gone. " +
      `The old file is kept as ${aside}.`,
  );
}
