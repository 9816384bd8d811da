import { appendFile, truncate } from 'node:fs/promises';
import { readBytes, sizeOf } from '../../adapters/system/file-parts.js';
import { pathOf, type Runaway } from '../../adapters/jobs/job-record.js';
import { inWords, MB } from './size.js';

export const MOST_OUTPUT_BYTES = 256 * MB;
const KEPT_BYTES = MB;

export const flood = (bytes: number): Runaway => ({
  type: 'runaway',
  of: 'output',
  reason: `flooded its output with ${inWords(bytes)}`,
});

/** Keeps the first and last lines of an ended job's streams. Half a line could be half a secret. */
export async function cutOutput(folder: string): Promise<void> {
  for (const file of [pathOf(folder, 'stdout'), pathOf(folder, 'stderr')]) {
    const size = await sizeOf(file);
    if (size <= 3 * KEPT_BYTES) continue;
    const head = await readBytes(file, 0, KEPT_BYTES);
    const tail = await readBytes(file, size - KEPT_BYTES, KEPT_BYTES);
    // In place, since the disk may have no room for a copy.
    await truncate(file, head.lastIndexOf('\n') + 1);
    await appendFile(file, `… (Liza cut this output, which was ${inWords(size)} long)`);
    await appendFile(file, tail.includes('\n') ? tail.subarray(tail.indexOf('\n')) : '\n');
  }
}
