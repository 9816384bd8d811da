// npm run record-histories, after ENGINE_VERSION was raised.
import { hostname } from 'node:os';
import { join, relative } from 'node:path';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { ENGINE_VERSION } from '#dist/domain/engine/version.js';
import { LIZA } from '#support/scenario.js';
import { saveSet } from './histories.js';
import { tellGoalStory, tellPersonStory, tellStory, tellTicketStory } from './story.js';

const ROOT = join(LIZA, '../..');

/** Rewrites every string and payload in place. */
function scrub(value, clean) {
  if (typeof value === 'string') return clean(value);
  if (value instanceof Uint8Array) {
    return Buffer.from(clean(Buffer.from(value).toString('latin1')), 'latin1');
  }
  if (!value || typeof value !== 'object') return value;
  for (const key of Object.keys(value)) {
    value[key] = key === 'stackTrace' ? '' : scrub(value[key], clean);
  }
  return value;
}

function fitToKeep(world, runs) {
  const clean = (text) =>
    text
      .replaceAll(world.folder, '/scenario')
      .replaceAll(ROOT, '/liza')
      .replace(new RegExp(`(\\d)@${hostname()}`, 'g'), '$1@machine');
  return runs.map((run) => ({
    ...run,
    history: JSON.parse(historyToJSON(scrub(run.history, clean))),
  }));
}

const runs = [];
for (const tell of [tellStory, tellGoalStory, tellTicketStory, tellPersonStory])
  runs.push(...(await tell(fitToKeep)));
console.log(`Recorded ${relative(process.cwd(), await saveSet({ engine: ENGINE_VERSION, runs }))}`);
