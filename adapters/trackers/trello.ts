import { z } from 'zod';
import { inertLine, toMarkdown } from '../../domain/tickets/rich-text.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { Client } from '../http/client.js';
import { isSameName, lookUp } from '../http/look-up.js';
import { credential, ignoring, ignoringWords, notAmong, required } from '../http/service-error.js';
import { LabelIds } from './label-ids.js';
import { hasEvery, labelDiagnoses, withLabels } from './label-stages.js';
import { stateMover, States } from './named-states.js';
import { loggedIn, markedBody, type TrackerAdapter } from './tracker.js';

const Named = z.object({ id: z.string(), name: z.string() });
const Member = z.object({ id: z.string(), username: z.string() }).nullish();
const Card = Named.extend({
  shortLink: z.string(),
  shortUrl: z.string(),
  desc: z.string(),
  closed: z.boolean(),
  idList: z.string(),
  idMembers: z.string().array(),
  labels: Named.array(),
  badges: z.object({ comments: z.number() }),
  checklists: z
    .object({ checkItems: z.object({ name: z.string() }).array() })
    .array()
    .default([]),
  actions: z.object({ memberCreator: Member }).array().default([]),
});

const WHOLE = { checklists: 'all', actions: 'createCard,copyCard,convertToCardFromCheckItem' };
// It refuses to give more cards at once with their actions.
const PAGE = 300;
const MOST_LABELS = 1000;
const WINDOW_MS = 10_000;

const namesOf = (member: z.infer<typeof Member>): string[] =>
  member ? [member.username, member.id] : [];

