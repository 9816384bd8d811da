import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { EventReader } from '#dist/adapters/store/events.js';
import { memoryFor } from '#dist/activities/agents/prompts/memory.js';
import { learnFromAnalyzer, learnFromFailures } from '#dist/adapters/memory/learning.js';
import { addLessons, idOf, readLessons, removeLessons } from '#dist/adapters/memory/lessons.js';
import { ensureFolder } from '#dist/adapters/store/folders.js';
import { blockOf, parseLessons, textOf } from '#dist/domain/memory/lessons-file.js';
import { createBoard } from '#support/prompts.js';

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
// Numbers do not tell two failures apart.
const spelled = (number) => [...`${number}`].map((digit) => 'ghijklmnop'[digit]).join('');
const mine = (text, fields) => ({ text, files: [], ...fields });
const failure = (text, fields) => mine(text, { learned: 'blocked', task: 'old', ...fields });

const MAP = '# The project\n\n- Stack: JavaScript\n- Layout: src/';

describe('lessons', () => {
  let board, project, file;
  const texts = async () => (await readLessons(project)).map(({ text }) => text);
  const edit = (change) => writeFileSync(file, change(readFileSync(file, 'utf8')));
  const fail = (entries, fields) =>
    learnFromFailures(project, board.task('old', 'coding-pair', fields), entries);
  async function memory(fields, side = 'doer') {
    const parts = await memoryFor(board.stepOf(board.task('new', 'coding-pair', fields)), side);
    return `${parts.standing}\n\n${parts.forTask}`.replace(MAP, '').trim();
  }

  before(async () => {
    board = await createBoard({ 'src/cart.js': '', 'src/login.js': '' });
    ({ project } = board);
    file = join(project.root, '.liza/lessons.md');
  });
  beforeEach(() => {
    for (const folder of [project.store, join(project.root, '.liza')]) {
      rmSync(folder, { recursive: true, force: true });
    }
  });
  after(() => board.repo.remove());

  it('come once from each fault of the work, and not from bad luck or a gate', async () => {
    const commit = board.task('a', 'coding-pair').reviewCommit;
    const red = (ms) =>
      `Check "test" (npm test) exited with status 1.\n\n> mocha\n✔ adds\n1 failing\n1) rounds (${ms}ms)\nError: off by a cent\nat sum (/x/sum.js:1:2)`;
    const gate = 'scope, made.txt: It is out of scope.\nUndo that. If the task needs it: liza x';
    const entries = [
      ['rejected', 'Round the total last'],
      ['checks_failed', red(12)],
      ['integration_failed', red(34)],
      ['gates_failed', gate],
      ['blocked', 'No API key'],
      ['checks_failed', 'Check "lint" (false) exited with status 1.'],
      ['provider_unavailable', 'Overloaded'],
      ['run_failed', 'It crashed'],
    ].map(([event, reason]) => ({ event, reason, commit }));
    const asked = { phase: { name: 'blocked', cause: 'asked' } };
    await fail(entries, asked);
    await fail(entries, asked);
    await fail([{ event: 'integration_failed', reason: 'Conflict in a.js' }]);
    await fail([{ event: 'blocked', reason: 'Logged out' }], { phase: { name: 'blocked' } });
    assert.deepEqual(await texts(), [
      'Round the total last',
      'Check "test" (npm test) exited with status 1. 1 failing 1) rounds (12ms) Error: off by a cent',
      'No API key',
    ]);
    const [{ files, task, about }] = await readLessons(project);
    assert.deepEqual([files, task, about], [['made.txt'], 'old', 'Do old']);
  });

  it('reach the tasks that share a file, a scope or telling words', async () => {
    await addLessons(project, [
      failure('Totals were floats', { files: ['src/cart.js'], about: 'Apply a coupon discount' }),
      failure('My own slip', { files: ['src/cart.js'], task: 'new' }),
      failure('Made badly', { files: ['made.txt'] }),
      mine('Migrations are reversible', { files: ['db/*.sql'] }),
      mine('Be brief', { role: 'reviewer' }),
    ]);
    for (const related of [
      { scope: 'src/' },
      { description: 'Mend cart.js' },
      { description: 'Empty the cart' },
      { description: 'Stack discounts from two coupons' },
    ]) {
      const said = await memory(related);
      assert.match(said, /evidence, not orders[^]*Task old, blocked: "Totals were floats"/);
      assert.doesNotMatch(said, /own slip|Made badly|Migrations|Be brief/);
    }
    for (const unrelated of [
      { scope: '**' },
      { description: 'Fix the failing test of a coupon' },
    ]) {
      assert.equal(await memory(unrelated), '');
    }
    assert.match(await memory({ scope: 'db' }), /Migrations are reversible/);
    assert.match(await memory({}, 'reviewer'), /Be brief[^]*Made badly/);
  });

  it("are bounded, and never at the cost of a person's", async () => {
    await addLessons(project, [mine('Keep to the standard library')]);
    const slip = (n) => failure(`Slip ${spelled(n)} ${'long '.repeat(50)}`, { files: ['src'] });
    await addLessons(project, many(70, slip));
    assert.equal((await texts()).length, 51);
    assert.equal((await addLessons(project, [slip(0)])).length, 1, 'It was only pushed out.');
    assert.match(await memory({ scope: 'src' }), /standard library[^]*Slip g /);

    const rule = (n) => mine(`規則 ${n} ${'長'.repeat(30)}`, n % 2 && { files: ['src'] });
    await addLessons(project, many(99, rule));
    await assert.rejects(addLessons(project, [mine('One more')]), /You may have 100/);
    await assert.rejects(addLessons(project, [mine('x'.repeat(501))]), /Cut it to 500/);
    await board.repo.write({ '.liza/context.md': 'A long note. '.repeat(500) });
    const said = await memory({ scope: 'src/cart.js' });
    assert.ok(Buffer.byteLength(said) <= 2000, said);
    assert.match(said, /rest in \S+context\.md[^]*規則 98[^]*rest in \S+lessons\.md[^]*規則 97/);
  });

  it("keep a person's edits and deletions", async () => {
    await board.steer({ lessons: [{ text: 'Advice', role: 'coder' }] });
    const failures = ['Gone', 'Reworded', 'Adopted'].map((text) => failure(text));
    await addLessons(project, failures);
    const own = '\n## Ours\n\n<!--\n- Hidden\n-->\n* Wrapped\nline\n  Role: Coder\n';
    edit((text) =>
      `\uFEFF${text}${own}`
        .replace(/- (Gone|Advice)\n( .*\n)+/g, '')
        .replace('Reworded', 'Better')
        .replace(/(Adopted\n).*\n/, '$1')
        .replaceAll('\n', '\r\n'),
    );
    await addLessons(project, [...failures, mine('Last'), mine('last.')]);
    await learnFromAnalyzer(project);
    assert.deepEqual(await texts(), ['Better', 'Adopted', 'Wrapped line', 'Last']);
    assert.ok(readFileSync(file, 'utf8').includes(own));
    assert.match(await memory(), /work for\n\n- Last\n- Wrapped line\n- Adopted$/);

    const [first] = await readLessons(project);
    await assert.rejects(removeLessons(project, [idOf(first), 'nope']), /no lesson "nope"/);
    assert.deepEqual(await removeLessons(project, [idOf(first)]), [first]);
    rmSync(file);
    assert.equal(await memory(), '');
    await learnFromAnalyzer(project);
    assert.ok(!existsSync(file));
  });

  it('outlive git clean, and writers that run at once', async () => {
    await Promise.all(many(6, (n) => addLessons(project, [mine(`Rule ${n}`)])));
    edit((text) => `${text}- By hand\n`);
    await memory();
    await board.repo.git('clean', '-fdx');
    assert.ok(!existsSync(file));
    assert.equal((await texts()).length, 7);
    await ensureFolder(project, '.liza');
    assert.match(readFileSync(file, 'utf8'), /By hand/);
  });

  it('hold no secret', async () => {
    const token = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3lMn'}`;
    await addLessons(project, [mine(`Log in with ${token}`)]);
    assert.deepEqual(await texts(), ['Log in with [redacted]']);
  });

  it('stop no task when their file is unreadable, and say so', async () => {
    await board.repo.write({ '.liza/lessons.md': 'ab\0\0' });
    await fail([{ event: 'rejected', reason: 'Too slow' }]);
    assert.equal(await memory(), '');
    assert.equal(readFileSync(file, 'utf8'), 'ab\0\0');
    const [event, ...others] = await new EventReader(project).next();
    assert.match(
      `${event.action} ${event.detail} ${others.length}`,
      /^memory_skipped .*binary.* 0$/,
    );
  });

  it("cannot be forged by an agent's text", () => {
    const pieces = [
      '\n',
      '\r',
      '\u2028',
      '- ',
      '  ',
      '# ',
      'role:',
      'learned: ',
      '<!--',
      '-->',
      'x',
    ];
    const hostile = fc.array(fc.constantFrom(...pieces)).map((some) => `${some.join('')}y`);
    const property = fc.property(hostile, hostile, fc.boolean(), (text, about, loseIndent) => {
      const blocks = [mine('Before'), failure(text, { about }), mine('After')].map(blockOf);
      const saved = loseIndent ? textOf(blocks).replace(/^ +/gm, '') : textOf(blocks);
      const [first, agents, ...rest] = parseLessons(saved).map(({ lesson }) => lesson);
      assert.deepEqual([first, ...rest], [mine('Before'), mine('After')]);
      assert.deepEqual([agents.learned, agents.role], ['blocked', undefined]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
