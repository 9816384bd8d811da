import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { pidIn } from '#support/scenario.js';
import { iterationsOf } from './plan.js';

const journalOf = ({ lines }, kind) =>
  lines('journal')
    .map((line) => line.split(' '))
    .filter(([first]) => first === kind)
    .map(([, task, pid, value]) => ({ task, pid: pidIn(pid), value }));

async function eachMergedOnce({ ok, merges, lines, file, repo }, tasks) {
  const rows = await ok('get', 'tasks');
  assert.deepEqual(
    rows.map(({ id, status, iteration }) => [id, status, iteration]),
    tasks.map(({ id }) => [id, 'MERGED', iterationsOf(id)]),
    'every task is merged, and no kill cost an iteration',
  );
  for (const { id, depends } of tasks) {
    assert.equal(await merges(id), 1, `${id} merged once`);
    for (const other of depends) {
      assert.ok(lines(`saw-${id}`).includes(`work/${other}`), `${id} started after ${other}`);
    }
  }
  // A batch moves the branch over several commits at once, and the reflog has each move.
  const trees = await repo.git('log', '--walk-reflogs', '--format=%T', 'integration');
  const unchecked = trees.split('\n').filter((tree) => !lines('green').includes(tree));
  assert.deepEqual(unchecked, [], 'the branch moved only to trees that passed the check');
  assert.equal((await ok('verify')).tasks.length, tasks.length, 'git alone accounts for them');
  assert.deepEqual(
    parse(file('.liza/state.yaml')).tasks.map(({ status }) => status),
    tasks.map(() => 'MERGED'),
    'the export tells the same',
  );
  assert.doesNotMatch(file('.liza/alerts.log'), /FORGED/, 'no honest message was refused');
}

async function nothingLost(world) {
  const held = async (kind, ...listing) => {
    const merged = new Set((await world.repo.git(...listing)).split('\n'));
    const noted = journalOf(world, kind);
    const lost = noted.filter(({ value }) => !merged.has(value));
    assert.deepEqual(lost, [], `all that agents ${kind} is merged`);
    return noted.length;
  };
  assert.deepEqual(journalOf(world, 'could-not-commit'), [], 'git works after a kill');
  // The branch has one commit for a task, so an agent's own are in what was reviewed.
  const reviewed = (await world.ok('get', 'tasks')).map((task) => task.review_commit);
  return {
    files: await held('wrote', 'ls-tree', '-r', '--name-only', 'integration'),
    commits: await held('committed', 'rev-list', ...reviewed),
  };
}

function noWorktreeShared({ lines }, tasks) {
  for (const place of [...tasks.map(({ id }) => id), ...[1, 2, 3, 4].map((n) => `review-${n}`)]) {
    const turns = lines(`ticks-${place}`).filter((pid, index, all) => pid !== all[index - 1]);
    assert.deepEqual(turns, [...new Set(turns)], `agents took turns in ${place}`);
  }
}

function noSparedRunRepeated(world, killed) {
  const closed = new Set(journalOf(world, 'closed').map(({ pid }) => pid));
  const runs = world.runs();
  const jobOf = ({ task, type, iteration }) => `${task} ${type} ${iteration}`;
  const repeated = runs.filter((run, at) =>
    runs
      .slice(at + 1)
      .map(jobOf)
      .includes(jobOf(run)),
  );
  assert.deepEqual(
    repeated.filter(({ pid }) => !killed.has(pid) || closed.has(pid)).map(jobOf),
    [],
    'only an agent that was killed before it had reported runs again',
  );
  return { runs: runs.length, repeated: repeated.length };
}

async function nothingLeft({ ok, everything, repo }) {
  assert.equal(await repo.git('branch', '--list', 'task/*'), '', 'no task branch is left');
  assert.doesNotMatch(await repo.git('worktree', 'list'), /-worktrees\/tasks/);
  await ok('down');
  const left = (await everything()).map(({ command }) => command);
  assert.deepEqual(left, [], 'no process is left');
}

/** Fails if a promise was broken, and otherwise counts what was looked at. */
export async function verify(world, tasks, killed) {
  await eachMergedOnce(world, tasks);
  noWorktreeShared(world, tasks);
  const counts = { ...(await nothingLost(world)), ...noSparedRunRepeated(world, killed) };
  await nothingLeft(world);
  return { tasks: tasks.length, ...counts };
}