export const trello: TrackerAdapter = {
  secrets: ['TRELLO_API_KEY', 'TRELLO_TOKEN'],
  connect(settings, env) {
    const [key, token] = this.secrets.map((name) => credential(env, 'Trello', name));
    const scope = required(settings.scope, 'Trello', "tracker.scope, the board's name");
    const client = new Client({
      name: 'Trello',
      base: `${settings.url ?? 'https://api.trello.com'}/1`,
      headers: { authorization: `OAuth oauth_consumer_key="${key}", oauth_token="${token}"` },
      loginHint: 'Check TRELLO_API_KEY and TRELLO_TOKEN',
      limitedUntil: ({ status, headers }) =>
        status === 429 && !headers.has('retry-after') ? Date.now() + WINDOW_MS : undefined,
    });
    const home = lookUp(async () => {
      const boards = await client.get(
        Named.extend({ shortLink: z.string() }).array(),
        '/members/me/boards',
        { filter: 'open' },
      );
      const board = boards.find(
        ({ id, name, shortLink }) => isSameName(name, scope) || [id, shortLink].includes(scope),
      );
      if (!board) throw notAmong('Trello', 'board', scope, boards);
      const lists = await client.get(Named.array(), `/boards/${board.id}/lists`);
      const labels = await client.get(Named.array(), `/boards/${board.id}/labels`, {
        limit: MOST_LABELS,
      });
      return {
        board,
        labels,
        states: new States(
          'Trello',
          settings,
          lists.map((list) => ({ ...list, isFinished: false })),
        ),
      };
    });
    const labelIds = new LabelIds(
      async (isFresh) => (await home(isFresh)).labels,
      async (name) => {
        const idBoard = (await home()).board.id;
        return client.write(Named, 'POST', '/labels', { name, color: 'black', idBoard });
      },
    );

    const ticketOf = async (card: z.infer<typeof Card>): Promise<Ticket> => {
      const items = card.checklists.flatMap(({ checkItems }) =>
        checkItems.map(({ name }) => `- [ ] ${name}`),
      );
      return {
        ...{ key: card.shortLink, id: card.id, url: card.shortUrl, title: card.name },
        body: [card.desc, items.join('\n')].join('\n\n').trim(),
        author: namesOf(card.actions[0]?.memberCreator),
        assignees: card.idMembers,
        labels: card.labels.map(({ name }) => name),
        stage: card.closed ? 'done' : (await home()).states.stageOf(card.idList),
        // An id starts with its time.
        created: new Date(parseInt(card.id.slice(0, 8), 16) * 1000).toISOString(),
        hasBlockers: false,
        hasComments: card.badges.comments > 0,
      };
    };
    /** Newest first, a page at a time. */
    const all = <Item extends { id: string }>(
      item: z.ZodType<Item>,
      path: string,
      query: object,
    ): Promise<Item[]> =>
      client.all(async (before) => {
        const items = await client.get(item.array(), path, { ...query, limit: PAGE, before });
        return {
          items,
          next: items.length < PAGE ? undefined : items.map(({ id }) => id).sort()[0],
        };
      });
    const waiting = async (): Promise<Ticket[]> =>
      Promise.all(
        (await all(Card, `/lists/${(await home()).states.of('ready').id}/cards`, WHOLE)).map(
          ticketOf,
        ),
      );

    return Promise.resolve({
      ready: async () => (await waiting()).filter((ticket) => hasEvery(ticket, settings.labels)),
      findCreated: async (marker) => (await waiting()).find(({ body }) => body.includes(marker)),
      blockers: () => Promise.resolve([]),
      addBlocker: () => Promise.resolve(),
      move: stateMover(
        async () => (await home()).states,
        ({ id }, list) => client.send('PUT', `/cards/${id}`, { body: { idList: list.id } }),
      ),
      async get(shortLink) {
        const card = await client
          .get(Card, `/cards/${encodeURIComponent(shortLink)}`, WHOLE)
          .catch(ignoring(400, 404));
        return card ? ticketOf(card) : void (await home(true));
      },
      async comments({ id }) {
        const Action = z.object({
          id: z.string(),
          memberCreator: Member,
          data: z.object({ text: z.string() }),
        });
        const actions = await all(Action, `/cards/${id}/actions`, { filter: 'commentCard' });
        return actions
          .reverse()
          .map((one) => ({ id: one.id, author: namesOf(one.memberCreator), body: one.data.text }));
      },
      async label(ticket, { add, remove }) {
        const path = `/cards/${ticket.id}/idLabels`;
        const isDone = ignoringWords(/(already|not) on the card/);
        if (add)
          await client
            .send('POST', path, { body: { value: await labelIds.of(add) } })
            .catch(isDone);
        const old = await labelIds.find(remove);
        if (old) await client.send('DELETE', `${path}/${old}`).catch(isDone);
        return { ...ticket, labels: withLabels(ticket.labels, { add, remove }) };
      },
      async comment({ id }, blocks) {
        const body = { text: toMarkdown(blocks) };
        return (
          await client.write(
            z.object({ id: z.string() }),
            'POST',
            `/cards/${id}/actions/comments`,
            body,
          )
        ).id;
      },
      async editComment(card, id, blocks) {
        const body = { text: toMarkdown(blocks) };
        return Boolean(
          await client
            .send('PUT', `/cards/${card.id}/actions/${id}/comments`, { body })
            .catch(ignoring(404)),
        );
      },
      async linkPull({ id }, { url, title }) {
        const attached = await client.get(
          z.object({ url: z.string() }).array(),
          `/cards/${id}/attachments`,
        );
        if (!attached.some((one) => one.url === url))
          await client.send('POST', `/cards/${id}/attachments`, {
            body: { url, name: title.slice(0, 250) },
          });
      },
      async create(ticket) {
        const idLabels = await labelIds.ofAll(ticket.labels);
        const place = { idList: (await home()).states.of('ready').id, idLabels, pos: 'bottom' };
        const body = {
          ...place,
          name: inertLine(ticket.title),
          desc: toMarkdown(markedBody(ticket)),
        };
        return ticketOf(await client.write(Card, 'POST', '/cards', body));
      },
      async diagnose() {
        const { board, labels, states } = await home();
        return [
          loggedIn('the token', `the board ${board.name}`),
          ...labelDiagnoses(settings, labels),
          ...states.diagnose(),
        ];
      },
    });
  },
};
