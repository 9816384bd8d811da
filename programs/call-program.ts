// Runs in the sandbox, with a module of the agent's and the expressions to try on it. The right
// answers stay outside, so code that merely exits with status 0 passes nothing.
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import type { CallResult } from '../domain/evaluation/case.js';

const [path = '', ...calls] = process.argv.slice(2);
const exported = (await import(pathToFileURL(path).href)) as Record<string, unknown>;
const names = Object.keys(exported).filter((name) => name !== 'default');

const answers = calls.map((call): CallResult => {
  const evaluate = compileFunction(`return ${call}`, names) as (...values: unknown[]) => unknown;
  try {
    return { gave: evaluate(...names.map((name) => exported[name])) };
  } catch (error) {
    // A function that is missing has not refused its input.
    return error instanceof ReferenceError ? {} : { threw: true };
  }
});
process.stdout.write(`\n${JSON.stringify(answers)}\n`, () => process.exit(0));
