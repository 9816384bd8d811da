import { inertLine, toMarkdown } from '../../domain/tickets/rich-text.js';
import type { Blocker, Ticket } from '../../domain/tickets/ticket.js';
import { connectGitea, GITEA_SECRETS } from '../http/gitea.js';
import { lookUp } from '../http/look-up.js';
import { ignoring, required } from '../http/service-error.js';
import { hubIssues, Issue, Label, repoPath } from './hub-issues.js';
import { LabelIds } from './label-ids.js';
import { withLabels } from './label-stages.js';
import { linkedBlocker } from './linked-blocker.js';
import { markedBody, type Tracker, type TrackerAdapter } from './tracker.js';

export const gitea: TrackerAdapter = {
  secrets: GITEA_SECRETS,
  connect(settings, env) {
    const { client } = connectGitea(env, settings.url);
    const scope = required(settings.scope, 'Gitea', 'tracker.scope, as owner/name');
    const [root, page, [owner = '', repo]] = [repoPath(scope), { limit: 50 }, scope.split('/')];
    const labels = lookUp(async () => [
      ...(await client.list(Label, `${root}/labels`, page)),
      ...((await client
        .list(Label, `/orgs/${encodeURIComponent(owner)}/labels`, page)
        .catch(ignoring(403, 404))) ?? []),
    ]);
    const labelIds = new LabelIds(labels, async (name) => {
      const made = await client.write(Label, 'POST', `${root}/labels`, { name, color: '#cccccc' });
      (await labels()).push(made);
      return made;
    });

    const label: Tracker['label'] = async (ticket, { add, remove }) => {
      const path = `${root}/issues/${ticket.key}/labels`;
      if (add) await client.send('POST', path, { body: { labels: [await labelIds.of(add)] } });
      const old = await labelIds.find(remove);
      if (old) await client.send('DELETE', `${path}/${old}`);
      return { ...ticket, labels: withLabels(ticket.labels, { add, remove }) };
    };
    const { ticketOf, ...alike } = hubIssues(client, settings, { root, page, label });
    // A repository can have dependencies turned off.
    const blockers = async (ticket: Ticket): Promise<Blocker[]> => {
      const path = `${root}/issues/${ticket.key}/dependencies`;
      const linked = await client.list(Issue, path, page).catch(ignoring(404));
      return (linked ?? []).map((issue) => linkedBlocker(ticket, ticketOf(issue)));
    };

    return Promise.resolve({
      ...alike,
      label,
      blockers,
      async create(ticket) {
        const body = {
          title: inertLine(ticket.title),
          body: toMarkdown(markedBody(ticket)),
          labels: await labelIds.ofAll(ticket.labels),
        };
        return ticketOf(await client.write(Issue, 'POST', `${root}/issues`, body));
      },
      async addBlocker(ticket, { key }) {
        // Gitea answers a repeat with a 500.
        if ((await blockers(ticket)).some((one) => one.key === key)) return;
        const body = { owner, repo, index: Number(key) };
        await client
          .send('POST', `${root}/issues/${ticket.key}/dependencies`, { body })
          .catch(ignoring(404));
      },
    });
  },
};
