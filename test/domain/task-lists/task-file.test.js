import assert from 'node:assert/strict';
import { readTaskFile } from '#src/domain/task-lists/task-file.js';
import { refusalOf } from '#support/refusal.js';

const lines = (...all) => all.join('\n');
const orderOf = ({ drafts }) => drafts.map(({ id, dependsOn }) => [id, ...dependsOn].join(' < '));
const refusal = (text, file) => refusalOf(() => readTaskFile(text, file), 'validation');

describe('a living TODO list', () => {
  const todo = lines(
    '# Shop',
    '## API',
    '- [ ] Add tests',
    '## Web',
    '- [ ] Add tests',
    '- [ ] Fix the menu',
  );
  const board = readTaskFile(todo, 'TODO.md').drafts;
  const again = (text) => readTaskFile(text, 'TODO.md', board);

  it('tells namesakes apart by their headings', () =>
    assert.deepEqual(
      board.slice(0, 2).map(({ description }) => description),
      ['Add tests\n\nIt is listed under: API', 'Add tests\n\nIt is listed under: Web'],
    ));

  it('brings only its new boxes, wherever they are put', () => {
    const { drafts, leftOut } = again(lines('## CLI', '- [ ] Add tests', todo));
    assert.deepEqual(
      drafts.map(({ id, description }) => [id, description.slice(-3)]),
      [['add-tests-3', 'CLI']],
    );
    assert.equal(leftOut['on the board already'].length, 3);
  });

  it('does not bring a box again that was moved, or given details', () =>
    assert.deepEqual(again(lines('## Soon', '- [ ] Fix the menu', '  It overlaps.')).drafts, []));

  it('lets a new box depend on one that came earlier, and on none that is done', () =>
    assert.deepEqual(
      orderOf(
        again(
          lines(
            todo,
            '- [x] Draw icons',
            '- [ ] Add icons (depends on Draw icons)',
            '  - Blocked by: fix-the-menu',
          ),
        ),
      ),
      ['add-icons < fix-the-menu'],
    ));

  it('says what it leaves out, and why', () =>
    assert.deepEqual(
      readTaskFile(lines('- [x] One', '- [ ] ~~Two~~ not needed', '- [ ] Three'), 'TODO.md')
        .leftOut,
      { done: ['One'], 'struck out': ['~~Two~~ not needed'] },
    ));
});

describe('the plan of another tool', () => {
  const specKit = lines(
    '# Tasks',
    '## Phase 1: Setup',
    '- [x] T001 Make folders',
    '- [ ] T002 Add the store',
    '## Phase 2: Story 1',
    '### Tests for Story 1',
    '- [ ] T003 [P] [US1] Test the list',
    '### Implementation',
    '- [ ] T004 [P] [US1] Add a shelf',
    '- [ ] T005 [P] [US1] Add a book',
    '- [ ] T006 [US1] Add the list (depends on T004)',
  );

  it('keeps the order of Spec Kit, with tests after what they test', () =>
    assert.deepEqual(orderOf(readTaskFile(specKit, 'specs/a/tasks.md')), [
      't002',
      't004 < t002',
      't005 < t002',
      't006 < t004 < t005',
      't003 < t006',
    ]));

  it("does not take another feature's steps for those on the board", () => {
    const board = readTaskFile(specKit, 'specs/a/tasks.md').drafts;
    assert.deepEqual(readTaskFile(specKit, 'specs/a/tasks.md', board).drafts, []);
    assert.deepEqual(orderOf(readTaskFile(specKit, 'specs/b/tasks.md', board)).slice(0, 2), [
      't002-2',
      't004-2 < t002-2',
    ]);
  });

  it("takes OpenSpec's steps in turn, with their parts as criteria", () => {
    const file = readTaskFile(
      lines(
        '## 1. Export',
        '- [ ] 1.1 Write rows',
        '  - [ ] 1.1.1 Quote commas',
        '- [ ] 1.2 Add a flag',
      ),
      'tasks.md',
    );
    assert.deepEqual(orderOf(file), ['write-rows', 'add-a-flag < write-rows']);
    assert.equal(file.drafts[0].doneWhen, '- 1.1.1 Quote commas');
  });

  it("takes Kiro's parts as tasks, and leaves out what is optional or only a checkpoint", () => {
    const file = readTaskFile(
      lines(
        '- [-] 1. Set up',
        '  - _Requirements: 1.1_',
        '- [ ] 2. Rules',
        '  - [ ] 2.1 Add fees',
        '  - [ ]* 2.2 Test fees',
        '- [ ] 3. Checkpoint - All tests pass',
        '- [ ] 4. Add the page',
      ),
      'tasks.md',
    );
    assert.deepEqual(orderOf(file), ['set-up', 'add-fees < set-up', 'add-the-page < add-fees']);
    assert.deepEqual(Object.values(file.leftOut), [['Test fees'], ['Checkpoint - All tests pass']]);
  });

  it("reads Task Master's states, priorities and dependencies", () => {
    const task = (id, title, status, dependencies = []) => ({
      id,
      title,
      status,
      dependencies,
      priority: 'high',
      testStrategy: 'It runs',
    });
    const tasks = [
      task(1, 'Start', 'done'),
      task(2, 'Store', 'pending', [1]),
      task(3, 'List', 'in-progress', ['2.1']),
      task(4, 'Sync', 'deferred'),
      task(5, 'Share', 'pending', [4]),
    ];
    const file = readTaskFile(
      JSON.stringify({ other: { tasks: [] }, master: { tasks } }),
      'tasks.json',
    );
    assert.deepEqual(orderOf(file), ['store', 'list < store']);
    assert.deepEqual([file.drafts[0].priority, file.drafts[0].doneWhen], [1, 'It runs']);
    assert.deepEqual(file.leftOut, {
      done: ['Start'],
      'marked "deferred"': ['Sync'],
      'waiting for one that was left out': ['Share'],
      'a tag that Liza does not read': ['other'],
    });
  });

  it("takes Ralph's stories by priority, each after the last", () => {
    const story = (id, priority, passes) => ({
      id,
      title: `Do ${id}`,
      priority,
      passes,
      acceptanceCriteria: ['It shows'],
    });
    const file = readTaskFile(
      JSON.stringify({
        userStories: [story('US-3', 3, false), story('US-1', 1, false), story('US-2', 2, true)],
      }),
      'prd.json',
    );
    assert.deepEqual(orderOf(file), ['us-1', 'us-3 < us-1']);
    assert.equal(file.drafts[0].doneWhen, '- It shows');
  });

  it('has what an epic of beads blocks wait for its parts', () => {
    const bead = (id, more, ...links) =>
      JSON.stringify({
        id,
        title: id,
        status: 'open',
        ...more,
        dependencies: links.map(([type, to]) => ({ type, depends_on_id: to })),
      });
    const text = lines(
      bead('shop-epic', { issue_type: 'epic' }),
      bead('shop-part', {}, ['parent-child', 'shop-epic']),
      bead('shop-old', { status: 'closed' }),
      bead(
        'shop-next',
        {},
        ['blocks', 'shop-epic'],
        ['blocks', 'shop-old'],
        ['related', 'shop-part'],
      ),
    );
    assert.deepEqual(orderOf(readTaskFile(text, 'issues.jsonl')), [
      'shop-part',
      'shop-next < shop-part',
    ]);
    assert.match(
      refusal(`${text}\n{"id":`, 'issues.jsonl'),
      /^issues.jsonl:5: this line is not JSON/,
    );
  });
});

