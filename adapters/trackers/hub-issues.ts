import { z } from 'zod';
import { toMarkdown } from '../../domain/tickets/rich-text.js';
import type { TrackerSettings } from '../../domain/tickets/settings.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import type { Client } from '../http/client.js';
import { ignoring } from '../http/service-error.js';
import { hasEvery, labelDiagnoses, LabelStages } from './label-stages.js';
import { loggedIn, type Tracker } from './tracker.js';

const User = z.object({ login: z.string() });
export const Label = z.object({ id: z.number(), name: z.string() });
export const Issue = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.string(),
  user: User.nullable(),
  assignees: User.array().nullish(),
  labels: Label.array(),
  comments: z.number(),
  created_at: z.string(),
  pull_request: z.unknown().optional(),
  issue_dependencies_summary: z.object({ blocked_by: z.number() }).nullish(),
});
const Comment = z.object({ id: z.number(), user: User.nullable(), body: z.string() });

type Alike =
  'ready' | 'get' | 'comments' | 'move' | 'comment' | 'editComment' | 'findCreated' | 'diagnose';

/** The calls in which Gitea follows GitHub. `page` is the query that asks for long pages. */
export function hubIssues(
  client: Client,
  settings: TrackerSettings,
  { root, page, label }: { root: string; page: Record<string, number>; label: Tracker['label'] },
): Pick<Tracker, Alike> & { ticketOf(this: void, issue: z.infer<typeof Issue>): Ticket } {
  const stages = new LabelStages(settings);
  const ticketOf = (issue: z.infer<typeof Issue>): Ticket => ({
    key: String(issue.number),
    id: String(issue.id),
    url: issue.html_url,
    title: issue.title,
    body: issue.body ?? '',
    author: issue.user ? [issue.user.login] : [],
    assignees: issue.assignees?.map(({ login }) => login) ?? [],
    created: issue.created_at,
    hasComments: issue.comments > 0,
    hasBlockers: issue.issue_dependencies_summary
      ? issue.issue_dependencies_summary.blocked_by > 0
      : undefined,
    ...stages.read(
      issue.labels.map(({ name }) => name),
      issue.state === 'closed',
    ),
  });
  const list = async (query: Record<string, string>): Promise<Ticket[]> => {
    const issues = await client.list(Issue, `${root}/issues`, { ...page, ...query });
    return issues.filter(({ pull_request }) => !pull_request).map(ticketOf);
  };
  const repository = (): Promise<{ full_name: string }> =>
    client.get(z.object({ full_name: z.string() }), root);

  return {
    ticketOf,
    async ready() {
      // Gitea drops a label that it does not know from the filter.
      const open = await list({ state: 'open', labels: settings.labels.join(',') });
      return open.filter((ticket) => ticket.stage === 'ready' && hasEvery(ticket, settings.labels));
    },
    async get(key) {
      const issue = await client
        .get(Issue, `${root}/issues/${encodeURIComponent(key)}`)
        .catch(ignoring(404, 410));
      // A repository that the token cannot see is a 404 too.
      if (!issue) await repository();
      // One that was transferred is answered from its new place.
      return issue && !issue.pull_request && String(issue.number) === key
        ? ticketOf(issue)
        : undefined;
    },
    async comments({ key }) {
      const all = await client.list(Comment, `${root}/issues/${key}/comments`, page);
      return all.map(({ id, user, body }) => ({
        id: String(id),
        author: user ? [user.login] : [],
        body,
      }));
    },
    move: stages.mover(label, ({ key }) =>
      client.send('PATCH', `${root}/issues/${key}`, { body: { state: 'closed' } }),
    ),
    async comment({ key }, blocks) {
      const made = await client.write(Comment, 'POST', `${root}/issues/${key}/comments`, {
        body: toMarkdown(blocks),
      });
      return String(made.id);
    },
    async editComment(_, id, blocks) {
      const body = { body: toMarkdown(blocks) };
      return Boolean(
        await client.send('PATCH', `${root}/issues/comments/${id}`, { body }).catch(ignoring(404)),
      );
    },
    findCreated: async (token, since) =>
      (await list({ state: 'all', since })).find(({ body }) => body.includes(token)),
    async diagnose() {
      const labels = await client.list(Label, `${root}/labels`, page);
      return [
        loggedIn('the token', (await repository()).full_name),
        ...labelDiagnoses(settings, labels),
      ];
    },
  };
}

export const repoPath = (repo: string): string =>
  `/repos/${repo.split('/').map(encodeURIComponent).join('/')}`;
