import { inertLine, toMarkdown } from '../../domain/tickets/rich-text.js';
import { connectGitHub, GITHUB_SECRETS } from '../http/github.js';
import { ignoring, required } from '../http/service-error.js';
import { hubIssues, Issue, repoPath } from './hub-issues.js';
import { withLabels } from './label-stages.js';
import { linkedBlocker } from './linked-blocker.js';
import { markedBody, type Tracker, type TrackerAdapter } from './tracker.js';

export const github: TrackerAdapter = {
  secrets: GITHUB_SECRETS,
  async connect(settings, env) {
    const { client } = await connectGitHub(env, settings.url);
    const root = repoPath(required(settings.scope, 'GitHub', 'tracker.scope, as owner/name'));
    const page = { per_page: 100 };
    const label: Tracker['label'] = async (ticket, { add, remove }) => {
      const path = `${root}/issues/${ticket.key}/labels`;
      if (add) await client.send('POST', path, { body: { labels: [add] } });
      if (remove)
        await client.send('DELETE', `${path}/${encodeURIComponent(remove)}`).catch(ignoring(404));
      return { ...ticket, labels: withLabels(ticket.labels, { add, remove }) };
    };
    const { ticketOf, ...alike } = hubIssues(client, settings, { root, page, label });
    const links = (key: string): string => `${root}/issues/${key}/dependencies/blocked_by`;

    return {
      ...alike,
      label,
      // An older Enterprise Server has no such links.
      blockers: async (ticket) => {
        const linked = await client.list(Issue, links(ticket.key), page).catch(ignoring(404));
        return (linked ?? []).map((issue) => linkedBlocker(ticket, ticketOf(issue)));
      },
      async create(ticket) {
        const body = {
          title: inertLine(ticket.title),
          body: toMarkdown(markedBody(ticket)),
          labels: ticket.labels,
        };
        return ticketOf(await client.write(Issue, 'POST', `${root}/issues`, body));
      },
      async addBlocker({ key }, blocker) {
        await client
          .send('POST', links(key), { body: { issue_id: Number(blocker.id) } })
          .catch(ignoring(404, 422));
      },
    };
  },
};
