import { z } from 'zod';
import type { Pull, Review } from '../../domain/pulls/pull.js';
import { Client } from '../http/client.js';
import { isSameName } from '../http/look-up.js';
import { credential, ignoring, ServiceError } from '../http/service-error.js';
import { eachPerson, mergeRefusal, type Forge, type ForgeAdapter } from './forge.js';

const Account = z.object({
  uuid: z.string(),
  account_id: z.string().nullish(),
  nickname: z.string().nullish(),
});
type Account = z.infer<typeof Account>;
const Side = z.object({
  branch: z.object({ name: z.string() }),
  commit: z.object({ hash: z.string() }).nullable(),
  repository: z.object({ full_name: z.string() }).nullable(),
});
const Request = z.object({
  ...{ id: z.number(), title: z.string(), state: z.string(), source: Side, destination: Side },
  ...{ description: z.string().default(''), draft: z.boolean().default(false) },
  links: z.object({ html: z.object({ href: z.string() }) }),
  merge_commit: z.object({ hash: z.string() }).nullish(),
  reviewers: Account.array().default([]),
  participants: z.object({ user: Account, state: z.string().nullish() }).array().default([]),
});
const Deed = z.object({ date: z.string(), user: Account }).optional();

const STRATEGIES = { merge: 'merge_commit', squash: 'squash', rebase: 'rebase_fast_forward' };

const pullOf = ({ id, state, source, destination, ...rest }: z.infer<typeof Request>): Pull => ({
  ...{ number: id, url: rest.links.html.href, body: rest.description, isDraft: rest.draft },
  ...{ branch: source.branch.name, base: destination.branch.name, head: source.commit?.hash ?? '' },
  state: state === 'MERGED' ? 'merged' : /^(DECLINED|SUPERSEDED)$/.test(state) ? 'closed' : 'open',
  mergeCommit: rest.merge_commit?.hash,
});

// Anybody can take any nickname, so that names nobody for `trusted_authors`.
const namesOf = ({ uuid, account_id }: Account): string[] => [
  uuid,
  ...(account_id ? [account_id] : []),
];

