#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';

const argv = process.argv.slice(2);
const at = (path) => new URL(`../${path}`, import.meta.url);

// The first two ways load no framework: agents and scripts take them all the time.
if (argv.length === 1 && argv[0] === '--version') {
  console.log(JSON.parse(readFileSync(at('package.json'), 'utf8')).version);
} else if (!existsSync(at('dist/build-id'))) {
  console.error('Error: Liza has not been built. Run npm install and npm run build in its folder.');
  process.exitCode = 1;
} else if (process.env.LIZA_MAILBOX) {
  const { runAgentCommand } = await import(at('dist/cli/agent/main.js'));
  process.exitCode = await runAgentCommand(argv);
} else {
  const { main } = await import(at('dist/cli/main.js'));
  await main(argv);
}
