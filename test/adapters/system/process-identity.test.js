import assert from 'node:assert/strict';
import { readText } from '#dist/adapters/system/files.js';
import {
  endProcess,
  identify,
  isAlive,
  signalProcess,
} from '#dist/adapters/system/process-identity.js';
import { enterThrowawayHome, until } from '#support/throwaway-home.js';

describe('process identity', () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(() => home.remove());

  async function start(setUp = '') {
    const child = home.node(`${setUp};
      process.stdin.on('data', () => console.log('alive'));
      console.log('ready');`);
    await child.nextLine();
    return { child, identity: identify(child.pid) };
  }

  it('knows a process by the same identity until it ends, whatever its name', async () => {
    const { child, identity } = await start("process.title = 'a) Z (b'");
    assert.deepEqual(identify(child.pid), identity);
    assert.equal(isAlive(identity), true);
    await child.kill();
    assert.equal(isAlive(identity), false);
    signalProcess(identity, 'SIGTERM');
  });

  it('counts a process as ended before its parent has reaped it', async () => {
    const parent = home.node(`
      import { spawn } from 'node:child_process';
      import { writeSync } from 'node:fs';
      writeSync(1, spawn('true').pid + '\\n');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`);
    const pid = Number(await parent.nextLine());
    await until(() => identify(pid) === undefined);
    assert.equal(process.kill(pid, 0), true);
  });

  it('leaves alone a process that has only the pid in common', async () => {
    const { child } = await start();
    const earlierOwner = { pid: child.pid, started: 'before the last reboot' };
    signalProcess(earlierOwner, 'SIGKILL');
    await endProcess(earlierOwner, 0);
    child.send('still there?');
    assert.equal(await child.nextLine(), 'alive');
  });

  it('lets a process clean up when it is asked to end', async () => {
    const { identity } = await start(`
      import { writeFileSync } from 'node:fs';
      process.on('SIGTERM', () => {
        writeFileSync(process.env.HOME + '/goodbye', 'done');
        process.exit();
      })`);
    await endProcess(identity, 120_000);
    assert.equal(await readText(home.path('goodbye')), 'done');
  });

  it('kills a process that ignores the request', async () => {
    const { child, identity } = await start("process.on('SIGTERM', () => {})");
    await endProcess(identity, 50);
    assert.equal(isAlive(identity), false);
    assert.equal(await child.exitCode(), null);
  });
});
