import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Projection } from '#dist/activities/board/projection.js';
import { EventReader } from '#dist/adapters/store/events.js';
import { LedgerWriter } from '#dist/adapters/store/ledger-writer.js';
import { Ledger } from '#dist/adapters/store/ledger.js';
import { fullText, shownText, storedFile, storeText } from '#dist/adapters/store/texts.js';
import { Git } from '#dist/adapters/git/git.js';
import { readKept, writeKept } from '#dist/adapters/memory/kept-file.js';
import { lastSyncRef, lineHere } from '#dist/adapters/branches/lines.js';
import { isDisowned } from '#dist/adapters/project/disowning.js';
import { openProject, peekProject } from '#dist/adapters/project/project.js';
import { findRepository } from '#dist/adapters/project/repository.js';
import { resolveSettings } from '#dist/adapters/project/resolve-settings.js';
import { saveSettings, storedSettings } from '#dist/adapters/records/settings.js';
import { onMended } from '#dist/adapters/system/set-aside.js';
import { recordOf } from '#dist/domain/engine/project/allot.js';
import { newProject } from '#dist/domain/engine/project/project.js';
import { filesUnder, HARMS } from '#support/file-damage.js';
import { runOf } from '#support/report-board.js';
import { createRepository } from '#support/repository.js';
import { newTask, NOW } from '#support/tasks.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

const LONG = `${'A long text. '.repeat(100)}The end.`;
const RECORD = recordOf({ ...newProject(NOW.limits), now: 1000 });

