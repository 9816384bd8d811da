import { z } from 'zod';
import { inertLine, toMarkdown } from '../../domain/tickets/rich-text.js';
import type { Blocker, Ticket } from '../../domain/tickets/ticket.js';
import { connectLinear } from '../http/linear.js';
import { isSameName, lookUp } from '../http/look-up.js';
import { ignoring, ignoringWords, notAmong, required } from '../http/service-error.js';
import { LabelIds } from './label-ids.js';
import { labelDiagnoses, withLabels } from './label-stages.js';
import { stateMover, States } from './named-states.js';
import { loggedIn, type TrackerAdapter } from './tracker.js';

const nodes = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.object({ nodes: item.array() }).transform((page) => page.nodes);
const Named = z.object({ id: z.string(), name: z.string() });
const Person = z.object({ id: z.string(), email: z.string() }).nullable();
const State = z.object({ id: z.string(), type: z.string() });
const TaskSummary = z.object({ identifier: z.string(), title: z.string(), state: State });
const Issue = TaskSummary.extend({
  id: z.string(),
  url: z.string(),
  description: z.string().nullable(),
  priority: z.number(),
  createdAt: z.string(),
  trashed: z.boolean().nullable(),
  creator: Person,
  assignee: Person,
  labels: nodes(Named),
});
const BRIEF = 'identifier title state { id type }';
const ISSUE = `${BRIEF} id url description priority createdAt trashed creator { id email } assignee { id email } labels(first: 50) { nodes { id name } }`;

const isFinished = ({ type }: { type: string }): boolean =>
  /^(completed|canceled|duplicate)$/.test(type);
const namesOf = (person: z.infer<typeof Person>): string[] =>
  person ? [person.email, person.id] : [];

