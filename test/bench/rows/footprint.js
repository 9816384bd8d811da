import { setTimeout as sleep } from 'node:timers/promises';
import { scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { megabytesOf, percentOfACore, row } from '../measure.js';
import { afterRun } from './throughput.js';

export const idle = ({ idleSeconds }) =>
  afterRun({ tasks: ['one'], slots: 1 }, async (world) => {
    const pids = ['worker', 'server'].map(world.pidOf);
    // Both collect their garbage for a while after a run.
    await sleep(idleSeconds * 2000);
    const load = await percentOfACore(pids, idleSeconds);
    const [worker, server] = pids.map((pid) => megabytesOf(pid));
    const note = `Worker ${worker.toFixed(0)} MB, server ${server.toFixed(0)} MB, resident`;
    return [
      row('Idle worker and server: memory', [worker + server], { unit: ' MB', most: 400, note }),
      row('Idle worker and server: a core', [load], { unit: '%', most: 1 }),
    ];
  });

export async function flood({ megabytes }) {
  const line =
    'An agent thinks aloud, at some length, about what it might do next and why that would be wise.';
  const peak = (doer) =>
    afterRun({ tasks: ['one'], slots: 1, doer }, (world, seconds) => [
      megabytesOf(world.pidOf('worker'), 'VmHWM'),
      seconds,
    ]);
  const [[quiet], [loud, seconds]] = [
    await peak(WRITE_AND_SUBMIT),
    await peak(`yes '${line}' | head -c ${megabytes}000000; ${WRITE_AND_SUBMIT}`),
  ];
  const note = `${loud.toFixed(0)} MB at most. The task took ${seconds.toFixed(0)} s`;
  return [
    row(
      `An agent prints ${megabytes} MB: the worker's memory, against a quiet one`,
      [loud / quiet],
      { unit: 'x', most: 1.25, note },
    ),
  ];
}

function sharedStart(first, second) {
  let at = 0;
  while (at < first.length && first[at] === second[at]) at += 1;
  return Buffer.byteLength(first.slice(0, at));
}

export function prompts() {
  const reviewer = 'if [ $LIZA_ITERATION = 1 ]; then reject "Name it better"; else approve; fi';
  return scenario({ reviewer }, async (world) => {
    await world.add('one', 'two');
    await world.ok('run');
    return ['doer', 'reviewer'].flatMap((role) =>
      [1, 2].map((round) => {
        const [one, two] = world
          .runs(role)
          .filter(({ iteration }) => iteration === round)
          .map(({ prompt }) => prompt);
        const note = `The first ${sharedStart(one, two)} are the same for two tasks`;
        return row(
          `Prompt of the ${role}, ${round === 1 ? 'first run' : 'rework'}`,
          [Buffer.byteLength(one)],
          { unit: ' bytes', note },
        );
      }),
    );
  });
}
