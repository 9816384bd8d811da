// For a job's output, which may be far too large to read whole. A missing file reads as empty.
import { open, stat } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import { unlessMissing } from './files.js';

export const sizeOf = async (file: string): Promise<number> =>
  (await unlessMissing(stat(file)))?.size ?? 0;

export async function readBytes(file: string, position: number, most: number): Promise<Buffer> {
  const length = Math.min(most, (await sizeOf(file)) - position);
  if (length <= 0) return Buffer.alloc(0);
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

export async function tailOf(file: string, bytes: number): Promise<string> {
  return (await readBytes(file, Math.max(0, (await sizeOf(file)) - bytes), bytes)).toString();
}

export const plainOutput = (output: string): string =>
  stripVTControlCharacters(output).replaceAll('\0', '').trim();
