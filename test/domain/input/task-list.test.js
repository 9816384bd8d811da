import assert from 'node:assert/strict';
import { parseTaskDraft, parseTaskList } from '#src/domain/input/task-list.js';
import { refusalOf } from '#support/refusal.js';

const TASK = { id: 'sum', desc: 'Add sum()', done: 'It adds' };
const DRAFT = {
  id: 'sum',
  description: 'Add sum()',
  doneWhen: 'It adds',
  priority: 1,
  dependsOn: [],
  type: 'coding',
};
const parse = (tasks) =>
  parseTaskList(typeof tasks === 'string' ? tasks : JSON.stringify(tasks, null, 2), 'tasks');
const refusal = (tasks) => refusalOf(() => parse(tasks), 'validation');

describe('parseTaskList', () => {
  it('fills in defaults, also for empty cells', () => {
    assert.deepEqual(parse([TASK, { ...TASK, spec: '', priority: null, depends: '' }]), [
      DRAFT,
      DRAFT,
    ]);
  });

  it('reads every key, and the long names', () => {
    const yaml = `
- id: 1.10
  description: |
    Fix #12
    today
  done_when: "#12 is closed" # a remark
  spec_ref: specs/a.md#sum
  scope: src
  priority: 0
  depends_on: 007, b, 007
  type: Planning
  role_pair: plan-pair`;
    assert.deepEqual(parse(yaml), [
      {
        id: '1.10',
        description: 'Fix #12\ntoday',
        doneWhen: '#12 is closed',
        specRef: 'specs/a.md#sum',
        scope: 'src',
        priority: 0,
        dependsOn: ['007', 'b'],
        type: 'planning',
        rolePair: 'plan-pair',
      },
    ]);
  });

  it('names the entry and its line', () => {
    assert.equal(
      refusal([TASK, { id: 'mean', desc: 'x' }]),
      'tasks:7: task 2 (mean): done is missing. Say what must hold for the task to be finished.',
    );
  });

  for (const [fault, tasks, message] of [
    ['an empty file', '', /not a list of one or more tasks/],
    ['an empty list', [], /not a list of one or more tasks/],
    ['an object', { tasks: [TASK] }, /not a list/],
    ['a bare text', ['Add sum'], /:2: task 1 is "Add sum"/],
    ['no id', [{ ...TASK, id: undefined }], /task 1: id is missing/],
    ['an unsafe id', [{ ...TASK, id: '../x' }], /:3: .* Use an id such as x\./],
    ['a blank description', [{ ...TASK, desc: ' ' }], /desc is missing/],
    ['an unknown key', [{ ...TASK, depend: 'a' }], /:6: .*Did you mean "depends"/],
    ['both names of a key', [{ ...TASK, description: 'x' }], /means the same as desc/],
    ['done as a status', [{ ...TASK, done: false }], /it is no status/],
    ['a word for a priority', [{ ...TASK, priority: 'high' }], /priority is "high"/],
    ['an unknown type', [{ ...TASK, type: 'codng' }], /Give it coding, planning/],
    ['dependencies split by a space', [{ ...TASK, depends: 'a b' }], /depends "a b" holds/],
    ['a NUL', [{ ...TASK, desc: 'a\0' }], /NUL/],
    ['text that a # cuts short', '- id: a\n  desc: Fix #12 now\n  done: x', /:2: .*cut short/],
  ]) {
    it(`refuses ${fault}`, () => assert.match(refusal(tasks), message));
  }

  it('takes 1 MB of text and no more', () => {
    const desc = 'é'.repeat(512 * 1024);
    assert.equal(parse([{ ...TASK, desc }])[0].description, desc);
    assert.match(refusal([{ ...TASK, desc: `${desc}x` }]), /desc is longer than 1 MB/);
  });

  it('takes 10,000 tasks and no more', () => {
    const tasks = (count) => `- &t {id: a, desc: b, done: c}${'\n- *t'.repeat(count - 1)}`;
    assert.equal(parse(tasks(10_000)).length, 10_000);
    for (const over of [tasks(10_001), Array(10_001).fill(TASK), `[${'a, '.repeat(10_001)}]`]) {
      assert.match(refusal(over), /^tasks has 10001 tasks, and the limit is 10000/);
    }
  });
});

describe('parseTaskDraft', () => {
  it('reads flags, and ignores those not given', () => {
    const flags = {
      ...TASK,
      priority: 3,
      depends: ['a,b', 'c'],
      'role-pair': 'p',
      file: undefined,
    };
    const expected = { ...DRAFT, priority: 3, dependsOn: ['a', 'b', 'c'], rolePair: 'p' };
    assert.deepEqual(parseTaskDraft(flags), expected);
  });

  it('reads a switch, and keeps it only if it is on', () => {
    const read = (isOn) => parseTaskDraft({ ...TASK, 'fixes-base': isOn }).fixesBase;
    assert.deepEqual([read(true), read(false)], [true, undefined]);
  });

  it('names the flag', () => {
    const refused = (flags) => refusalOf(() => parseTaskDraft({ ...TASK, ...flags }), 'validation');
    assert.match(refused({ done: undefined }), /^--done is missing/);
    assert.match(refused({ priority: -1 }), /^--priority is "-1"/);
    assert.match(refused({ role_pair: 'a b' }), /^--role-pair is "a b"/);
  });
});