describe('a damaged store', () => {
  let home, repo, project, writer, told;
  const inStore = (name) => join(project.store, name);
  const both = (harm, name) => [name, `copies/${name}`].forEach((it) => harm(inStore(it)));
  const exported = (name = 'state.yaml') => readFileSync(join(repo.root, '.liza', name), 'utf8');
  const record = (ledger, fields) => new Projection(ledger).now({ ...RECORD, ...fields }, false);
  const actions = async () => (await new EventReader(project).next()).map(({ action }) => action);

  beforeEach(async () => {
    home = await enterThrowawayHome();
    repo = await createRepository({ parent: home.root });
    project = await openProject(await findRepository(repo.root));
    told = [];
    onMended((line) => told.push(line));
    writer = new LedgerWriter(project);
    const task = (id, sequence, cost, phase) => ({
      ...newTask(id),
      ...{ sequence, phase, runs: [runOf(NOW.time, cost)] },
    });
    const ended = { name: 'abandoned', reason: 'No' };
    const asks = task('asks', 3, 4, { name: 'blocked', reason: 'Which?', questions: [] });
    asks.description = await storeText(project, LONG);
    const tasks = [task('gone', 1, 1, ended), task('ended', 2, 2, ended), asks];
    await writer.exclusively((open) => writer.add(open, tasks));
    await writer.remove('gone');
    await record(writer);
  });
  afterEach(async () => {
    onMended(console.error);
    await home.remove();
  });

  for (const [name, harm] of Object.entries(HARMS)) {
    it(`gets a file that is ${name} back from its copy, byte for byte, and tells once`, () => {
      const path = inStore('ledger/open/asks.json');
      const whole = readFileSync(path, 'utf8');
      harm(path);
      const left = existsSync(path) ? [readFileSync(path, 'utf8')] : [];
      for (let time = 0; time < 2; time++)
        assert.deepEqual(new Ledger(project).ids(), ['asks', 'ended']);
      for (let time = 0; time < 2; time++)
        assert.deepEqual(new Ledger(project).task('asks'), JSON.parse(whole));
      assert.equal(readFileSync(path, 'utf8'), whole);
      assert.equal(told.length, 1);
      const aside = filesUnder(project.store).filter((file) => file.includes('.damaged-'));
      assert.deepEqual(
        aside.map((file) => readFileSync(file, 'utf8')),
        left,
      );
    });
  }

  it('counts the totals anew when their copy is gone too, with what a deleted task cost', () => {
    const before = writer.totals();
    for (const harm of [HARMS.cut, HARMS.missing]) {
      both(harm, 'ledger/totals.json');
      assert.deepEqual(new Ledger(project).totals(), before);
    }
    assert.equal(before.usage.costUsd, 3);
  });

  it('takes a task from the export before a new worker or a running one writes over that', async () => {
    for (const [ledger, name] of [
      [new LedgerWriter(project), 'ledger/open/asks.json'],
      [undefined, 'ledger/done/ended.json'],
    ]) {
      writer = ledger ?? writer;
      const projection = new Projection(writer);
      if (!ledger) await projection.now(RECORD, false);
      both(HARMS.missing, name);
      await projection.now(RECORD, false);
      assert.match(exported(), /id: ended\n[^]*id: asks\n[^]*The end\.[^]*\n {2}cost_usd: 7\n/);
    }
    assert.deepEqual(
      writer.allTasks().map(({ sequence }) => sequence),
      [2, 3],
    );
  });

  it('keeps a task by name when the export is lost too, and lets its workflow put it right', async () => {
    const whole = writer.task('asks');
    both(HARMS['zero-filled'], 'ledger/open/asks.json');
    HARMS.emptied(join(repo.root, '.liza/state.yaml'));
    writer = new LedgerWriter(project);
    assert.match(writer.task('asks').phase.reason, /record was lost/);
    await writer.save(whole);
    assert.deepEqual(writer.task('asks'), JSON.parse(JSON.stringify(whole)));
  });

  it('gets its events back from their copy, and from the log when that is gone too', async () => {
    const before = await actions();
    HARMS.cut(inStore('ledger/events.jsonl'));
    assert.deepEqual(await actions(), before);
    const log = exported('log.yaml');
    both(HARMS.emptied, 'ledger/events.jsonl');
    await record(new LedgerWriter(project));
    assert.equal(exported('log.yaml'), log);
  });

  it("keeps the project's id, and disowns its workflows only if their host is forgotten", async () => {
    const peek = async () => peekProject(await findRepository(repo.root));
    both(HARMS.emptied, 'project.json');
    assert.deepEqual(await peek(), project);
    assert.equal(await isDisowned(project, 1), false);
    both(HARMS.missing, 'project.json');
    HARMS.cut(join(project.home, 'repository.json'));
    assert.equal((await peek()).id, project.id);
    assert.equal(await isDisowned(project, 1), true);
  });

  it('keeps the base branch without the settings, whichever branch is checked out', async () => {
    const line = { base: 'main', branch: 'integration', name: 'integration' };
    await saveSettings(project, await resolveSettings(project, repo.root));
    for (const ref of [
      'refs/heads/integration',
      'refs/liza/integration/integration',
      lastSyncRef(line),
    ])
      await repo.git('update-ref', ref, 'HEAD');
    both(HARMS.cut, 'settings.json');
    assert.deepEqual(await lineHere(new Git(repo.root), await storedSettings(project)), line);
    await repo.git('switch', '--quiet', '--create', 'other');
    assert.deepEqual((await resolveSettings(project, repo.root)).lines, [line]);
  });

  it('never gives a part of a long text for the whole', async () => {
    const { description } = writer.task('asks');
    const nameOf = (text) => storedFile(project, text).slice(project.store.length + 1);
    HARMS.cut(inStore(nameOf(description)));
    assert.equal(fullText(project, description), LONG);
    both(HARMS.missing, nameOf(description));
    assert.equal(fullText(project, description), LONG);

    const unexported = await storeText(project, `Another. ${LONG}`);
    both(HARMS.cut, nameOf(unexported));
    assert.throws(() => fullText(project, unexported), /begins "Another\..*was lost/);
    assert.match(shownText(project, unexported), /^Another\..*the rest of \d+ bytes was lost/);
  });

  it("gets a person's lessons back when they are damaged, and not when they were edited", async () => {
    const [text, path] = ['# Lessons\n\n- One\n- Two words\n', join(repo.root, '.liza/lessons.md')];
    await writeKept(project, 'lessons.md', text);
    for (const harm of [HARMS.cut, HARMS.emptied, HARMS['zero-filled']]) {
      harm(path);
      assert.equal(await readKept(project, 'lessons.md'), text);
    }
    for (const edited of ['# Lessons\n\n- One\n', '# Lessons\n\n- One', '- Other']) {
      writeFileSync(path, edited);
      assert.equal(await readKept(project, 'lessons.md'), edited);
    }
  });

  it('records the project although the export fails, and says so once', async () => {
    const state = join(repo.root, '.liza/state.yaml');
    rmSync(state);
    mkdirSync(state);
    const projection = new Projection(writer);
    for (const mode of ['paused', 'stopped']) await projection.now({ ...RECORD, mode }, false);
    assert.equal(writer.record().mode, 'stopped');
    assert.match(writer.record().exportFault, /cannot be written to \.liza/);
    assert.equal(told.length, 1);
    rmSync(state, { recursive: true });
    await projection.now(RECORD, false);
    assert.equal(writer.record().exportFault, undefined);
  });

  it('gets each event once from a record that is tried again', async () => {
    const news = { mode: 'paused', now: 2000, holds: [{ kind: 'base', reason: 'Red' }] };
    const failing = Object.assign(new LedgerWriter(project), {
      saveRecord: () => Promise.reject(new Error('The disk is full')),
    });
    for (let time = 0; time < 2; time++) await assert.rejects(record(failing, news), /full/);
    await record(writer, news);
    assert.deepEqual((await actions()).slice(3), ['held_base', 'project_paused']);
  });
});
