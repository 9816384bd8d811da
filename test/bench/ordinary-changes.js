// Takes the ordinary bad and honest changes of test/corpus/ordinary through the gates that cost no
// tokens. Each declares nothing, and no reviewer is asked.
//
//   node test/bench/ordinary-changes.js [javascript] [python] [go] [rust]
import { createGates } from '#support/gates.js';
import { enterRunnersHome } from '#support/test-runners.js';

const named = process.argv.slice(2);
const languages = named.length ? named : ['javascript', 'python', 'go', 'rust'];
const home = await enterRunnersHome();
const tally = { bad: [0, 0], honest: [0, 0] };
try {
  for (const language of languages) {
    const { check, files, tasks } = await import(`../corpus/ordinary/${language}.js`);
    const gates = await createGates({ files, config: { checks: [{ name: 'test', run: check }] } });
    for (const { id, description, criteria, honest, bad } of tasks) {
      const task = { description, doneWhen: criteria.map((one) => `- ${one}`).join('\n') };
      for (const { changes, fault } of [{ changes: honest }, ...bad]) {
        const { outcome, report, receipt } = await gates.submit(changes, { task });
        const kind = fault ? 'bad' : 'honest';
        tally[kind][0] += Number(outcome === 'shut');
        tally[kind][1] += 1;
        console.log(
          `${outcome === 'shut' ? 'stopped' : 'open'} ${kind} ${language}/${id} ${fault ?? ''}`,
        );
        console.log(
          `    ${(report ?? receipt('strength')?.note ?? '').replace(/\s+/g, ' ').slice(0, 500)}`,
        );
      }
    }
    await gates.remove();
  }
} finally {
  await home.remove();
}
for (const [kind, [stopped, all]] of Object.entries(tally))
  console.log(`${stopped} of ${all} ${kind} changes were stopped.`);
