import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Silence } from '#dist/adapters/system/pulse.js';

describe("a process's silence", () => {
  const watched = { pid: 7 };
  let [path, now, silence] = [];
  beforeEach(() => {
    [path, now, silence] = [mkdtempSync(join(tmpdir(), 'liza-pulse-')), 0, new Silence()];
    performance.now = () => now;
  });
  afterEach(() => {
    delete performance.now;
    rmSync(path, { recursive: true });
  });

  /** Looks `count` times, `gapMs` apart, and gives the last answer. */
  function look(count, gapMs, who = watched) {
    for (; count > 1; count--, now += gapMs) silence.frozen(who, path);
    return silence.frozen(who, path);
  }

  it('is a freeze after 30 seconds', () => {
    assert.equal(look(30, 1000), undefined);
    assert.equal(look(2, 1000), watched);
  });

  it('is no freeze across a night of sleep, nor where the watcher is starved as well', () => {
    assert.equal(look(2, 8 * 3600_000), undefined);
    assert.equal(look(12, 20_000), undefined);
  });

  it('begins anew with a pulse, or with another process', () => {
    look(30, 1000);
    utimesSync(path, 1, 1);
    assert.equal(look(30, 1000), undefined);
    assert.equal(look(30, 1000, { pid: 8 }), undefined);
  });
});
