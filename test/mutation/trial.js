// Stryker's own runners start the tests anew for each mutant, which would take hours here.

/** What the planted switches read and write. */
const stryker = (globalThis.__stryker__ = {});

/** Liza keeps its last 16 parses, which would hide a mutant of the parser, or outlive it. */
async function forgetParses() {
  const { statementsOf } = await import('../../dist/domain/proof/statements.js');
  Object.assign(stryker, { activeMutant: undefined, currentTestId: undefined });
  for (let filler = 0; filler < 16; filler += 1) statementsOf(`${filler}`, 'python');
}

/** Runs each test with no mutant, to learn which it reaches. The quickest come first. */
export async function traceTests(tests) {
  const traced = [];
  for (const run of tests) {
    await forgetParses();
    const started = performance.now();
    stryker.currentTestId = `test ${traced.length}`;
    await run();
    const hits = stryker.mutantCoverage.perTest[stryker.currentTestId] ?? {};
    traced.push({ run, hits, ms: performance.now() - started });
  }
  return traced.sort((a, b) => a.ms - b.ms);
}

/** One process loads each module once, so it cannot change what runs only then. */
export const runsOnlyAtLoad = ({ id }, traced) =>
  stryker.mutantCoverage.static[id] && !traced.some(({ hits }) => hits[id]);

export async function fateOf({ id }, traced) {
  const reaching = traced.filter(({ hits }) => hits[id]);
  for (const { run, hits } of reaching) {
    await forgetParses();
    // The limit ends a loop that the mutant has made endless.
    Object.assign(stryker, { activeMutant: id, hitCount: 0, hitLimit: 100 * hits[id] });
    const hasFailed = await run().catch(() => true);
    stryker.activeMutant = undefined;
    // A test that fails with no mutant too proves nothing, and ends the whole run.
    if (hasFailed)
      return forgetParses()
        .then(run)
        .then(() => 'killed');
  }
  return reaching.length ? 'survived' : 'uncovered';
}
