import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

export async function eventually(what, look, patienceMs = 180_000) {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline;) {
    const began = Date.now();
    const found = await look();
    if (found) return found;
    // A look that runs the CLI must leave the cores to the work that it waits for.
    await sleep(Math.min(50 + 3 * (Date.now() - began), 1000));
  }
  assert.fail(`Gave up waiting for ${what}.`);
}