describe('a spreadsheet', () => {
  const clean = readTaskFile(
    lines('id,title,done,depends', 'sum,Add sum,"It is 3, always",', 'mean,Add mean,It works,sum'),
    'a.csv',
  ).drafts;

  for (const [saved, text] of Object.entries({
    'with semicolons, a title and empty rows':
      '\uFEFFSprint 4;;;\r\n;;;\r\nID;Title;Done;Depends on\r\nsum;Add sum;It is 3, always;\r\n;;;\r\nmean;Add mean;It works;sum\r\n',
    'with tabs, in another order':
      'DEPENDS\tTASK\tKEY\tDONE_WHEN\n\tAdd sum\tsum\tIt is 3, always\nsum\tAdd mean\tmean\tIt works',
  }))
    it(`reads the same ${saved}`, () =>
      assert.deepEqual(readTaskFile(text, 'a.csv').drafts, clean));

  it('takes ticks under Done for states, and names the columns that it does not read', () => {
    const file = readTaskFile(lines('Task,Done,Owner', 'Add sum,x,', 'Add mean,FALSE,'), 'a.csv');
    assert.deepEqual(
      file.drafts.map(({ doneWhen }) => doneWhen),
      ['Add mean'],
    );
    assert.deepEqual(file.leftOut, {
      done: ['Add sum'],
      'a column that Liza does not read': ['Owner'],
    });
  });

  it('refuses what it would misread', () => {
    assert.match(
      refusal(lines('title,done', 'Add sum,sum(1, 2) is 3'), 'a.csv'),
      /^a.csv:2: this row has more cells/,
    );
    assert.match(refusal(lines('sum,Add sum'), 'a.csv'), /no column named Title/);
    assert.match(
      refusal(lines('title,priority', 'Add sum,soon'), 'a.csv'),
      /"Add sum": its priority is "soon"/,
    );
  });
});

describe('a numbered list', () =>
  it('gives a task for each item, with what is under it', () =>
    assert.deepEqual(
      readTaskFile(
        lines('This week', '', '1. Add median', '   1. Sort first', '2) Fix: the parser'),
        'list.txt',
      ).drafts.map(({ description }) => description),
      ['Add median\n 1. Sort first', 'Fix: the parser'],
    )));

describe('a dependency in a title', () =>
  it('may name a task whose title has brackets', () =>
    assert.deepEqual(
      orderOf(
        readTaskFile(
          lines('- [ ] Add mean()', '- [ ] Add variance() (depends on: Add mean())'),
          'TODO.md',
        ),
      ),
      ['add-mean', 'add-variance < add-mean'],
    )));

describe("another tool's file", () =>
  it('is called broken JSON where it is that', () =>
    assert.match(refusal('{"tasks": [{"id": 1},]}', 'tasks.json'), /is not valid JSON/)));
