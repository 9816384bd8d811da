import { z } from 'zod';
import { inertLine, toMarkdown } from '../../domain/tickets/rich-text.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { connectGitLab, GITLAB_SECRETS } from '../http/gitlab.js';
import { isSameName, lookUp } from '../http/look-up.js';
import { ignoring, required } from '../http/service-error.js';
import { hasEvery, labelDiagnoses, LabelStages } from './label-stages.js';
import { linkedBlocker } from './linked-blocker.js';
import { loggedIn, markedBody, type Tracker, type TrackerAdapter } from './tracker.js';

const User = z.object({ username: z.string() });
const Issue = z.object({
  iid: z.number(),
  project_id: z.number(),
  web_url: z.string(),
  title: z.string(),
  description: z.string().nullish(),
  state: z.string(),
  author: User,
  assignees: User.array(),
  labels: z.string().array(),
  created_at: z.string(),
  user_notes_count: z.number().optional(),
  link_type: z.string().optional(),
});
const Note = z.object({
  id: z.number(),
  author: User,
  body: z.string(),
  system: z.boolean(),
  internal: z.boolean().optional(),
});

export const gitlab: TrackerAdapter = {
  secrets: GITLAB_SECRETS,
  connect(settings, env) {
    const { client } = connectGitLab(env, settings.url);
    const scope = required(settings.scope, 'GitLab', "tracker.scope, the project's path");
    const [root, page] = [`/projects/${encodeURIComponent(scope)}`, { per_page: 100 }];
    const stages = new LabelStages(settings);
    const ticketOf = (issue: z.infer<typeof Issue>): Ticket => ({
      key: String(issue.iid),
      id: String(issue.project_id),
      url: issue.web_url,
      title: issue.title,
      body: issue.description ?? '',
      author: [issue.author.username],
      assignees: issue.assignees.map(({ username }) => username),
      created: issue.created_at,
      hasComments: issue.user_notes_count !== 0,
      ...stages.read(issue.labels, issue.state === 'closed'),
    });
    const list = async (query: Record<string, string>): Promise<Ticket[]> =>
      (await client.list(Issue, `${root}/issues`, { ...page, ...query })).map(ticketOf);
    const update = async ({ key }: Ticket, body: object): Promise<Ticket> =>
      ticketOf(await client.write(Issue, 'PUT', `${root}/issues/${key}`, body));
    const labels = lookUp(() =>
      client.list(z.object({ name: z.string() }), `${root}/labels`, page),
    );
    // To GitLab, a label in another letter case is another label.
    async function spelled(names: string[]): Promise<string> {
      const known = (await labels()).map(({ name }) => name);
      return names
        .map((name) =>
          known.includes(name) ? name : (known.find((one) => isSameName(one, name)) ?? name),
        )
        .join(',');
    }
    const label: Tracker['label'] = async (ticket, { add, remove = '' }) =>
      update(ticket, {
        add_labels: add && (await spelled([add])),
        remove_labels:
          ticket.labels.find((one) => isSameName(one, remove)) ?? (remove || undefined),
      });
    const project = (): Promise<{ path_with_namespace: string }> =>
      client.get(z.object({ path_with_namespace: z.string() }), root);

    return Promise.resolve({
      label,
      move: stages.mover(label, (ticket) => update(ticket, { state_event: 'close' })),
      async ready() {
        const open = await list({ state: 'opened', labels: await spelled(settings.labels) });
        return open.filter(
          (ticket) => ticket.stage === 'ready' && hasEvery(ticket, settings.labels),
        );
      },
      async get(key) {
        const issue =
          /^\d+$/.test(key) &&
          (await client.get(Issue, `${root}/issues/${key}`).catch(ignoring(404)));
        return issue ? ticketOf(issue) : void (await project());
      },
      async blockers(ticket) {
        const links = await client.list(Issue, `${root}/issues/${ticket.key}/links`);
        return links
          .filter(({ link_type }) => link_type === 'is_blocked_by')
          .map((issue) => linkedBlocker(ticket, ticketOf(issue)));
      },
      async comments({ key }) {
        const notes = await client.list(Note, `${root}/issues/${key}/notes`, {
          ...page,
          sort: 'asc',
        });
        // An agent could carry an internal note into a public pull request.
        const open = notes.filter(({ system, internal }) => !system && !internal);
        return open.map(({ id, author, body }) => ({
          id: String(id),
          author: [author.username],
          body,
        }));
      },
      async comment({ key }, blocks) {
        return String(
          (
            await client.write(Note, 'POST', `${root}/issues/${key}/notes`, {
              body: toMarkdown(blocks),
            })
          ).id,
        );
      },
      async editComment({ key }, id, blocks) {
        const body = { body: toMarkdown(blocks) };
        return Boolean(
          await client
            .send('PUT', `${root}/issues/${key}/notes/${id}`, { body })
            .catch(ignoring(404)),
        );
      },
      async create(ticket) {
        const description = toMarkdown(markedBody(ticket));
        const body = {
          title: inertLine(ticket.title),
          description,
          labels: await spelled(ticket.labels),
        };
        return ticketOf(await client.write(Issue, 'POST', `${root}/issues`, body));
      },
      findCreated: async (token, since) =>
        (await list({ created_after: since })).find(({ body }) => body.includes(token)),
      async addBlocker({ key }, blocker) {
        const body = {
          target_project_id: blocker.id,
          target_issue_iid: blocker.key,
          link_type: 'is_blocked_by',
        };
        // The Community Edition does not know this kind of link, and the free tier forbids it.
        await client
          .send('POST', `${root}/issues/${key}/links`, { body })
          .catch(ignoring(400, 403, 409));
      },
      async diagnose() {
        return [
          loggedIn('the token', (await project()).path_with_namespace),
          ...labelDiagnoses(settings, await labels()),
        ];
      },
    });
  },
};
