import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EventReader } from '#dist/adapters/store/events.js';
import { isAlive } from '#dist/adapters/system/process-identity.js';
import { ensureServer, stopServer } from '#dist/worker/server/embedded.js';
import { readRecord } from '#dist/worker/server/record.js';
import { tendServer } from '#dist/worker/server/tending.js';
import { withFastClock } from '#support/fast-clock.js';
import { enterThrowawayHome, until } from '#support/throwaway-home.js';

describe('an embedded server that does not answer', () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(async () => {
    await stopServer(async () => false);
    await home.remove();
  });

  it('is kept if it is only slow, and replaced on the same port if it is frozen', async () => {
    const said = [];
    const projectOf = (name) => ({ store: join(process.env.LIZA_HOME, name) });
    const tend = (name) => tendServer(projectOf(name), (line) => said.push(line));
    const endpoint = await ensureServer(() => {});
    const server = (await readRecord()).process;

    process.kill(server.pid, 'SIGSTOP');
    await Promise.all([tend('slow'), sleep(1000).then(() => process.kill(server.pid, 'SIGCONT'))]);
    assert.ok(isAlive(server));

    process.kill(server.pid, 'SIGSTOP');
    const tending = tend('frozen');
    await withFastClock(() => until(() => !isAlive(server)));
    assert.deepEqual(await tending, endpoint);
    assert.match(said.join('\n'), /does not answer.*\n.*was frozen for 30 seconds/);
    const [{ action }] = await new EventReader(projectOf('frozen')).next();
    assert.equal(action, 'process_frozen');
  });
});
