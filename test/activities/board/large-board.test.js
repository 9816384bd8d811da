import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';
import { boardActivities } from '#dist/activities/board/board-activities.js';
import { noteEvent } from '#dist/adapters/store/events.js';
import { LogExport } from '#dist/adapters/exports/logs.js';
import { StateExport } from '#dist/adapters/exports/state.js';
import { LedgerWriter } from '#dist/adapters/store/ledger-writer.js';
import { readConfig } from '#dist/adapters/project/user-config.js';
import { recordOf } from '#dist/domain/engine/project/allot.js';
import { newProject } from '#dist/domain/engine/project/project.js';
import { newTask, NOW } from '#support/tasks.js';

describe('a large board', () => {
  let root, project;
  beforeEach(() => {
    root = mkdtempSync(join(tmpdir(), 'liza-'));
    project = { id: 'p', root, store: join(root, 'store'), home: join(root, 'home') };
  });
  afterEach(() => rmSync(root, { recursive: true }));
  const text = (name) => readFileSync(join(root, name), 'utf8');

  it('has its log added to, by any writer, and written anew once it was touched', async () => {
    const note = (key) => noteEvent(project, { key, action: 'blocked', detail: key });
    const details = () => parse(text('log.yaml')).map(({ detail }) => detail);
    const [first, second] = [new LogExport(project), new LogExport(project)];
    await first.write(root);
    assert.deepEqual(details(), []);
    await note('a');
    await first.write(root);
    const { ino } = statSync(join(root, 'log.yaml'));
    for (const [key, writer] of Object.entries({ b: second, c: first, a: second, d: second })) {
      await note(key);
      await writer.write(root);
      assert.equal(statSync(join(root, 'log.yaml')).ino, ino);
    }
    assert.deepEqual(details(), ['a', 'b', 'c', 'd']);

    appendFileSync(join(root, 'log.yaml'), '- cut sho');
    await first.write(root);
    assert.deepEqual(details(), ['a', 'b', 'c', 'd']);
    assert.equal(text('alerts.log').match(/BLOCKED/g).length, 4);
  });

  it('is exported alike by a new worker, which also puts back a lost archive', async () => {
    const ledger = new LedgerWriter(project);
    const phase = { name: 'abandoned', reason: 'No' };
    const tasks = Array.from({ length: 53 }, (_, at) => ({ ...newTask(`t${at}`), phase }));
    await ledger.exclusively((open) => ledger.add(open, tasks));
    const write = () => new StateExport(ledger).write(root, [], recordOf(newProject(NOW.limits)));
    await write();
    const [state, stubs] = [text('state.yaml'), text('home/exported-stubs.jsonl')];
    await write();
    assert.equal(text('state.yaml'), state);
    assert.equal(text('home/exported-stubs.jsonl'), stubs);

    rmSync(join(root, 'archive'), { recursive: true });
    await write();
    const hash = parse(state).tasks[0].terminal_archive.sha256;
    assert.match(text(`archive/objects/${hash.slice(0, 2)}/${hash}.json`), /"t0"/);
  });

  it('takes no task past 50,000 unfinished ones', async () => {
    const ledger = new LedgerWriter(project);
    await ledger.exclusively((open) => {
      for (let at = 0; at < 50_000; at += 1) open.set(`t${at}`, undefined);
    });
    const batch = JSON.stringify([newTask('more')]);
    const { refused } = await boardActivities(ledger).admitBatch({ batch, requestId: 'r' });
    assert.match(refused, /50001 unfinished tasks, and the limit is 50000/);
    assert.deepEqual(ledger.ids(), []);
  });

  it('refuses a config of over 1 MB unparsed', async () => {
    mkdirSync(join(root, '.liza'));
    appendFileSync(join(root, '.liza/config.yaml'), '#'.repeat(2 ** 20 + 1));
    await assert.rejects(readConfig(root), /config\.yaml is larger than 1 MB/);
  });
});
