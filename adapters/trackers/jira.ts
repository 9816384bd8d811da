import { z } from 'zod';
import { fromAdf, toAdf, type AdfNode } from '../../domain/tickets/adf.js';
import { inertLine } from '../../domain/tickets/rich-text.js';
import type { Blocker, Ticket } from '../../domain/tickets/ticket.js';
import { connectJira } from '../http/jira.js';
import { isSameName, lookUp } from '../http/look-up.js';
import { ignoring, notAmong, required } from '../http/service-error.js';
import { withLabels } from './label-stages.js';
import { stateMover, States } from './named-states.js';
import { loggedIn, markedBody, type TrackerAdapter } from './tracker.js';

const Document = z
  .custom<AdfNode>((value) => typeof value === 'object')
  .nullish()
  .transform((node) => (node ? fromAdf(node) : ''));
const Person = z
  .object({ accountId: z.string(), emailAddress: z.string().nullish() })
  .nullish()
  .transform((person) => [person?.emailAddress, person?.accountId].flatMap((name) => name || []));
const Status = z.object({
  id: z.string(),
  name: z.string(),
  statusCategory: z.object({ key: z.string() }),
});
const TaskSummary = z.object({
  key: z.string(),
  fields: z.object({ summary: z.string(), status: Status }),
});
const Fields = TaskSummary.shape.fields.extend({
  description: Document,
  // A field that the project hides is left out.
  labels: z.string().array().default([]),
  creator: Person,
  assignee: Person,
  created: z.string(),
  issuetype: z.object({ id: z.string() }),
  priority: z.object({ name: z.string() }).nullish(),
  issuelinks: z
    .object({ type: z.object({ name: z.string() }), inwardIssue: TaskSummary.optional() })
    .array()
    .default([]),
});
const Issue = z.object({ id: z.string(), key: z.string(), fields: Fields });
const Comment = z.object({
  id: z.string(),
  author: Person,
  body: Document,
  visibility: z.unknown().optional(),
  jsdPublic: z.boolean().optional(),
});
const Id = z.object({ id: z.string() });

const FIELDS = Object.keys(Fields.shape);
const PRIORITIES = [
  /^(highest|blocker|critical)$/i,
  /^(high|major)$/i,
  /^medium$/i,
  /^(low|lowest|minor|trivial)$/i,
];
// Keys of deleted issues, and of ones that the token may not see, leave gaps.
const WIDEST_GAP = 5;

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
const blockersIn = ({ fields }: z.infer<typeof Issue>): z.infer<typeof TaskSummary>[] =>
  fields.issuelinks.flatMap(
    ({ type, inwardIssue }) => (isSameName(type.name, 'Blocks') && inwardIssue) || [],
  );

