import { z } from 'zod';
import { inertLine, toMarkdown } from '../../domain/tickets/rich-text.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { Client } from '../http/client.js';
import { isSameName, lookUp } from '../http/look-up.js';
import { credential, ignoring, notAmong } from '../http/service-error.js';
import { hasEvery, labelDiagnoses, withLabels } from './label-stages.js';
import { stateMover, States } from './named-states.js';
import { loggedIn, type TrackerAdapter } from './tracker.js';

const Named = z.object({ id: z.number(), name: z.string() });
const Comment = z.object({
  id: z.number(),
  author_id: z.string().nullish(),
  text: z.string().nullish(),
  deleted: z.boolean(),
});
const Story = Named.extend({
  app_url: z.string(),
  description: z.string(),
  workflow_state_id: z.number(),
  completed: z.boolean(),
  archived: z.boolean(),
  blocked: z.boolean(),
  requested_by_id: z.string(),
  owner_ids: z.string().array(),
  labels: Named.array(),
  created_at: z.string(),
  external_links: z.string().array(),
  story_links: z
    .object({ subject_id: z.number(), object_id: z.number(), verb: z.string() })
    .array(),
  // A search gives the ids, and a story by itself the things.
  task_ids: z.number().array().default([]),
  tasks: z.object({ description: z.string() }).array().default([]),
  comment_ids: z.number().array().optional(),
  comments: Comment.array().optional(),
});
type Story = z.infer<typeof Story>;

const blockerIds = ({ id, story_links }: Story): number[] =>
  story_links
    .filter(({ verb, object_id }) => verb === 'blocks' && object_id === id)
    .map((link) => link.subject_id);

export const shortcut: TrackerAdapter = {
  secrets: ['SHORTCUT_API_TOKEN'],
  connect(settings, env) {
    const client = new Client({
      name: 'Shortcut',
      base: `${settings.url ?? 'https://api.app.shortcut.com'}/api/v3`,
      headers: { 'shortcut-token': credential(env, 'Shortcut', 'SHORTCUT_API_TOKEN') },
      loginHint: 'Check SHORTCUT_API_TOKEN',
    });
    const home = lookUp(async () => {
      const Workflow = Named.extend({ states: Named.extend({ type: z.string() }).array() });
      const workflows = await client.get(Workflow.array(), '/workflows');
      const workflow = workflows.find(({ name }) => isSameName(name, settings.scope ?? name));
      if (!workflow) throw notAmong('Shortcut', 'workflow', settings.scope ?? '', workflows);
      const states = workflow.states.map(({ id, name, type }) => ({
        id: String(id),
        name,
        isFinished: type === 'done',
      }));
      return { name: workflow.name, states: new States('Shortcut', settings, states) };
    });
    const ticketOf = async (story: Story): Promise<Ticket> => ({
      ...{ key: String(story.id), id: String(story.id), url: story.app_url, title: story.name },
      body: [
        story.description,
        story.tasks.map(({ description }) => `- [ ] ${description}`).join('\n'),
      ]
        .join('\n\n')
        .trim(),
      ...{ author: [story.requested_by_id], assignees: story.owner_ids, created: story.created_at },
      labels: story.labels.map(({ name }) => name),
      stage:
        story.completed || story.archived
          ? 'done'
          : (await home()).states.stageOf(String(story.workflow_state_id)),
      hasBlockers: story.blocked,
      hasComments: (story.comment_ids ?? story.comments)?.length !== 0,
    });
    const read = (id: string | number): Promise<Story> =>
      client.get(Story, `/stories/${encodeURIComponent(id)}`);
    const search = async (query: object): Promise<Story[]> => {
      const body = { ...query, includes_description: true };
      return client.read(
        Story.array(),
        await client.send('POST', '/stories/search', { body, isRead: true }),
      );
    };
    const readyId = async (): Promise<number> => Number((await home()).states.of('ready').id);

    return Promise.resolve({
      move: stateMover(
        async () => (await home()).states,
        ({ id }, state) =>
          client.send('PUT', `/stories/${id}`, { body: { workflow_state_id: Number(state.id) } }),
      ),
      async ready() {
        const tickets: Ticket[] = [];
        for (const story of await search({
          workflow_state_id: await readyId(),
          label_name: settings.labels[0],
          archived: false,
        }))
          tickets.push(await ticketOf(story.task_ids.length ? await read(story.id) : story));
        return tickets.filter((ticket) => hasEvery(ticket, settings.labels));
      },
      async get(key) {
        const id = /^(?:sc-)?(\d+)$/i.exec(key)?.[1];
        const story = id && (await read(id).catch(ignoring(404)));
        return story ? ticketOf(story) : void (await home(true));
      },
      async blockers({ id }) {
        const found: Ticket[] = [];
        for (const other of blockerIds(await read(id)))
          found.push(await ticketOf(await read(other)));
        return found;
      },
      async comments({ id }) {
        const living = ((await read(id)).comments ?? [])
          .filter(({ deleted }) => !deleted)
          .sort((a, b) => a.id - b.id);
        return living.map((one) => ({
          id: String(one.id),
          author: one.author_id ? [one.author_id] : [],
          body: one.text ?? '',
        }));
      },
      async label(ticket, { add, remove }) {
        const old = remove && (ticket.labels.find((one) => isSameName(one, remove)) ?? remove);
        const change = {
          ...(add && { labels_add: [{ name: add }] }),
          ...(old && { labels_remove: [{ name: old }] }),
        };
        await client.send('PUT', '/stories/bulk', {
          body: { story_ids: [Number(ticket.id)], ...change },
        });
        return { ...ticket, labels: withLabels(ticket.labels, { add, remove }) };
      },
      comment: async ({ id }, blocks) =>
        String(
          (
            await client.write(Comment, 'POST', `/stories/${id}/comments`, {
              text: toMarkdown(blocks),
            })
          ).id,
        ),
      async editComment(story, id, blocks) {
        const body = { text: toMarkdown(blocks) };
        return Boolean(
          await client
            .send('PUT', `/stories/${story.id}/comments/${id}`, { body })
            .catch(ignoring(404)),
        );
      },
      async linkPull({ id }, { url }) {
        const { external_links: links } = await read(id);
        if (!links.includes(url))
          await client.send('PUT', `/stories/${id}`, { body: { external_links: [...links, url] } });
      },
      async create({ title, body, labels, token }) {
        const place = {
          workflow_state_id: await readyId(),
          labels: labels.map((name) => ({ name })),
          external_id: token,
        };
        return ticketOf(
          await client.write(Story, 'POST', '/stories', {
            ...place,
            name: inertLine(title),
            description: toMarkdown(body),
          }),
        );
      },
      async findCreated(token) {
        const [story] = await search({ external_id: token });
        return story && ticketOf(story);
      },
      async addBlocker({ id }, blocker) {
        if (blockerIds(await read(id)).includes(Number(blocker.id))) return;
        await client.send('POST', '/story-links', {
          body: { subject_id: Number(blocker.id), verb: 'blocks', object_id: Number(id) },
        });
      },
      async diagnose() {
        const { name, states } = await home();
        const labels = await client.get(Named.array(), '/labels', { slim: true });
        return [
          loggedIn('the token', `the workflow ${name}`),
          ...labelDiagnoses(settings, labels),
          ...states.diagnose(),
        ];
      },
    });
  },
};
