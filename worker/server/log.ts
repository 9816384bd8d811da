import { type FileHandle, open, rename, stat, truncate } from 'node:fs/promises';
import { readText, unlessMissing } from '../../adapters/system/files.js';
import { serverPath } from './record.js';

const MAX_BYTES = 4 * 2 ** 20;

export const logPath = (): string => serverPath('server.log');
const previousLogPath = (): string => serverPath('server.previous.log');

/** Each start has a log of its own, so that its lines are not mistaken for an earlier one's. */
export async function openNewLog(): Promise<FileHandle> {
  await unlessMissing(rename(logPath(), previousLogPath()));
  return open(logPath(), 'a');
}

export const readLog = async (): Promise<string> => (await readText(logPath())) ?? '';

/** The server holds the file open for appending, so it is emptied in place and not renamed. */
export async function trimLog(): Promise<void> {
  const size = (await unlessMissing(stat(logPath())))?.size ?? 0;
  if (size <= MAX_BYTES) return;
  const log = await open(logPath(), 'a+');
  try {
    const kept = Buffer.alloc(MAX_BYTES / 4);
    const { bytesRead } = await log.read(kept, 0, kept.length, size - kept.length);
    // Nothing is read when another worker has trimmed it first.
    if (bytesRead === 0) return;
    await truncate(logPath());
    await log.appendFile(kept.subarray(kept.indexOf('\n') + 1, bytesRead));
  } finally {
    await log.close();
  }
}
