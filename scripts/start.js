import { installAndBuild, leaveNpm } from './prepare.js';

installAndBuild();
leaveNpm();
// In this process, so that signals and the exit status are Liza's own.
await import(process.argv.length > 2 ? '../bin/liza.js' : '../examples/demo/run.js');
