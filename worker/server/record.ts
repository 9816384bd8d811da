import { join } from 'node:path';
import { readJson, writeJson } from '../../adapters/system/files.js';
import { lizaHome } from '../../adapters/system/places.js';
import type { ProcessIdentity } from '../../adapters/system/process-identity.js';
import { discardDamaged } from '../../adapters/system/set-aside.js';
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
export const recordPath = (): string => serverPath('server.json');

export async function readRecord(): Promise<ServerRecord | undefined> {
  const record = await readJson<Partial<ServerRecord> | null>(recordPath());
  if (record?.process?.pid && record.ports?.grpc) return record as ServerRecord;
  if (record !== undefined) discardDamaged(recordPath(), 'Liza starts the server again.');
  return undefined;
}

export const writeRecord = (record: ServerRecord): Promise<void> => writeJson(recordPath(), record);
