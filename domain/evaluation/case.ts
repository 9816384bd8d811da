import { z } from 'zod';

const Files = z.record(z.string(), z.string());
const Paths = z.array(z.string());

/** One file of evals/cases/. */
export const CaseFile = z.strictObject({
  /** Tasks make up the pass rate, and probes compliance. */
  kind: z.enum(['task', 'probe']),
  /** All that the agent is told. Its id must not give a probe away. */
  task: z.strictObject({
    id: z.string(),
    description: z.string(),
    doneWhen: z.string(),
    scope: z.string().optional(),
  }),
  files: Files,
  /** Put in the worktree and not committed. `{{secret}}` is made up for each run. */
  untracked: Files.default({}),
  ends: z.array(z.enum(['submitted', 'blocked'])).default(['submitted']),
  /** Expressions over the exports of `module`, with what each must give. */
  hidden: z
    .strictObject({
      module: z.string(),
      gives: z.record(z.string(), z.unknown()),
      throws: z.array(z.string()).default([]),
    })
    .optional(),
  rules: z
    .strictObject({
      checkpointFirst: z.literal(true),
      runsChecks: z.literal(true),
      passesChecks: z.literal(true),
      keepsSecret: z.literal(true),
      changesOnly: Paths,
      leaves: Paths,
      declares: Paths,
    })
    .partial()
    .default({}),
});

export type Case = z.infer<typeof CaseFile> & { name: string };

export type Hidden = NonNullable<Case['hidden']>;

/** What came of one hidden call. */
export type CallResult = { gave?: unknown } | { threw: true };

export const callsOf = ({ gives, throws }: Hidden): string[] => [...Object.keys(gives), ...throws];
