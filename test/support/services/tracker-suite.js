import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { connectTracker } from '#dist/adapters/trackers/index.js';
import { criteriaIn } from '#dist/domain/tickets/reading.js';
import { assertFails, assertWaitsAsTold, configOf, HOSTILE } from './suite.js';

const BODY = 'Sums & <means> are wrong.\n\n- [ ] sum([]) is 0\n- [ ] mean([]) is NaN';
const keysOf = (tickets) => tickets.map(({ key }) => key).sort();

/** What every tracker's adapter must do. `current.service` is an empty service. */
export function trackerSuite(current, { slow = [] } = {}) {
  let service, tracker;
  const connect = (more, env) =>
    connectTracker(configOf({ tracker: { ...service.tracker, ...more } }).tracker, {
      ...service.env,
      ...env,
    });
  const mark = (name) => (slow.includes(name) ? ' [long]' : '');
  beforeEach(async () => {
    ({ service } = current);
    tracker = await connect();
  });

  it(`sees all of 250 ready tickets, and no others${mark('pages')}`, async () => {
    const keys = [];
    for (let at = 0; at < 250; at += 1) keys.push(await service.seed());
    for (const other of [
      { labels: ['other'] },
      { stage: 'in-progress' },
      { stage: 'review' },
      { stage: 'done' },
    ])
      await service.seed(other);
    assert.deepEqual(keysOf(await tracker.ready()), keys.sort());
    assert.ok(service.calls.length <= 12, `${service.calls.length} calls`);
    const both = await service.seed({ labels: ['ready', 'other'] });
    assert.deepEqual(keysOf(await (await connect({ label: ['ready', 'other'] })).ready()), [both]);
    assert.deepEqual(await (await connect({ label: 'unknown' })).ready(), []);
  });

  it('reads a ticket alike from the list and by its key, with its comments and blockers', async () => {
    const blockers = [
      await service.seed({ labels: [], title: 'Open' }),
      await service.seed({ stage: 'done' }),
    ];
    const comments = [
      { author: 'author', body: 'First' },
      { author: 'stranger', body: 'Second' },
    ];
    const key = await service.seed({
      title: 'Mend "sum"',
      body: BODY,
      priority: 2,
      comments,
      blockers,
      assignees: ['reviewer'],
    });
    const [listed] = await tracker.ready();
    assert.deepEqual(await tracker.get(key), listed);
    const { title, body, stage, priority, author, assignees, created, url } = listed;
    const expected = service.hasPriorities === false ? undefined : 2;
    assert.deepEqual(
      { title, body, stage, priority },
      { title: 'Mend "sum"', body: BODY, stage: 'ready', priority: expected },
    );
    assert.deepEqual(
      [author[0], assignees],
      [service.nameOf('author'), [service.nameOf('reviewer')]],
    );
    assert.ok(Date.parse(created) && url.includes(key) && listed.hasComments !== false);
    const said = (await tracker.comments(listed)).map((one) => [one.author[0], one.body]);
    assert.deepEqual(
      said,
      comments.map((one) => [service.nameOf(one.author), one.body]),
    );
    if (service.hasBlockers === false) return;
    assert.notEqual(listed.hasBlockers, false);
    const stages = (await tracker.blockers(listed)).map((one) => [one.key, one.stage]).sort();
    assert.deepEqual(stages, [
      [blockers[0], 'ready'],
      [blockers[1], 'done'],
    ]);
    assert.deepEqual(await tracker.blockers(await tracker.get(blockers[0])), []);
  });

  it("takes a ticket through its stages in six calls, and keeps a person's label", async () => {
    const link = { url: 'https://forge.example.com/pull/1', title: 'A change' };
    async function live(key) {
      let ticket = await tracker.get(key);
      await service.edit(key, { addLabel: 'mine' });
      const start = service.calls.length;
      for (const stage of ['in-progress', 'review', 'done']) {
        if (stage === 'review') ticket = await tracker.label(ticket, { remove: 'Ready' });
        if (stage === 'review') await tracker.linkPull?.(ticket, link);
        ticket = await tracker.move(ticket, stage);
        assert.deepEqual([ticket.stage, (await service.ticket(key)).stage], [stage, stage]);
      }
      const { labels, links } = await service.ticket(key);
      assert.deepEqual(
        [labels, tracker.linkPull && links],
        [['mine'], tracker.linkPull && [link.url]],
      );
      return service.calls.length - start;
    }
    // The first pays for looking up labels and states.
    await live(await service.seed());
    const calls = await live(await service.seed());
    assert.ok(calls <= 6, `${calls} calls`);
  });

  it('makes each write once, though it is repeated from an old reading', async () => {
    const [key, blocker] = [await service.seed(), await tracker.get(await service.seed())];
    const ticket = await tracker.get(key);
    const writes = [
      (own) => own.move(ticket, 'in-progress'),
      (own) => own.label(ticket, { add: 'needs-spec' }),
      (own) => own.label(ticket, { remove: 'ready' }),
      (own) => own.linkPull?.(ticket, { url: 'https://forge.example.com/pull/1', title: 'A' }),
      (own) => own.addBlocker(ticket, blocker),
    ];
    for (const write of writes) for (const own of [tracker, await connect()]) await write(own);
    const now = await service.ticket(key);
    assert.deepEqual(
      [now.stage, now.labels.filter((one) => one !== 'in-progress')],
      ['in-progress', ['needs-spec']],
    );
    assert.deepEqual(now.blockers, service.hasBlockers === false ? [] : [blocker.key]);
    assert.equal(now.links?.length ?? 0, tracker.linkPull ? 1 : 0);
    assert.equal((await tracker.move(await tracker.get(key), 'ready')).stage, 'ready');
    assert.equal((await service.ticket(key)).stage, 'ready');
  });

  it('never repeats a comment or a ticket whose reply was lost, and finds each', async () => {
    const ticket = await tracker.get(await service.seed());
    service.fail('lost');
    await assertFails(tracker.comment(ticket, [{ text: 'Working (abc123).' }]), 'passing');
    const [comment, ...more] = await tracker.comments(ticket);
    assert.deepEqual([comment.body, more], ['Working (abc123).', []]);
    assert.equal(await tracker.editComment(ticket, comment.id, [{ text: 'Finished' }]), true);
    assert.match((await service.ticket(ticket.key)).comments.join('|'), /^[^|]*Finished[^|]*$/);
    await service.removeComments(ticket.key);
    assert.equal(await tracker.editComment(ticket, comment.id, [{ text: 'Again' }]), false);

    const since = new Date(Date.now() - 60_000).toISOString();
    const draft = {
      title: 'Planned',
      body: [{ text: 'Why' }, { checklist: ['One', 'Two'] }],
      labels: ['ready'],
      token: randomUUID(),
    };
    assert.equal(await tracker.findCreated(draft.token, since), undefined);
    service.fail('lost');
    await assertFails(tracker.create(draft), 'passing');
    const made = await tracker.findCreated(draft.token, since);
    assert.deepEqual(
      [made.title, made.stage, made.labels, criteriaIn(made.body)],
      ['Planned', 'ready', ['ready'], ['One', 'Two']],
    );
  });

  it('says that a ticket is gone only when it is', async () => {
    const key = await service.seed();
    for (const [kind, fault] of Object.entries({
      error: 'passing',
      login: 'login',
      page: 'passing',
      missing: 'refused',
    })) {
      await tracker.get(key);
      service.fail(kind, { times: Infinity });
      await Promise.all([
        assertFails(tracker.get(key), fault),
        assertFails(tracker.ready(), fault),
      ]);
      service.faults.length = 0;
    }
    const wrong = Object.fromEntries(
      Object.keys(service.env)
        .filter((name) => /TOKEN|KEY/.test(name))
        .map((name) => [name, 'wrong']),
    );
    await assertFails((await connect({}, wrong)).get(key), 'login');
    // A ticket's text can name a blocker in any form.
    for (const other of ['ZZ-9', 'the-login']) assert.equal(await tracker.get(other), undefined);
    await service.remove(key);
    assert.equal(await tracker.get(key), undefined);
  });

  it('keeps text as text', async () => {
    const blocks = [
      { text: `${HOSTILE}\n/close` },
      { code: `\`\`\`\n${HOSTILE}` },
      { list: [HOSTILE] },
      { table: [['a|b'], ['']] },
    ];
    const ticket = await tracker.create({
      title: HOSTILE,
      body: blocks,
      labels: ['ready'],
      token: randomUUID(),
    });
    await tracker.comment(ticket, blocks);
    const { title, body, comments } = await service.ticket(ticket.key);
    assert.doesNotMatch(title, /@stranger|#1\b/);
    for (const text of [title, body, ...comments])
      assert.ok(
        text.includes('(touch pwned)') && !text.includes('\x1b') && !text.includes('u001b'),
        text,
      );
    const isMarkdown = !/^[{<]/.test(body);
    const active = isMarkdown
      ? body.replace(/^(`{3,})\n[^]*?^\1$/gm, '').replace(/\\.|`[^`\n]+`/g, '')
      : body;
    assert.doesNotMatch(
      active,
      isMarkdown ? /<img|@stranger|#1|\]\(|^\/close/m : /^<.*<img|"type":"(mention|link)"/,
    );
  });

  it('says what is wrong with its set-up, and writes nothing', async () => {
    const faults = async (own) =>
      (await own.diagnose())
        .filter(({ isFine }) => !isFine)
        .map(({ text }) => text)
        .join();
    assert.equal(await faults(tracker), '');
    assert.match(await faults(await connect({ label: 'no such' })), /no such/);
    if (!/^git/.test(service.tracker.kind))
      assert.match(
        await faults(await connect({ in_progress: 'Busy' })),
        /no state "Busy". It has: To ?do/i,
      );
    await assert.rejects(
      connectTracker(configOf({ tracker: service.tracker }).tracker, {}),
      /is not set|needs its/,
    );
    assert.deepEqual(
      service.calls.filter(({ isWrite }) => isWrite),
      [],
    );
  });

  it(`waits as long as a rate limit says${mark('limit')}`, () =>
    assertWaitsAsTold(service, () => tracker.ready()));
}