export const bitbucket: ForgeAdapter = {
  secrets: ['BITBUCKET_TOKEN'],
  connect({ url, repo }, env) {
    const token = credential(env, 'Bitbucket', 'BITBUCKET_TOKEN');
    const user = env.BITBUCKET_USERNAME?.trim();
    // An account's API token goes with its email. A repository's or workspace's goes alone.
    const isAccounts = user?.includes('@');
    const client = new Client({
      name: 'Bitbucket',
      base: `${url ?? 'https://api.bitbucket.org'}/2.0`,
      headers: {
        accept: '*/*',
        authorization: isAccounts
          ? `Basic ${Buffer.from(`${user}:${token}`).toString('base64')}`
          : `Bearer ${token}`,
      },
      loginHint:
        "Check BITBUCKET_TOKEN. For an account's API token, set BITBUCKET_USERNAME to its email",
    });
    const root = `/repositories/${repo}`;
    const pathOf = (number: number): string => `${root}/pullrequests/${number}`;
    const all = <One>(one: z.ZodType<One>, path: string, query?: object): Promise<One[]> =>
      client.all(async (next) => {
        const Page = z.object({ values: one.array(), next: z.string().optional() });
        const page = await client.get(Page, next ?? path, next ? {} : { pagelen: 50, ...query });
        return { items: page.values, next: page.next };
      });
    const read = (number: number): Promise<z.infer<typeof Request>> =>
      client.get(Request, pathOf(number));
    /** What a PUT leaves out is cleared. */
    async function update(
      number: number,
      change: { description?: string; reviewer?: string },
    ): Promise<void> {
      const { title, description, reviewers, draft } = await read(number);
      const uuids = new Set([
        ...reviewers.map(({ uuid }) => uuid),
        ...(change.reviewer ? [change.reviewer] : []),
      ]);
      const body = {
        title,
        draft,
        description: change.description ?? description,
        reviewers: [...uuids].map((uuid) => ({ uuid })),
      };
      await client.send('PUT', pathOf(number), { body });
    }
    const members = async (): Promise<Account[]> =>
      (await all(z.object({ user: Account }), `/workspaces/${repo.split('/')[0]}/members`)).map(
        (one) => one.user,
      );
    /** Undefined if that is everybody who can see it. A repository's token cannot list members. */
    async function insiders(reviewers: Account[]): Promise<Account[] | undefined> {
      const { is_private } = await client.get(z.object({ is_private: z.boolean() }), root);
      if (is_private) return undefined;
      return [...reviewers, ...((await members().catch(ignoring(401, 403, 404))) ?? [])];
    }
    const find: Forge['find'] = async (branch, base) => {
      const states = ['OPEN', 'MERGED', 'DECLINED', 'SUPERSEDED']
        .map((state) => `state="${state}"`)
        .join(' OR ');
      const q = `source.branch.name=${JSON.stringify(branch)} AND destination.branch.name=${JSON.stringify(base)} AND (${states})`;
      const found = await all(Request, `${root}/pullrequests`, { q, sort: '-id' });
      return found
        .filter(({ source }) => isSameName(source.repository?.full_name ?? '', repo))
        .map(pullOf)[0];
    };

    return Promise.resolve({
      find,
      gitLogin: {
        origin: new URL(url ?? 'https://bitbucket.org').origin,
        user: isAccounts ? 'x-bitbucket-api-token-auth' : 'x-token-auth',
        password: token,
      },
      get: async (number) => pullOf(await read(number)),
      async open({ branch, base, title, body, isDraft }) {
        // A second POST would overwrite the one that is open.
        const known = await find(branch, base);
        if (known?.state === 'open') return known;
        const sides = {
          source: { branch: { name: branch } },
          destination: { branch: { name: base } },
        };
        return pullOf(
          await client.write(Request, 'POST', `${root}/pullrequests`, {
            ...sides,
            title,
            description: body,
            draft: isDraft,
          }),
        );
      },
      setBody: ({ number }, description) => update(number, { description }),
      involve: async ({ number }, { reviewers, assignees }) => [
        ...(await eachPerson('a reviewer', reviewers, async (name) => {
          const known = name.startsWith('{') ? [{ uuid: name }] : await members();
          const reviewer = known.find((one) =>
            Object.values(one).some((own) => own && isSameName(own, name)),
          )?.uuid;
          if (!reviewer)
            throw new ServiceError('refused', 'The workspace has no such member.', { status: 404 });
          await update(number, { reviewer });
        })),
        ...assignees.map((name) => `${name} could not be made an assignee. Bitbucket has none.`),
      ],
      async checks({ head }) {
        const Status = z.object({
          key: z.string(),
          name: z.string().nullish(),
          state: z.string(),
          url: z.string().optional(),
          description: z.string().nullish(),
        });
        return (await all(Status, `${root}/commit/${head}/statuses`)).map((one) => ({
          ...{
            id: one.key,
            name: one.name ?? one.key,
            url: one.url,
            summary: one.description ?? undefined,
          },
          state:
            one.state === 'INPROGRESS'
              ? 'pending'
              : one.state === 'SUCCESSFUL'
                ? 'passed'
                : 'failed',
        }));
      },
      async logOf(_, check) {
        const build = /\/results\/(\d+)/.exec(check.url ?? '')?.[1];
        const Step = z.object({
          uuid: z.string(),
          state: z.object({ result: z.object({ name: z.string() }).optional() }),
        });
        const steps = build ? await all(Step, `${root}/pipelines/${build}/steps`) : [];
        const failed = steps.find(({ state }) => state.result?.name === 'FAILED');
        return (
          failed &&
          String(
            (
              await client.send(
                'GET',
                `${root}/pipelines/${build}/steps/${encodeURIComponent(failed.uuid)}/log`,
              )
            ).body,
          )
        );
      },
      async reviews({ number }) {
        const { participants, reviewers } = await read(number);
        const judges = participants.filter(({ state }) => state);
        const activity = judges.length
          ? await all(
              z.object({ approval: Deed, changes_requested: Deed }),
              `${pathOf(number)}/activity`,
            )
          : [];
        const known = judges.length ? await insiders(reviewers) : [];
        return judges.map(({ user: who, state }): Review => {
          const deeds = activity.flatMap(
            (one) => (state === 'approved' ? one.approval : one.changes_requested) ?? [],
          );
          const dates = deeds.filter((deed) => deed.user.uuid === who.uuid).map(({ date }) => date);
          const isOutsider = known && !known.some(({ uuid }) => uuid === who.uuid);
          return {
            id: `${who.uuid} ${dates.sort().at(-1)}`,
            author: namesOf(who),
            body: '',
            verdict: state === 'approved' ? 'approved' : 'changes',
            isOutsider,
          };
        });
      },
      async commentsOf({ number }, { author }) {
        const Comment = z.object({
          ...{
            user: Account.nullish(),
            content: z.object({ raw: z.string() }),
            deleted: z.boolean(),
            pending: z.boolean().optional(),
            resolution: z.unknown().optional(),
          },
          inline: z.object({ path: z.string(), to: z.number().nullish() }).optional(),
        });
        const open = (await all(Comment, `${pathOf(number)}/comments`)).filter(
          (one) => !one.deleted && !one.pending && !one.resolution && one.user?.uuid === author[0],
        );
        return open.map(({ content, inline }) => ({
          body: content.raw,
          path: inline?.path,
          line: inline?.to ?? undefined,
        }));
      },
      async merge({ number, head }, style) {
        // Bitbucket takes no commit to hold the merge to.
        if (pullOf(await read(number)).head !== head) return { refused: 'Its branch has moved.' };
        const body = { type: 'pullrequest_merge_parameters', merge_strategy: STRATEGIES[style] };
        return client
          .send('POST', `${pathOf(number)}/merge`, { body })
          .then(() => undefined, mergeRefusal);
      },
      async diagnose() {
        const { full_name } = await client.get(z.object({ full_name: z.string() }), root);
        return [
          {
            isFine: true,
            text: `the token can see ${full_name}. Whether it may push is not checked`,
          },
        ];
      },
    });
  },
};
