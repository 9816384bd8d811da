import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { connectTracker } from '#dist/adapters/trackers/index.js';
import { GitLab } from '#support/services/gitlab.js';
import { Jira } from '#support/services/jira.js';
import { Plane } from '#support/services/plane.js';
import { assertFails, configOf, useService } from '#support/services/suite.js';
import { Trello } from '#support/services/trello.js';

const connect = (service, more) =>
  connectTracker(configOf({ tracker: { ...service.tracker, ...more } }).tracker, service.env);
const draft = () => ({ title: 'A', body: [], labels: ['ready'], token: randomUUID() });

describe('GitLab', () => {
  const current = useService(GitLab);

  it("is given a label in the project's own letter case", async () => {
    const { service } = current;
    service.labels = [];
    const key = service.seed({ labels: ['Ready'] });
    service.labels.push('In-Progress');
    const tracker = await connect(service);
    const [ticket] = await tracker.ready();
    await tracker.move(ticket, 'in-progress');
    assert.deepEqual(service.ticket(key).labels, ['Ready', 'In-Progress']);
    assert.deepEqual((await tracker.create(draft())).labels, ['Ready']);
  });

  it('does without a blocking link in the Community Edition', async () => {
    const service = Object.assign(current.service, { isCommunity: true });
    const tracker = await connect(service);
    const [ticket, blocker] = [await tracker.create(draft()), await tracker.create(draft())];
    await tracker.addBlocker(ticket, blocker);
    assert.deepEqual(service.ticket(ticket.key).blockers, []);
  });
});

describe('Jira', () => {
  const current = useService(Jira);

  it('does not pass off a token that has expired as an empty queue', async () => {
    const { service } = current;
    service.seed();
    const tracker = await connect(service);
    assert.equal((await tracker.ready()).length, 1);
    service.isAuthorized = () => false;
    await assert.rejects(tracker.ready(), { fault: 'login', message: /JIRA_API_TOKEN/ });
  });

  it("links to the site when it is reached through Atlassian's gateway", async () => {
    const service = Object.assign(current.service, { prefix: '/ex/jira/c-1/rest/api/3' });
    const tracker = await connect(service, { url: `${service.url}/ex/jira/c-1` });
    assert.equal((await tracker.get(service.seed())).url, 'https://acme.example.com/browse/APP-1');
  });

  it('keeps restricted and internal comments from agents', async () => {
    const { service } = current;
    const key = service.seed();
    const restrictions = [
      { visibility: { type: 'role', value: 'Staff' } },
      { jsdPublic: false },
      {},
    ];
    for (const [at, restriction] of restrictions.entries())
      Object.assign(service.addComment(service.find(key), `Number ${at}`), { restriction });
    const comments = await (await connect(service)).comments({ key });
    assert.deepEqual(
      comments.map(({ body }) => body),
      ['Number 2'],
    );
  });

  it('reads an issue whose labels are hidden', async () => {
    const { service } = current;
    const key = service.seed();
    service.find(key).labels = undefined;
    assert.deepEqual((await (await connect(service)).get(key)).labels, []);
  });

  it('makes a new ticket ready though the reply to its making was lost', async () => {
    const service = Object.assign(current.service, { firstStage: 'backlog' });
    const [tracker, ticket] = [await connect(service), draft()];
    service.fail('lost');
    await assertFails(tracker.create(ticket), 'passing');
    const { key, stage } = await tracker.findCreated(ticket.token);
    assert.deepEqual([stage, service.ticket(key).stage], ['ready', 'ready']);
  });
});

describe('Trello', () => {
  const current = useService(Trello);

  it('gives a list of more cards than it sends at once', async () => {
    const { service } = current;
    for (let at = 0; at < 301; at += 1) service.seed();
    assert.equal((await (await connect(service)).ready()).length, 301);
  });

  it("knows who made a card from a checklist's item, and reads a card by a deleted member", async () => {
    const { service } = current;
    service.seed({ madeBy: 'convertToCardFromCheckItem' });
    service.seed({ author: null });
    const tickets = await (await connect(service)).ready();
    assert.deepEqual(
      tickets.map(({ author }) => author[0]),
      ['author', undefined],
    );
  });
});

describe("an item of another of Plane's projects", () => {
  const current = useService(Plane);

  it('keeps its own key, and blocks until it is completed', async () => {
    const { service } = current;
    const key = service.seed();
    const other = { ...service.item(service.find(key)), id: 'far', project: 'p-2', state: 'own' };
    const projects = [
      { id: 'p-1', name: 'The App', identifier: 'APP' },
      { id: 'p-2', name: 'The Library', identifier: 'LIB' },
    ];
    Object.assign(service.routes, {
      'GET /projects/': (call) => service.paged(call, projects),
      'GET /projects/p-2/work-items/far/': () => other,
      'GET /projects/p-1/work-items/:id/relations/': () => ({
        blocked_by: [{ issue_id: 'far', project_id: 'p-2' }],
      }),
    });
    const tracker = await connect(service);
    const blockers = async () =>
      (await tracker.blockers(await tracker.get(key))).map((one) => `${one.key} ${one.stage}`);
    assert.deepEqual(await blockers(), ['LIB-1 other']);
    other.completed_at = '2020-01-01T00:00:00Z';
    assert.deepEqual(await blockers(), ['LIB-1 done']);
  });
});
