// What `npm start -- example goal` runs: one goal through the full pipeline.
import { stringify } from 'yaml';
import { Scratch } from '../scratch.js';
import { CHECKS, FILES, GOAL } from './project.js';

const NEEDS_PERSON = 3;
const scratch = new Scratch('units');
const { liza } = scratch;
const status = async () =>
  JSON.parse((await liza(['status', '--json'], { stdout: 'pipe' })).stdout).result;

async function asPerson(...args) {
  console.log(`\n$ liza ${args.join(' ')}`);
  await liza(args);
}

console.log(`A whole goal, in the scratch repository ${scratch.path}

The agents are scripted (examples/goal/agent.js), so no model is called and nothing is paid.
They go from specs/vision.md through an epic, stories, architecture and plans to code. The
integration analyst then finds what no plan covered. At each checkpoint, this script plays you.
`);

await scratch.show(async () => {
  const files = { ...FILES, '.liza/config.yaml': stringify({ checks: CHECKS }) };
  await scratch.create(files, new URL('agent.js', import.meta.url));
  await liza(['init', GOAL, '--entry-point', 'general-objective', '--yes']);
  while ((await liza(['run'], { reject: false })).exitCode === NEEDS_PERSON) {
    const [waiting] = (await status()).pending_transitions;
    if (!waiting) break;
    await asPerson('proceed', waiting.task, waiting.transition);
    await asPerson('resume');
  }
  if ((await status()).goal.status !== 'COMPLETED') throw new Error('The goal is not completed.');
}, 'get tasks');