export const jira: TrackerAdapter = {
  secrets: ['JIRA_API_TOKEN'],
  connect(settings, env) {
    const { client, site } = connectJira(env, settings.url);
    const project = required(settings.scope, 'Jira', "tracker.scope, the project's key");
    const home = lookUp(async () => {
      const Type = z.object({
        id: z.string(),
        name: z.string(),
        subtask: z.boolean(),
        statuses: Status.array(),
      });
      const types = await client.get(
        Type.array(),
        `/project/${encodeURIComponent(project)}/statuses`,
      );
      const statuses = new Map(types.flatMap((type) => type.statuses).map((one) => [one.id, one]));
      const all = [...statuses.values()].map((one) => ({
        ...one,
        isFinished: one.statusCategory.key === 'done',
      }));
      const type =
        types.find(({ name }) => name === 'Task') ??
        types.find(({ subtask, name }) => !subtask && name !== 'Epic');
      return { type, states: new States('Jira', settings, all) };
    });
    const summarizeTask = async ({
      key,
      fields: { summary, status },
    }: z.infer<typeof TaskSummary>): Promise<Blocker> => ({
      ...{ key, title: summary },
      stage:
        status.statusCategory.key === 'done' ? 'done' : (await home()).states.stageOf(status.id),
    });
    // A project's issues of one type share a workflow, and so the ids of its transitions.
    const [types, transitionIds] = [new Map<string, string>(), new Map<string, string>()];
    const ticketOf = async (issue: z.infer<typeof Issue>): Promise<Ticket> => {
      types.set(issue.key, `${issue.key.split('-')[0]} ${issue.fields.issuetype.id}`);
      const { description, creator, assignee, labels, created, priority } = issue.fields;
      return {
        ...(await summarizeTask(issue)),
        ...{ id: issue.id, url: `${await site()}/browse/${issue.key}`, body: description, labels },
        ...{
          author: creator,
          assignees: assignee.slice(-1),
          created: new Date(created).toISOString(),
        },
        priority:
          PRIORITIES.findIndex((pattern) => pattern.test(priority?.name ?? '')) + 1 || undefined,
        hasBlockers: blockersIn(issue).length > 0,
      };
    };
    const read = (key: string): Promise<z.infer<typeof Issue>> =>
      client.get(Issue, `/issue/${encodeURIComponent(key)}`, { fields: FIELDS.join(',') });
    async function search(rest: string, nextPageToken?: string) {
      const body = {
        jql: `project = ${quoted(project)} ${rest}`,
        fields: FIELDS,
        maxResults: 100,
        nextPageToken,
      };
      const Page = z.object({ issues: Issue.array(), nextPageToken: z.string().nullish() });
      const page = client.read(
        Page,
        await client.send('POST', '/search/jql', { body, isRead: true }),
      );
      return { items: page.issues, next: page.nextPageToken };
    }
    const move = stateMover(
      async () => (await home()).states,
      async ({ key, stage }, state) => {
        const way = `${types.get(key) ?? key} ${stage} ${state.id}`;
        const go = (id: string): Promise<unknown> =>
          client.send('POST', `/issue/${key}/transitions`, { body: { transition: { id } } });
        const known = transitionIds.get(way);
        if (known && (await go(known).catch(ignoring(400, 409)))) return undefined;
        const Moves = z.object({ transitions: z.object({ id: z.string(), to: Status }).array() });
        const { transitions } = await client.get(Moves, `/issue/${key}/transitions`);
        const id = transitions.find(({ to }) => to.id === state.id)?.id;
        if (id) transitionIds.set(way, id);
        if (id) return go(id);
        if ((await read(key)).fields.status.id === state.id) return undefined;
        throw notAmong(
          'Jira',
          `transition of ${key} to`,
          state.name,
          transitions.map(({ to }) => to),
        );
      },
    );

    return Promise.resolve({
      move,
      async ready() {
        const labels = settings.labels.map((label) => `AND labels = ${quoted(label)}`).join(' ');
        const rest = `AND status = ${Number((await home()).states.of('ready').id)} ${labels} ORDER BY created ASC`;
        const tickets: Ticket[] = [];
        for (const issue of await client.all((next) => search(rest, next)))
          tickets.push(await ticketOf(issue));
        return tickets;
      },
      async get(key) {
        const issue = await read(key).catch(ignoring(404));
        return issue ? ticketOf(issue) : void (await home(true));
      },
      blockers: async ({ key }) => Promise.all(blockersIn(await read(key)).map(summarizeTask)),
      comments: ({ key }) =>
        client.all(async (next = '0') => {
          const Page = z.object({ comments: Comment.array(), total: z.number() });
          const { comments, total } = await client.get(Page, `/issue/${key}/comment`, {
            startAt: next,
            orderBy: 'created',
          });
          const end = Number(next) + comments.length;
          return {
            // An agent could carry a restricted or internal one into a public pull request.
            items: comments
              .filter(({ visibility, jsdPublic }) => !visibility && jsdPublic !== false)
              .map(({ id, author, body }) => ({ id, author, body })),
            next: comments.length && end < total ? String(end) : undefined,
          };
        }),
      async label(ticket, { add, remove }) {
        const old = remove && (ticket.labels.find((one) => isSameName(one, remove)) ?? remove);
        const labels = [...(add ? [{ add }] : []), ...(old ? [{ remove: old }] : [])];
        await client.send('PUT', `/issue/${ticket.key}`, { body: { update: { labels } } });
        return { ...ticket, labels: withLabels(ticket.labels, { add, remove }) };
      },
      comment: async ({ key }, blocks) =>
        (await client.write(Id, 'POST', `/issue/${key}/comment`, { body: toAdf(blocks) })).id,
      async editComment({ key }, id, blocks) {
        const body = { body: toAdf(blocks) };
        return Boolean(
          await client.send('PUT', `/issue/${key}/comment/${id}`, { body }).catch(ignoring(404)),
        );
      },
      async linkPull({ key }, object) {
        await client.send('POST', `/issue/${key}/remotelink`, {
          body: { globalId: object.url, object },
        });
      },
      async create(ticket) {
        const fields = {
          ...{
            project: { key: project },
            issuetype: { id: (await home()).type?.id },
            labels: ticket.labels,
          },
          ...{ summary: inertLine(ticket.title), description: toAdf(markedBody(ticket)) },
        };
        const { id } = await client.write(Id, 'POST', '/issue', { fields });
        return move(await ticketOf(await read(id)), 'ready');
      },
      async findCreated(token) {
        const isIt = ({ fields }: z.infer<typeof Issue>): boolean =>
          fields.description.includes(token);
        const { items: newest } = await search('ORDER BY created DESC');
        let found = newest.find(isIt);
        // The search lags, so the keys after the last that it knows are read one by one.
        let number = Math.max(0, ...newest.map(({ key }) => Number(key.split('-').at(-1))));
        for (let gap = 0; !found && gap < WIDEST_GAP; gap += 1) {
          const issue = await read(`${project}-${(number += 1)}`).catch(ignoring(404));
          if (issue) [found, gap] = [isIt(issue) ? issue : undefined, -1];
        }
        const ticket = found && (await ticketOf(found));
        // It was made in the workflow's first state, and the move from there may never have come.
        return ticket?.stage === 'other' ? move(ticket, 'ready') : ticket;
      },
      async addBlocker({ key }, blocker) {
        const body = {
          type: { name: 'Blocks' },
          inwardIssue: { key: blocker.key },
          outwardIssue: { key },
        };
        await client.send('POST', '/issueLink', { body }).catch(ignoring(404));
      },
      async diagnose() {
        const me = await client.get(Person, '/myself');
        const spaced = [...settings.labels, settings.needsSpecLabel].filter((label) =>
          /\s/.test(label),
        );
        return [
          loggedIn(me[0] ?? 'the token', `the project ${project}`),
          ...spaced.map((label) => ({
            isFine: false,
            text: `Jira's labels have no spaces. Rename "${label}".`,
          })),
          ...(await home()).states.diagnose(),
        ];
      },
    });
  },
};
