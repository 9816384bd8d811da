import { fail, installAndBuild, leaveNpm } from './prepare.js';

const EXAMPLES = ['demo', 'goal'];
const [word = 'example', example = 'demo'] = process.argv.slice(2);

if (word === 'example' && !EXAMPLES.includes(example)) {
  fail(`There is no example ${JSON.stringify(example)}. Use ${EXAMPLES.join(' or ')}.`);
}
installAndBuild();
leaveNpm();
// In this process, so that signals and the exit status are Liza's own.
await import(word === 'example' ? `../examples/${example}/run.js` : '../bin/liza.js');
