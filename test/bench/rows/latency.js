import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { userRuns } from '#support/context.js';
import { eventsIn, REAL_SERVER, row } from '../measure.js';
import { afterRun, idsOf } from './throughput.js';

const stamp = (name) => `date +%s%3N > "$MARKS/$LIZA_TASK-${name}"`;

export function handOvers({ chain }) {
  const ids = idsOf(chain);
  const tasks = ids.map((id, at) => ({ id, depends: ids.slice(Math.max(0, at - 1), at) }));
  const doer = `${stamp('begun')}; ${WRITE_AND_SUBMIT}; ${stamp('exits')}`;
  return afterRun(
    { tasks, slots: 4, doer, reviewer: `${stamp('review')}; approve` },
    async (world) => {
      const at = (id, name) => Number(readFileSync(join(world.marks, `${id}-${name}`), 'utf8'));
      const when = (id, action) =>
        Date.parse(eventsIn(world).find((one) => one.task === id && one.action === action).time);
      const checking = ({ receipts }) =>
        receipts
          .filter(({ run }) => run)
          .reduce((sum, { started, ended }) => sum + Date.parse(ended) - Date.parse(started), 0);
      const toReview = (await world.ok('get', 'tasks')).map(
        (task) => at(task.id, 'review') - at(task.id, 'exits') - checking(task),
      );
      const toDependant = ids
        .slice(1)
        .map((id, before) => at(id, 'begun') - when(ids[before], 'merged'));
      return [
        row('Doer exits → reviewer starts, checks aside', toReview, { unit: ' ms', most: 300 }),
        row("Merge → its dependant's doer starts", toDependant, { unit: ' ms', most: 300 }),
      ];
    },
  );
}

const FILE_BYTES = 10_000;

/** Each task has a slot that no check has used before, which is the slowest case. */
export function dependencies({ dependencyFiles, times }) {
  const files = { '.gitignore': 'node_modules\n' };
  const config = {
    max_agents: times,
    checks: [{ name: 'test', run: 'test -d node_modules/big' }],
  };
  // One at a time, while each holds its slot.
  const doer = `until [ $LIZA_TASK = "$(cat "$MARKS/turn")" ]; do sleep 0.2; done; ${WRITE_AND_SUBMIT}`;
  return scenario({ files, config, doer, env: REAL_SERVER }, async (world) => {
    const big = join(world.marks, 'package');
    for (let at = 0; at < dependencyFiles; at += 1) {
      mkdirSync(join(big, String(at % 1000)), { recursive: true });
      writeFileSync(join(big, String(at % 1000), `${at}.js`), Buffer.alloc(FILE_BYTES, `${at};`));
    }
    writeFileSync(join(big, 'package.json'), '{"name":"big","version":"1.0.0"}');
    await userRuns(world, 'tar czf big.tgz package', world.marks);
    await world.repo.commit({
      'package.json': JSON.stringify({ dependencies: { big: `file:${world.marks}/big.tgz` } }),
    });
    const ids = idsOf(times);
    await world.add(...ids);
    await world.ok('run', '--detach');
    await eventually('the doers', () => world.runs('doer').length === times, 900_000);
    const found = [];
    for (const id of ids) {
      writeFileSync(join(world.marks, 'turn'), id);
      await world.reaches(id, 'MERGED');
      const submitted = eventsIn(world).find(
        (it) => it.task === id && it.action === 'submitted_for_review',
      );
      const { receipts } = await world.task(id);
      const { started } = receipts.find(({ gate }) => gate === 'checks');
      found.push((Date.parse(started) - Date.parse(submitted.time)) / 1000);
    }
    const measure = `A submission → its check starts, with ${(dependencyFiles * FILE_BYTES) / 1e6} MB of dependencies`;
    return [row(measure, found, { unit: ' s', most: 2 })];
  });
}

export async function coldStart({ starts }) {
  const found = [];
  for (let at = 0; at < starts; at += 1) {
    await scenario({ doer: 'mark begun; sleep 60', env: REAL_SERVER }, async (world) => {
      const began = Date.now();
      await world.ok('run', 'Begin', '--detach');
      await eventually('the agent', () => world.isMarked('begun'));
      found.push((statSync(join(world.marks, 'begun')).mtimeMs - began) / 1000);
    });
  }
  return [row('Cold `liza run` → first agent started', found, { unit: ' s', most: 4 })];
}
