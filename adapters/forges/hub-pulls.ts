import { z } from 'zod';
import type { Pull, Review } from '../../domain/pulls/pull.js';
import type { Client } from '../http/client.js';
import { lookUp } from '../http/look-up.js';
import { eachPerson, pushDiagnosis, type Forge } from './forge.js';

export const User = z.object({ login: z.string() });
export const HubPull = z
  .object({
    number: z.number(),
    html_url: z.string(),
    state: z.string(),
    merged_at: z.string().nullish(),
    merge_commit_sha: z.string().nullish(),
    body: z.string().nullish(),
    draft: z.boolean().optional(),
    mergeable: z.boolean().nullish(),
    head: z.object({
      ref: z.string(),
      sha: z.string(),
      repo: z.object({ id: z.number() }).nullish(),
    }),
    base: z.object({ ref: z.string(), repo: z.object({ id: z.number() }) }),
  })
  .transform((pull): Pull & { isFromFork: boolean } => ({
    number: pull.number,
    url: pull.html_url,
    state: pull.merged_at ? 'merged' : pull.state === 'open' ? 'open' : 'closed',
    ...{ branch: pull.head.ref, base: pull.base.ref, head: pull.head.sha },
    ...{
      body: pull.body ?? '',
      isDraft: Boolean(pull.draft),
      hasConflicts: pull.mergeable === false,
    },
    // Before the merge, GitHub gives a trial merge there.
    mergeCommit: (pull.merged_at && pull.merge_commit_sha) || undefined,
    isFromFork: pull.head.repo?.id !== pull.base.repo.id,
  }));

const VERDICTS: Record<string, Review['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes',
  REQUEST_CHANGES: 'changes',
};

/** The calls in which Gitea follows GitHub. */
export function hubPulls(
  client: Client,
  {
    root,
    page,
    assign,
  }: {
    root: string;
    page: Record<string, number>;
    assign: (pull: Pull, login: string) => Promise<unknown>;
  },
): Pick<Forge, 'get' | 'setBody' | 'involve' | 'reviews' | 'diagnose'> {
  const me = lookUp(() => client.get(User, '/user'));
  const loginOf = async (name: string): Promise<string> =>
    name === 'self' ? (await me()).login : name;
  return {
    get: (number) => client.get(HubPull, `${root}/pulls/${number}`),
    async setBody({ number }, body) {
      await client.send('PATCH', `${root}/pulls/${number}`, { body: { body } });
    },
    involve: async (pull, { reviewers, assignees }) => [
      ...(await eachPerson('a reviewer', reviewers, async (name) => {
        const [, team] = name.split('/');
        const body = team ? { team_reviewers: [team] } : { reviewers: [await loginOf(name)] };
        await client.send('POST', `${root}/pulls/${pull.number}/requested_reviewers`, { body });
      })),
      ...(await eachPerson('an assignee', assignees, async (name) =>
        assign(pull, await loginOf(name)),
      )),
    ],
    async reviews({ number }) {
      const One = z.object({
        ...{ id: z.number(), user: User.nullish(), state: z.string(), body: z.string().nullish() },
        ...{ dismissed: z.boolean().optional(), author_association: z.string().optional() },
      });
      const all = await client.list(One, `${root}/pulls/${number}/reviews`, page);
      return all
        .filter(({ state }) => state !== 'PENDING' && state !== 'REQUEST_REVIEW')
        .map(({ id, user, state, body, dismissed, author_association: tie = '' }) => ({
          ...{ id: String(id), author: user ? [user.login] : [], body: body ?? '' },
          verdict: (!dismissed && VERDICTS[state]) || 'comment',
          isOutsider: !/^(OWNER|MEMBER|COLLABORATOR)$/.test(tie),
        }));
    },
    async diagnose() {
      const Repository = z.object({
        full_name: z.string(),
        permissions: z.object({ push: z.boolean() }).optional(),
      });
      const { full_name, permissions } = await client.get(Repository, root);
      return [pushDiagnosis(full_name, permissions?.push ?? true)];
    },
  };
}
