#!/usr/bin/env node
// This folder is CommonJS, because starting Node's ES module loader would double a short command.
const { existsSync } = require('node:fs');

const argv = process.argv.slice(2);

// The first two ways load no framework: agents and scripts take them all the time.
if (argv.length === 1 && argv[0] === '--version') {
  console.log(require('../package.json').version);
} else if (!existsSync(`${__dirname}/../dist/build-id`)) {
  console.error('Error: Liza has not been built. Run npm install and npm run build in its folder.');
  process.exitCode = 1;
} else if (process.env.LIZA_MAILBOX && argv[0] !== 'recall') {
  const { runAgentCommand } = require('../dist/bundles/agent.cjs');
  runAgentCommand(argv).then((status) => (process.exitCode = status));
} else {
  require('./load.js').load('liza').cli().main(argv);
}
