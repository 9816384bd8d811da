import { z } from 'zod';
import { fromHtml, toHtml } from '../../domain/tickets/html.js';
import { inertLine } from '../../domain/tickets/rich-text.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { Client, retryTimeOf } from '../http/client.js';
import { isSameName, lookUp } from '../http/look-up.js';
import {
  addressOf,
  credential,
  ignoring,
  ignoringWords,
  notAmong,
  required,
} from '../http/service-error.js';
import { LabelIds } from './label-ids.js';
import { hasEvery, labelDiagnoses } from './label-stages.js';
import { stateMover, States } from './named-states.js';
import { loggedIn, type TrackerAdapter } from './tracker.js';

const Id = z.object({ id: z.string() });
const Named = Id.extend({ name: z.string() });
const Item = Named.extend({
  sequence_id: z.number(),
  project: z.string(),
  description_html: z.string().nullish(),
  state: z.string().nullable(),
  labels: z.string().array(),
  assignees: z.string().array(),
  priority: z.string(),
  created_by: z.string().nullish(),
  created_at: z.string(),
  archived_at: z.string().nullish(),
  completed_at: z.string().nullish(),
});
// Some versions give the id alone.
const Link = z.preprocess(
  (link) => (typeof link === 'string' ? { issue_id: link } : link),
  z.object({ issue_id: z.string(), project_id: z.string().optional() }),
);
const PRIORITIES = ['urgent', 'high', 'medium', 'low'];
const SOURCE = 'liza';

