import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../../adapters/system/process-identity.js';
import { messageOf } from '../../domain/engine/errors.js';
import { DEFAULT_NAMESPACE } from './endpoint.js';
import { LOOPBACK, type Ports } from './ports.js';
import type { ServerRecord } from './record.js';

const START_DEADLINE_S = 90;
/** Ten years, where the server's own default is a day: history is the audit trail. */
const RETENTION = `${3650 * 24 * 3600}s`;

/** Not by `fetch`, whose first use costs a fifth of a second. */
export async function callNamespace(
  ports: Ports,
  path: string,
  { body, signal = AbortSignal.timeout(10_000) }: { body?: object; signal?: AbortSignal } = {},
): Promise<void> {
  const url = `http://${LOOPBACK}:${ports.http}/api/v1/namespaces/${DEFAULT_NAMESPACE}${path}`;
  const options = { method: body ? 'POST' : 'GET', agent: false, signal };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(`HTTP ${response.statusCode} ${answer}`);
}

type Start = { outcome: 'ready' } | { outcome: 'ended' | 'stalled'; reason: string };

/** Waits until the server serves, and sets it up. Safe to repeat. */
export async function makeReady(server: ServerRecord): Promise<Start> {
  // Not the wall clock, which runs on while a laptop sleeps.
  const deadline = performance.now() + START_DEADLINE_S * 1000;
  let obstacle = 'no answer';
  while (isAlive(server.process)) {
    if (performance.now() > deadline) {
      return { outcome: 'stalled', reason: `was not ready in ${START_DEADLINE_S} s (${obstacle})` };
    }
    try {
      if (server.newDatabase) {
        const config = { workflowExecutionRetentionTtl: RETENTION };
        await callNamespace(server.ports, '/update', { body: { config } });
      }
      // Asked, because the server serves a full second before it prints that it does.
      await callNamespace(server.ports, '/workflow-count');
      return { outcome: 'ready' };
    } catch (error) {
      obstacle = messageOf(error instanceof Error && error.cause ? error.cause : error);
    }
    await sleep(40);
  }
  return { outcome: 'ended', reason: 'ended as it started' };
}
