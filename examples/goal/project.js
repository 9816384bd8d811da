// The project that the scripted agents build: a library that converts units.

export const GOAL = 'A library that converts units';

/** For each quantity, its units and their size in the first of them. */
export const QUANTITIES = {
  length: { metre: 1, inch: 0.0254, foot: 0.3048, yard: 0.9144, mile: 1609.344 },
  mass: { gram: 1, carat: 0.2, ounce: 28.349523125, pound: 453.59237, tonne: 1e6 },
  time: { second: 1, minute: 60, hour: 3600, day: 86400 },
};

const section = ([quantity, units]) =>
  `## ${quantity}\n\nConvert between: ${Object.keys(units).join(', ')}.\n`;

export const FILES = {
  'specs/vision.md': `# ${GOAL}

${Object.entries(QUANTITIES).map(section).join('\n')}
## Entry point

index.js exports every unit.
`,
  'package.json': `${JSON.stringify({ name: 'units', type: 'module' }, null, 2)}\n`,
  'run-tests.js': `import { existsSync, readdirSync } from 'node:fs';

for (const name of existsSync('test') ? readdirSync('test') : []) await import(\`./test/\${name}\`);
`,
};

export const CHECKS = [{ name: 'test', run: 'node run-tests.js' }];
