import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../domain/engine/errors.js';

export const LOOPBACK = '127.0.0.1';

export interface Ports {
  grpc: number;
  http: number;
  ui: number;
}

// Below the range that systems lend to outgoing connections, which could take a port while the
// server is down.
const [LOWEST, HIGHEST] = [12_000, 19_999];
const RELEASE_WAIT_MS = 1000;

const isFree = (port: number): Promise<boolean> =>
  new Promise((resolve, reject) => {
    // A waiting client may connect in this instant, and would keep the probe from closing.
    const probe = createServer((socket) => socket.destroy());
    probe.once('error', (error) => (hasCode(error, 'EADDRINUSE') ? resolve(false) : reject(error)));
    probe.listen(port, LOOPBACK, () => probe.close(() => resolve(true)));
  });

/** Keeps each earlier port that is still free, so that clients and bookmarks go on working. */
export async function choosePorts(earlier?: Ports): Promise<Ports> {
  const spokenFor = new Set(earlier && [earlier.grpc, earlier.http, earlier.ui]);
  const patienceEnds = Date.now() + RELEASE_WAIT_MS;

  async function choose(kept?: number): Promise<number> {
    // A server that was killed a moment ago may not have let go yet.
    while (kept) {
      if (await isFree(kept)) return kept;
      if (Date.now() > patienceEnds) break;
      await sleep(25);
    }
    let port: number;
    do port = randomInt(LOWEST, HIGHEST + 1);
    while (spokenFor.has(port) || !(await isFree(port)));
    spokenFor.add(port);
    return port;
  }

  return {
    grpc: await choose(earlier?.grpc),
    http: await choose(earlier?.http),
    ui: await choose(earlier?.ui),
  };
}
