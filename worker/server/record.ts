import { join } from 'node:path';
import { readText, writeJson } from '../../activities/system/files.js';
import { lizaHome } from '../../activities/system/places.js';
import type { ProcessIdentity } from '../../activities/system/process-identity.js';
import { LizaError } from '../../domain/errors.js';
import type { Ports } from './ports.js';

/** The embedded server as last started. It outlives the process, so that the ports are kept. */
export interface ServerRecord {
  process: ProcessIdentity;
  ports: Ports;
  ready: boolean;
  /** The database was made by a start that never got ready, so it may lack part of its schema. */
  newDatabase: boolean;
}

export const DATABASE = 'temporal.db';

export const serverPath = (...parts: string[]): string => join(lizaHome(), 'server', ...parts);
export const pidPath = (): string => join(lizaHome(), 'server.pid');
const recordPath = (): string => serverPath('server.json');

export async function readRecord(): Promise<ServerRecord | undefined> {
  const text = await readText(recordPath());
  if (text === undefined) return undefined;
  try {
    const record = JSON.parse(text) as ServerRecord;
    if (record.process.pid && record.ports.grpc) return record;
    throw new Error('It names no process or no port.');
  } catch (cause) {
    // Starting afresh could put a second server on the same database.
    throw new LizaError(
      'server',
      `${recordPath()} is damaged. End the Temporal server if it still runs (${pidPath()} has ` +
        'its pid), then delete the damaged file. No history is lost by that.',
      { cause },
    );
  }
}

export const writeRecord = (record: ServerRecord): Promise<void> => writeJson(recordPath(), record);
