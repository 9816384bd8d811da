// V8 compiles a function when it is first called, so every part is loaded before the saving.
// It is a process of its own, because bytecode fits only the V8 flags that it was made under.
import { writeFileSync } from 'node:fs';
import { bytecodeOf, load, run } from '../bin/load.js';

for (const name of ['temporal', 'liza']) {
  const script = run(name);
  for (const [part, loadPart] of Object.entries(load(name))) if (part !== 'thread') loadPart();
  writeFileSync(bytecodeOf(name), script.createCachedData());
}
