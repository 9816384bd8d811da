import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { pathOf } from '../../adapters/jobs/job-record.js';

/** Long enough for a few quick retries, and for the answer to the last of them to begin. */
export const RETRY_PATIENCE_MS = 15_000;
const TAIL_BYTES = 16_000;

/** Whether the last thing that a job printed, on either stream, is a line with `notice` on stderr. */
export function isRetrying(folder: string, notice: string): boolean {
  const [stdout, stderr] = (['stdout', 'stderr'] as const).map((stream) =>
    statSync(pathOf(folder, stream), { throwIfNoEntry: false }),
  );
  if (!stdout || !stderr || stdout.mtimeMs > stderr.mtimeMs) return false;
  const tail = Buffer.alloc(Math.min(stderr.size, TAIL_BYTES));
  const file = openSync(pathOf(folder, 'stderr'), 'r');
  try {
    readSync(file, tail, 0, tail.length, stderr.size - tail.length);
  } finally {
    closeSync(file);
  }
  return tail.toString().trimEnd().split('\n').at(-1)?.includes(notice) ?? false;
}
