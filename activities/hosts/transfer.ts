import { scratchCommit } from '../../adapters/git/commits.js';
import type { Git } from '../../adapters/git/git.js';
import { gitError } from '../../domain/engine/errors.js';
import type { StepAddress } from '../../domain/engine/task/step.js';
import type { Assignment } from '../../domain/engine/task/task.js';
import { shortHash } from '../../domain/engine/text.js';
import { sealWork, unsealWork } from './sealed-work.js';

// A transfer is a commit: its message is JSON, its parent is the integration branch, and its files are
// the task's work, sealed. Its hash and key go through Temporal, signed, so the remote need not be
// trusted.

/** One step of a task on another host. */
export interface TransferRoute {
  task: Assignment;
  since: number;
}

export interface Post {
  git: Git;
  remote: string;
  project: string;
}

const NO_PROMPT = { env: { SSH_ASKPASS_REQUIRE: 'force', SSH_ASKPASS: 'false' } };

const refsOf = ({ project }: Post, { sequence }: Pick<StepAddress, 'sequence'>): string =>
  `refs/liza/hosts/${project}/${sequence}`;

/** Each stay has refs of its own, so a host that was given up cannot overwrite its successor's. */
const refOf = (post: Post, { task, since }: TransferRoute, way: 'out' | 'back'): string =>
  `${refsOf(post, task)}/${since}-${way}`;

const push = ({ git, remote }: Post, ...args: string[]): Promise<string> =>
  git.run(
    [
      ...['push', '--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'],
      ...[remote, ...args],
    ],
    NO_PROMPT,
  );

// Git rewrites what it takes for bad UTF-8 in a message.
const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

interface Load {
  content: unknown;
  /** Of the integration branch, which alone travels in the clear. */
  tip: string;
  commits: (string | undefined)[];
}

/** Returns what `fetchTransfer` needs: the transfer's hash, a dot and its key. */
export async function sendTransfer(
  post: Post,
  trip: TransferRoute,
  way: 'out' | 'back',
  { content, tip, commits }: Load,
): Promise<string> {
  const { git } = post;
  const work = commits.filter((commit) => commit !== undefined);
  const { tree, key } = await sealWork(git, work, tip);
  const transfer = await scratchCommit(git, tree, [tip], asciiJson(content));
  await push(post, `+${transfer}:${refOf(post, trip, way)}`);
  return `${transfer}.${key}`;
}

export async function fetchTransfer<Content>(
  post: Post,
  trip: TransferRoute & { transfer: string },
  way: 'out' | 'back',
): Promise<Content> {
  const { git, remote } = post;
  const ref = refOf(post, trip, way);
  const flags = ['--quiet', '--no-tags', '--no-prune', '--no-write-fetch-head', '--refmap='];
  await git.run(['fetch', ...flags, '--recurse-submodules=no', remote, ref], NO_PROMPT);
  const [transfer = '', key] = trip.transfer.split('.');
  const commit = await git.lookUp(['cat-file', 'commit', transfer]);
  if (commit && key) await unsealWork(git, transfer, key);
  if (commit) return JSON.parse(commit.slice(commit.indexOf('\n\n'))) as Content;
  throw gitError(
    `${ref} on ${remote} is not ${shortHash(transfer)}, which Liza pushed there. ` +
      'All hosts must use one remote, on which nothing else changes refs/liza/hosts/.',
  );
}

/** Refs that stay behind do no harm, so a failure holds nothing up. */
export const dropTransfers = (post: Post, task: Assignment): Promise<unknown> =>
  push(post, '--prune', `refs/liza/nothing/*:${refsOf(post, task)}/*`).catch(() => undefined);
