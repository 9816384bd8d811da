// What the scripted doer writes: for each task, one draft per iteration.

export const DRAFTS = {
  sum: [
    {
      code: 'export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);',
      test: 'assert.equal(sum([1, 2, 3]), 6);',
    },
  ],

  // The first draft sorts numbers as text, so its test fails when Liza runs it.
  median: [
    {
      code: 'export const median = (numbers) => numbers.toSorted()[numbers.length >> 1];',
      test: 'assert.equal(median([10, 9, 2]), 9);',
    },
    {
      code: `export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}`,
      test: 'assert.equal(median([10, 9, 2]), 9);\nassert.equal(median([1, 2]), 1.5);',
    },
  ],

  // The first draft passes its test but misses half of the task, so the reviewer rejects it.
  mean: [
    {
      code: `import { sum } from './sum.js';

export const mean = (numbers) => sum(numbers) / numbers.length;`,
      test: 'assert.equal(mean([1, 3]), 2);',
    },
    {
      code: `import { sum } from './sum.js';

export function mean(numbers) {
  if (!numbers.length) throw new RangeError('An empty list has no mean.');
  return sum(numbers) / numbers.length;
}`,
      test: 'assert.equal(mean([1, 3]), 2);\nassert.throws(() => mean([]), RangeError);',
    },
  ],

  summary: [
    {
      code: `import { mean } from './mean.js';
import { median } from './median.js';

export const summary = (numbers) => ({ mean: mean(numbers), median: median(numbers) });`,
      test: 'assert.deepEqual(summary([1, 2, 6]), { mean: 3, median: 2 });',
    },
  ],
};
