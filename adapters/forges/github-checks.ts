import { z } from 'zod';
import type { CiCheck } from '../../domain/pulls/pull.js';
import { nextLink, type Client } from '../http/client.js';
import { hasStatus, ignoring, ServiceError } from '../http/service-error.js';
import { unlessTold } from './forge.js';

const Progress = z.object({
  id: z.number(),
  status: z.string().nullable(),
  conclusion: z.string().nullable(),
});
const CheckRun = Progress.extend({
  name: z.string(),
  output: z.object({ title: z.string().nullable(), summary: z.string().nullable() }),
  app: z.object({ slug: z.string().optional() }).nullable(),
  check_suite: z.object({ id: z.number() }).nullable(),
});
const WorkflowRun = Progress.extend({
  name: z.string().nullish(),
  workflow_id: z.number(),
  event: z.string(),
  check_suite_id: z.number().optional(),
});
type WorkflowRun = z.infer<typeof WorkflowRun>;
const Status = z
  .object({
    id: z.number(),
    context: z.string(),
    state: z.string(),
    description: z.string().nullable(),
  })
  .transform(({ id, context, state, description }): CiCheck => ({
    ...{ id: `status-${id}`, name: context, summary: description ?? undefined },
    state: state === 'pending' ? 'pending' : state === 'success' ? 'passed' : 'failed',
  }));

export const NO_CHECKS =
  "may not read the repository's checks. A fine-grained token cannot, on a private repository: use a classic one with the repo scope, or the gh login.";

function stateOf({ status, conclusion }: z.infer<typeof Progress>): CiCheck['state'] {
  if (status !== 'completed') return 'pending';
  return /^(success|neutral|skipped)$/.test(conclusion ?? '') ? 'passed' : 'failed';
}

const jobOf = (run: z.infer<typeof CheckRun>): CiCheck => ({
  id: `${run.app?.slug === 'github-actions' ? 'job' : 'run'}-${run.id}`,
  name: run.name,
  state: stateOf(run),
  summary: [run.output.title, run.output.summary].filter(Boolean).join('\n'),
});

const wholeOf = (run: WorkflowRun): CiCheck => ({
  id: `workflow-${run.id}`,
  name: run.name ?? 'A workflow',
  // It then waits for a person to allow it.
  state: run.conclusion === 'action_required' ? 'pending' : stateOf(run),
  summary: run.conclusion ?? undefined,
});

/** A workflow can run twice on one commit, as when Liza pushes and then edits the description. */
const replaces = (later: WorkflowRun, run: WorkflowRun): boolean =>
  later.id > run.id &&
  later.workflow_id === run.workflow_id &&
  later.conclusion !== 'skipped' &&
  (later.event === run.event || run.conclusion === 'cancelled');

/** The combined state is left aside: it says "pending" where there is no status at all. */
export async function checksOf(client: Client, root: string, commit: string): Promise<CiCheck[]> {
  const within = <One>(
    key: string,
    one: z.ZodType<One>,
    path: string,
    filter?: object,
  ): Promise<One[]> =>
    client.all(async (next) => {
      const query = next ? {} : { per_page: 100, ...filter };
      const reply = await client.send('GET', next ?? `${root}/${path}`, { query });
      return {
        items: client.read(z.object({ [key]: one.array() }), reply)[key] ?? [],
        next: nextLink(reply),
      };
    });
  // These first: a workflow that is over by now has made all its jobs. Actions may be turned off.
  const workflows =
    (await within('workflow_runs', WorkflowRun, 'actions/runs', { head_sha: commit }).catch(
      ignoring(403, 404),
    )) ?? [];
  const runs = await within('check_runs', CheckRun, `commits/${commit}/check-runs`).catch(
    (error: unknown) => {
      if (!hasStatus(error, 403)) throw error;
      throw new ServiceError('login', `GitHub's token ${NO_CHECKS}`, error.details);
    },
  );
  const jobsOf = (workflow?: WorkflowRun): CiCheck[] =>
    runs
      .filter(
        (run) => workflows.find((one) => one.check_suite_id === run.check_suite?.id) === workflow,
      )
      .map(jobOf);
  return [
    ...workflows
      .filter((run) => !workflows.some((later) => replaces(later, run)))
      .flatMap((run) => [...jobsOf(run), ...unlessTold(wholeOf(run), jobsOf(run))]),
    ...jobsOf(undefined),
    ...(await within('statuses', Status, `commits/${commit}/status`)),
  ];
}