export const linear: TrackerAdapter = {
  secrets: ['LINEAR_API_KEY'],
  connect(settings, env) {
    const { client, ask } = connectLinear(env, settings.url);
    const scope = required(settings.scope, 'Linear', "tracker.scope, the team's name or key");

    /** All of a connection, such as `issues`, whose filter is of this type. */
    const all = <Item>(
      field: string,
      type: string,
      filter: object,
      fields: string,
      item: z.ZodType<Item>,
    ): Promise<Item[]> =>
      client.all(async (after) => {
        const query = `query($filter: ${type}, $after: String) { page: ${field}(filter: $filter, first: 50, after: $after) { nodes { ${fields} } pageInfo { hasNextPage endCursor } } }`;
        const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
        const { page } = await ask(
          z.object({ page: z.object({ nodes: item.array(), pageInfo }) }),
          query,
          { filter, after },
        );
        return {
          items: page.nodes,
          next: page.pageInfo.hasNextPage ? page.pageInfo.endCursor : undefined,
        };
      });
    const make = async <Made>(
      kind: string,
      input: object,
      fields: string,
      made: z.ZodType<Made>,
    ): Promise<Made> => {
      const type = `${kind[0]?.toUpperCase()}${kind.slice(1)}CreateInput`;
      const query = `mutation($input: ${type}!) { done: ${kind}Create(input: $input) { made: ${kind} { ${fields} } } }`;
      return (await ask(z.object({ done: z.object({ made }) }), query, { input })).done.made;
    };
    const change = (kind: 'Issue' | 'Comment', id: string, input: object): Promise<unknown> => {
      const query = `mutation($id: String!, $input: ${kind}UpdateInput!) { done: ${kind.toLowerCase()}Update(id: $id, input: $input) { success } }`;
      return ask(z.object({ done: z.object({ success: z.literal(true) }) }), query, { id, input });
    };
    const read = async <Found>(
      id: string,
      fields: string,
      issue: z.ZodType<Found>,
    ): Promise<Found> =>
      (
        await ask(z.object({ issue }), `query($id: String!) { issue(id: $id) { ${fields} } }`, {
          id,
        })
      ).issue;
    const Id = z.object({ id: z.string() });

    const home = lookUp(async () => {
      const teams = await all(
        'teams',
        'TeamFilter',
        {},
        'id name key',
        Named.extend({ key: z.string() }),
      );
      const team = teams.find(({ name, key }) => isSameName(name, scope) || isSameName(key, scope));
      if (!team) throw notAmong('Linear', 'team', scope, teams);
      const ofTeam = { team: { id: { eq: team.id } } };
      const states = await all(
        'workflowStates',
        'WorkflowStateFilter',
        ofTeam,
        'id name type',
        State.extend(Named.shape),
      );
      const projects = settings.project
        ? await all(
            'projects',
            'ProjectFilter',
            { accessibleTeams: { some: ofTeam.team } },
            'id name',
            Named,
          )
        : [];
      const project = projects.find(({ name }) => isSameName(name, settings.project ?? ''));
      if (settings.project && !project)
        throw notAmong('Linear', 'project', settings.project, projects);
      return {
        team,
        ofTeam,
        project,
        states: new States(
          'Linear',
          settings,
          states.map((one) => ({ ...one, isFinished: isFinished(one) })),
        ),
      };
    });
    const labels = lookUp(async () =>
      all(
        'issueLabels',
        'IssueLabelFilter',
        { or: [(await home()).ofTeam, { team: { null: true } }] },
        'id name',
        Named,
      ),
    );
    const labelIds = new LabelIds(labels, async (name) =>
      make('issueLabel', { name, teamId: (await home()).team.id }, 'id', Id),
    );

    const summarizeTask = async ({
      identifier: key,
      title,
      state,
    }: z.infer<typeof TaskSummary>): Promise<Blocker> => ({
      ...{ key, title },
      stage: isFinished(state) ? 'done' : (await home()).states.stageOf(state.id),
    });
    const ticketOf = async (issue: z.infer<typeof Issue>): Promise<Ticket> => ({
      ...(await summarizeTask(issue)),
      id: issue.id,
      url: issue.url,
      body: issue.description ?? '',
      author: namesOf(issue.creator),
      assignees: namesOf(issue.assignee).slice(0, 1),
      labels: issue.labels.map(({ name }) => name),
      priority: issue.priority || undefined,
      created: issue.createdAt,
    });
    async function get(key: string): Promise<Ticket | undefined> {
      const issue = await read(key, ISSUE, Issue).catch(ignoring(404));
      return issue && !issue.trashed ? ticketOf(issue) : void (await home(true));
    }
    async function blockers({ id }: Ticket): Promise<Blocker[]> {
      const Links = z.object({
        inverseRelations: nodes(z.object({ type: z.string(), issue: TaskSummary })),
      });
      const { inverseRelations } = await read(
        id,
        `inverseRelations(first: 100) { nodes { type issue { ${BRIEF} } } }`,
        Links,
      );
      return Promise.all(
        inverseRelations
          .filter(({ type }) => type === 'blocks')
          .map(({ issue }) => summarizeTask(issue)),
      );
    }

    return Promise.resolve({
      get,
      blockers,
      findCreated: (token) => get(token),
      move: stateMover(
        async () => (await home()).states,
        ({ id }, state) => change('Issue', id, { stateId: state.id }),
      ),
      async ready() {
        const { ofTeam, project, states } = await home();
        const filter = {
          ...ofTeam,
          ...(project && { project: { id: { eq: project.id } } }),
          state: { id: { eq: states.of('ready').id } },
          and: settings.labels.map((name) => ({
            labels: { some: { name: { eqIgnoreCase: name } } },
          })),
        };
        return Promise.all(
          (await all('issues', 'IssueFilter', filter, ISSUE, Issue)).map(ticketOf),
        );
      },
      async comments({ id }) {
        const Comment = z.object({
          id: z.string(),
          body: z.string(),
          createdAt: z.string(),
          user: Person,
        });
        const found = await all(
          'comments',
          'CommentFilter',
          { issue: { id: { eq: id } } },
          'id body createdAt user { id email }',
          Comment,
        );
        found.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
        return found.map((one) => ({ id: one.id, body: one.body, author: namesOf(one.user) }));
      },
      async label(ticket, { add, remove }) {
        const old = await labelIds.find(remove);
        if (add) await change('Issue', ticket.id, { addedLabelIds: [await labelIds.of(add)] });
        if (old)
          await change('Issue', ticket.id, { removedLabelIds: [old] }).catch(
            ignoringWords(/label not on issue/i),
          );
        return { ...ticket, labels: withLabels(ticket.labels, { add, remove }) };
      },
      comment: async ({ id }, blocks) =>
        (await make('comment', { issueId: id, body: toMarkdown(blocks) }, 'id', Id)).id,
      editComment: async (_, id, blocks) =>
        Boolean(await change('Comment', id, { body: toMarkdown(blocks) }).catch(ignoring(404))),
      async linkPull({ id }, { url, title }) {
        await make('attachment', { issueId: id, url, title }, 'id', Id);
      },
      async create({ title, body, labels: names, token }) {
        const { team, project, states } = await home();
        const place = { teamId: team.id, projectId: project?.id, stateId: states.of('ready').id };
        const input = {
          ...place,
          id: token,
          title: inertLine(title),
          description: toMarkdown(body),
          labelIds: await labelIds.ofAll(names),
        };
        return ticketOf(await make('issue', input, ISSUE, Issue));
      },
      async addBlocker(ticket, blocker) {
        if ((await blockers(ticket)).some(({ key }) => key === blocker.key)) return;
        await make(
          'issueRelation',
          { type: 'blocks', issueId: blocker.id, relatedIssueId: ticket.id },
          'id',
          Id,
        );
      },
      async diagnose() {
        const { team, states } = await home();
        return [
          loggedIn('the key', `the team ${team.name}`),
          ...labelDiagnoses(settings, await labels()),
          ...states.diagnose(),
        ];
      },
    });
  },
};
