// What `npm start` runs: four tasks in a scratch repository, through the real CLI.
import { fileURLToPath } from 'node:url';
import { Scratch } from '../scratch.js';

const here = (path) => new URL(path, import.meta.url);
const scratch = new Scratch('stats');
const manifest = { name: 'stats', type: 'module', scripts: { test: 'node --test' } };

console.log(`Liza's demo, in the scratch repository ${scratch.path}

The agents are scripted (examples/demo/agent.js), so no model is called and nothing is paid.
The rest is the real engine: Temporal, git worktrees, checks, reviews and the merge queue.
Of four tasks, "median" will fail its check once, and the reviewer will reject "mean" once.
For a whole goal, from its document to merged code: npm start -- example goal
`);

await scratch.show(async () => {
  await scratch.create(
    { 'package.json': `${JSON.stringify(manifest, null, 2)}\n` },
    here('agent.js'),
  );
  await scratch.liza(['add-tasks', '--tasks-file', fileURLToPath(here('tasks.yaml'))], {
    stdout: 'ignore',
  });
  await scratch.liza(['run']);
}, 'logs median');
