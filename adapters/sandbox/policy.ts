import { join } from 'node:path';
import { lizaHome } from '../system/places.js';
import type { Network } from './network.js';
import type { View } from './rules.js';

/** What one job may touch. */
export interface Policy extends View {
  hiddenVariables: string[];
  /** Absent if the job has the machine's network. */
  network?: Network;
}

export const keysFolder = (): string => join(lizaHome(), 'keys');
/** Holds a folder for each job, which no other job sees. */
export const privateFolders = (): string => join(lizaHome(), 'tmp');

/** Whoever reaches the workspace's socket can run anything, outside the sandbox. */
export const socketsFolder = (): string => join(lizaHome(), 'sockets');