export const plane: TrackerAdapter = {
  secrets: ['PLANE_API_TOKEN'],
  connect(settings, env) {
    const url = addressOf(settings.url ?? (env.PLANE_BASE_URL || 'https://api.plane.so'));
    const slug = encodeURIComponent(
      required(
        settings.scope ?? env.PLANE_WORKSPACE,
        'Plane',
        "tracker.scope, the workspace's slug",
      ),
    );
    const wanted = required(settings.project, 'Plane', 'tracker.project');
    const client = new Client({
      name: 'Plane',
      base: `${url}/api/v1/workspaces/${slug}`,
      headers: { 'x-api-key': credential(env, 'Plane', 'PLANE_API_TOKEN') },
      loginHint: 'Check PLANE_API_TOKEN',
      limitedUntil: (reply) =>
        reply.status === 429 ? retryTimeOf(reply, 'x-ratelimit-reset') : undefined,
    });
    const all = <One>(one: z.ZodType<One>, path: string): Promise<One[]> =>
      client.all(async (cursor) => {
        const Page = z.object({
          results: one.array(),
          next_cursor: z.string().nullish(),
          next_page_results: z.boolean(),
        });
        const page = await client.get(Page, path, { per_page: 100, cursor });
        return { items: page.results, next: page.next_page_results ? page.next_cursor : undefined };
      });
    const home = lookUp(async () => {
      const projects = await all(Named.extend({ identifier: z.string() }), '/projects/');
      const project = projects.find((one) =>
        Object.values(one).some((name) => isSameName(name, wanted)),
      );
      if (!project) throw notAmong('Plane', 'project', wanted, projects);
      const root = `/projects/${project.id}`;
      const states = await all(Named.extend({ group: z.string() }), `${root}/states/`);
      const sorted = states.map((one) => ({
        ...one,
        isFinished: /^(completed|cancelled)$/.test(one.group),
      }));
      return { project, projects, root, states: new States('Plane', settings, sorted) };
    });
    const pathOf = async (rest = ''): Promise<string> =>
      `${(await home()).root}/work-items/${rest && `${rest}/`}`;
    const labels = lookUp(async () => all(Named, `${(await home()).root}/labels/`));
    const labelIds = new LabelIds(labels, async (name) =>
      client.write(Id, 'POST', `${(await home()).root}/labels/`, { name }),
    );

    async function ticketOf(item: z.infer<typeof Item>): Promise<Ticket> {
      const { projects, states } = await home();
      // A blocker may be of another project, whose states are not known.
      const project = projects.find(({ id }) => id === item.project);
      const kept = await labels();
      const names = item.labels.every((id) => kept.some((one) => one.id === id))
        ? kept
        : await labels(true);
      const key = `${project?.identifier ?? item.project}-${item.sequence_id}`;
      return {
        ...{
          key,
          id: item.id,
          title: item.name,
          created: item.created_at,
          assignees: item.assignees,
        },
        url: `${url.replace('//api.plane.so', '//app.plane.so')}/${slug}/browse/${key}/`,
        body: fromHtml(item.description_html ?? ''),
        author: item.created_by ? [item.created_by] : [],
        labels: names.filter(({ id }) => item.labels.includes(id)).map(({ name }) => name),
        stage: item.archived_at || item.completed_at ? 'done' : states.stageOf(item.state ?? ''),
        priority: PRIORITIES.indexOf(item.priority) + 1 || undefined,
      };
    }
    const read = async (id: string): Promise<z.infer<typeof Item>> =>
      client.get(Item, await pathOf(id));
    const update = async (id: string, body: object): Promise<Ticket> =>
      ticketOf(await client.write(Item, 'PATCH', await pathOf(id), body));
    async function blockerLinks({ id }: Ticket): Promise<z.infer<typeof Link>[]> {
      const Links = z.object({ blocked_by: Link.array() });
      // A server from before March 2026 has no relations.
      return (
        (await client.get(Links, await pathOf(`${id}/relations`)).catch(ignoring(404)))
          ?.blocked_by ?? []
      );
    }

    return Promise.resolve({
      move: stateMover(
        async () => (await home()).states,
        ({ id }, state) => update(id, { state: state.id }),
      ),
      async ready() {
        const { id } = (await home()).states.of('ready');
        // The open-source server ignores filters.
        const items = (await all(Item, await pathOf())).filter(({ state }) => state === id);
        const tickets: Ticket[] = [];
        for (const item of items) tickets.push(await ticketOf(item));
        return tickets.filter(
          (ticket) => ticket.stage === 'ready' && hasEvery(ticket, settings.labels),
        );
      },
      async get(key) {
        const whole = /^\d+$/.test(key) ? `${(await home()).project.identifier}-${key}` : key;
        // A key of no project that the token is in is a 403.
        const item = await client
          .get(Item, `/work-items/${encodeURIComponent(whole.toUpperCase())}/`)
          .catch(ignoring(403, 404));
        return item ? ticketOf(item) : void (await home(true));
      },
      async blockers(ticket) {
        const found: Ticket[] = [];
        for (const { issue_id, project_id } of await blockerLinks(ticket)) {
          const path = `/projects/${project_id ?? (await home()).project.id}/work-items/${issue_id}/`;
          const item = await client.get(Item, path).catch(ignoring(403, 404));
          if (item) found.push(await ticketOf(item));
        }
        return found;
      },
      async comments({ id }) {
        const Comment = Id.extend({
          comment_html: z.string(),
          created_by: z.string().nullish(),
          created_at: z.string(),
        });
        const found = (await all(Comment, await pathOf(`${id}/comments`))).sort((a, b) =>
          a.created_at.localeCompare(b.created_at),
        );
        return found.map((one) => ({
          id: one.id,
          author: one.created_by ? [one.created_by] : [],
          body: fromHtml(one.comment_html),
        }));
      },
      async label({ id }, { add, remove }) {
        const added = add ? [await labelIds.of(add)] : [];
        const old = await labelIds.find(remove);
        // Only the whole list can be written, so it is read at the last moment.
        const kept = (await read(id)).labels.filter((one) => one !== old);
        return update(id, { labels: [...new Set([...kept, ...added])] });
      },
      comment: async ({ id }, blocks) =>
        (
          await client.write(Id, 'POST', await pathOf(`${id}/comments`), {
            comment_html: toHtml(blocks),
          })
        ).id,
      async editComment(ticket, id, blocks) {
        const [path, body] = [
          await pathOf(`${ticket.id}/comments/${id}`),
          { comment_html: toHtml(blocks) },
        ];
        return Boolean(await client.send('PATCH', path, { body }).catch(ignoring(404)));
      },
      async linkPull({ id }, body) {
        await client
          .send('POST', await pathOf(`${id}/links`), { body })
          .catch(ignoringWords(/already exists/));
      },
      async create({ title, body, labels: names, token }) {
        const ids = await labelIds.ofAll(names);
        const text = { name: inertLine(title), description_html: toHtml(body) };
        const place = { state: (await home()).states.of('ready').id, labels: ids };
        return ticketOf(
          await client.write(Item, 'POST', await pathOf(), {
            ...text,
            ...place,
            external_id: token,
            external_source: SOURCE,
          }),
        );
      },
      async findCreated(token) {
        const item = await client
          .get(Item, await pathOf(), { external_id: token, external_source: SOURCE })
          .catch(ignoring(404));
        return item && ticketOf(item);
      },
      async addBlocker(ticket, { id }) {
        if ((await blockerLinks(ticket)).some(({ issue_id }) => issue_id === id)) return;
        const body = { relation_type: 'blocked_by', issues: [id] };
        await client
          .send('POST', await pathOf(`${ticket.id}/relations`), { body })
          .catch(ignoring(404));
      },
      async diagnose() {
        const { project, states } = await home();
        return [
          loggedIn('the token', `the project ${project.name}`),
          ...labelDiagnoses(settings, await labels()),
          ...states.diagnose(),
        ];
      },
    });
  },
};
