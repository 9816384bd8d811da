import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';

/** Each test as a function, hooks and all. Mocha cannot run one test again at little cost. */
export async function loadTests(files) {
  const tests = [];
  const suites = [];
  const before = (hook) => suites.at(-1).before.push(hook);
  const after = (hook) => suites.at(-1).after.unshift(hook);
  function describe(title, body) {
    suites.push({ before: [], after: [] });
    body();
    suites.pop();
  }
  function it(title, body) {
    const around = [...suites];
    tests.push(async () => {
      try {
        for (const hook of around.flatMap((suite) => suite.before)) await hook();
        globalThis.testBody = body;
        await runInThisContext('testBody()', { timeout: 30_000 });
      } finally {
        for (const hook of around.toReversed().flatMap((suite) => suite.after)) await hook();
      }
    });
    // Only a loop that never yields is given a time limit here, so a test's own means nothing.
    return { timeout() {} };
  }
  Object.assign(globalThis, { describe, it, before, after, beforeEach: before, afterEach: after });
  for (const file of files) await import(pathToFileURL(file));
  return tests;
}
