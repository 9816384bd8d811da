import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { floor } from '../floor.js';
import {
  cpuOf,
  eventsIn,
  megabytesOf,
  REAL_SERVER,
  row,
  secondsFor,
  watchShells,
} from '../measure.js';

const CHECK = 'node -e 0';

export const idsOf = (amount) => Array.from({ length: amount }, (_, at) => `t${at}`);

/** A warm worker takes `tasks` from added to merged. `look` is given the world, the ids and the seconds. */
export function afterRun(
  { tasks, slots, prepare, checks = [{ name: 'test', run: CHECK }], ...scripts },
  look,
) {
  const config = {
    max_agents: slots,
    checks,
    budget: { project_usd: 'none' },
  };
  return scenario({ ...scripts, config, env: REAL_SERVER }, async (world) => {
    await prepare?.(world);
    await world.add(...tasks);
    const endWatch = watchShells(world);
    const seconds = await secondsFor(async () =>
      assert.equal((await world.ok('run')).merged.length, tasks.length),
    );
    return look(world, seconds, endWatch());
  });
}

function cpuNote(world, amount, shells) {
  const [worker, server] = ['worker', 'server'].map((part) => cpuOf(world.pidOf(part)));
  const parts = {
    worker: worker.own,
    server: server.own,
    git: shells.all,
    'runners and their jobs': worker.children - shells.ended,
  };
  return `CPU seconds a task: ${Object.entries(parts)
    .map(([name, used]) => `${name} ${(used / amount).toFixed(2)}`)
    .join(', ')}`;
}

async function againstFloor(measure, most, { amount, slots, times, prepare }) {
  const [ids, found] = [idsOf(amount), []];
  let note;
  for (let at = 0; at < times; at += 1) {
    await afterRun({ tasks: ids, slots, prepare }, async (world, seconds, shells) => {
      note = cpuNote(world, amount, shells);
      const least = await secondsFor(() => floor(world, { ids, slots, check: CHECK }));
      note = `${seconds.toFixed(1)} s against ${least.toFixed(1)} s. ${note}`;
      found.push(seconds / least);
    });
  }
  return [row(measure, found, { unit: 'x', most, note })];
}

export const instant = ({ tasks, times }) =>
  againstFloor(`${tasks} tasks, instant agents, 4 slots, against the floor`, 5, {
    amount: tasks,
    slots: 4,
    times,
  });

export function largeRepository({ files, times }) {
  async function prepare({ repo }) {
    await repo.write(
      Object.fromEntries(idsOf(files).map((id, at) => [`src/${at % 500}/${id}.txt`, `${id}\n`])),
    );
    await repo.git('add', 'src');
    await repo.git('commit', '--quiet', '--message', 'Many files');
  }
  return againstFloor(`One task among ${files} files, against the floor`, 1.5, {
    amount: 1,
    slots: 1,
    times,
    prepare,
  });
}

export function slowAgents({ slowTasks, slots, agentSeconds }) {
  const pause = `sleep ${agentSeconds}; `;
  const options = {
    tasks: idsOf(slowTasks),
    slots,
    doer: pause + WRITE_AND_SUBMIT,
    reviewer: `${pause}approve`,
  };
  return afterRun(options, (world, seconds) => {
    const timeOf = (id, action) =>
      Date.parse(eventsIn(world).find((one) => one.task === id && one.action === action).time);
    const held =
      options.tasks.reduce((sum, id) => sum + timeOf(id, 'approved') - timeOf(id, 'claimed'), 0) /
      1000;
    const share = (busy) => (100 * busy) / (slots * seconds);
    const note = `Time in the agents' own ${agentSeconds} s. From claim to approval, slots are held ${share(held).toFixed(0)}% of it`;
    const measure = `${slowTasks} tasks, ${agentSeconds}-second agents, ${slots} slots: slots busy`;
    return [row(measure, [share(2 * slowTasks * agentSeconds)], { unit: '%', least: 75, note })];
  });
}

export async function growth({ growth: [few, many] }) {
  const costOf = (amount) =>
    afterRun({ tasks: idsOf(amount), slots: 4 }, (world, seconds) => [
      seconds,
      megabytesOf(world.pidOf('worker'), 'VmHWM'),
    ]);
  const [small, large] = [await costOf(few), await costOf(many)];
  return [
    row(`${many} tasks against ${few}: time`, [large[0] / small[0]], {
      unit: 'x',
      most: Number(((1.1 * many) / few).toFixed(1)),
    }),
    row(`${many} tasks against ${few}: the worker's memory`, [large[1] / small[1]], {
      unit: 'x',
      most: 1.5,
      note: `${large[1].toFixed(0)} MB at most`,
    }),
  ];
}

const testFile = (body) => `require('node:test')('it', () => ${body});`;

/** Each task adds a module and its test. The one old test file waits, and counts the suite's runs. */
export function slowSuite({ suiteTasks, suiteSeconds }) {
  const check = 'node --test';
  const pause = `sleep ${suiteSeconds / 2}`;
  const waiting = `new Promise((done) => setTimeout(done, ${suiteSeconds * 1000}))`;
  const own = testFile(`require('../$LIZA_TASK')`);
  const options = {
    tasks: idsOf(suiteTasks),
    slots: 4,
    checks: [{ name: 'test', run: check }],
    files: {
      'test/old.test.js': `require('fs').appendFileSync(process.env.MARKS + '/suite', '.');\n${testFile(waiting)}`,
    },
    doer: `${pause}; echo 'exports.a = 1;' > $LIZA_TASK.js; echo "${own}" > test/$LIZA_TASK.test.js; submit`,
    reviewer: `${pause}; approve`,
  };
  return afterRun(options, async (world, seconds) => {
    const runs = readFileSync(join(world.marks, 'suite'), 'utf8').length;
    const least = await secondsFor(() => floor(world, { ids: options.tasks, slots: 4, check }));
    const measure = `${suiteTasks} tasks, ${suiteSeconds / 2}-second agents, a ${suiteSeconds}-second suite, against the floor`;
    return [
      row(measure, [seconds / least], {
        unit: 'x',
        most: 1,
        note: `${seconds.toFixed(0)} s against ${least.toFixed(0)} s`,
      }),
      row('The same: runs of the whole suite for each task', [runs / suiteTasks], {
        unit: 'x',
        most: 1.5,
      }),
    ];
  });
}
