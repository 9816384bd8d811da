import { constants } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { usersConfig } from '../../adapters/git/users-config.js';
import { Alarm } from '../../adapters/jobs/alarm.js';
import { pathOf } from '../../adapters/jobs/job-record.js';
import {
  answerFile,
  type EarlyAnswer,
  type EarlyCheck,
  earlyCheckFile,
  type PackingTerms,
  questionFile,
  questionIdOf,
} from '../../adapters/mailbox/early-check.js';
import { readJournal } from '../../adapters/mailbox/journal.js';
import { wholeCommit } from '../../adapters/private-git-dir/refs.js';
import { readClaim, treeOf } from '../../adapters/project/claims.js';
import { declaredBy, declaredIn } from '../../adapters/runs/declared.js';
import { agentJob } from '../../adapters/runs/run-plan.js';
import type { Step } from '../../adapters/runs/step.js';
import { expandPath } from '../../adapters/sandbox/user-places.js';
import {
  listFolder,
  readJson,
  readText,
  writeJson,
  writeText,
} from '../../adapters/system/files.js';
import { identify } from '../../adapters/system/process-identity.js';
import { listSome } from '../../domain/engine/text.js';
import { paragraphs } from '../../domain/prompt-text.js';
import { foreseenObjections } from '../gates/run-gates.js';
import { Submission } from '../gates/submission.js';
import { startingTip } from '../pulls/pull-base.js';
import { conflictsWith, emptyWorkFault } from '../steps/git-steps.js';
import { passage } from './prompts/prompt.js';

const LARGEST_PACK_BYTES = 32 * 2 ** 20;
const LOOK_MS = 1000;

/** In the form of a .gitignore. It has the user's global one, which a sandbox hides. */
async function leftOutOf({ git, project, task }: Step): Promise<string> {
  const { exclude, junkFolders } = treeOf(project, task.id, await readClaim(project, task.id));
  const named = (await usersConfig(git)).entries.findLast(
    ({ key }) => key === 'core.excludesfile',
  )?.value;
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  const global = await readText(
    (named && expandPath(named, process.env, project.root)) || usual,
  ).catch(() => '');
  const literal = (path: string): string => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;
  return [global ?? '', ...junkFolders, ...exclude.map(literal), ''].join('\n');
}

/** The agent may put a link or a pipe in its place. */
async function readPack(job: string): Promise<Buffer | undefined> {
  const file = await open(
    earlyCheckFile(job, 'pack'),
    constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
  );
  try {
    const { size } = await file.stat();
    return size > LARGEST_PACK_BYTES
      ? undefined
      : (await file.read(Buffer.alloc(size), 0, size, 0)).buffer;
  } finally {
    await file.close();
    await rm(earlyCheckFile(job, 'pack'), { force: true });
  }
}

async function examine(step: Step, { snapshot, request }: EarlyCheck): Promise<EarlyAnswer> {
  const { git, project, task } = step;
  const job = agentJob(step.folder);
  const input = await readPack(job);
  if (input) await git.run(['unpack-objects', '-q'], { input });
  const commit = await wholeCommit(git, snapshot);
  const tip = await startingTip(step);
  const base = commit && (await git.lookUp(['merge-base', tip, commit]));
  if (!commit || !base) return {};

  const submission = await Submission.of(step, task, base, commit);
  if (!submission.changes.length)
    return { objections: emptyWorkFault(task, request), isEmpty: true };
  const requests = (await readJournal(job)).map((entry) => entry.request);
  const declared = [...declaredBy(project, task), ...(declaredIn(requests) ?? [])];
  const conflicts = await conflictsWith(step, { tip, base, commit });
  const found = paragraphs([
    await foreseenObjections(submission, declared),
    conflicts.length > 0 &&
      passage('early-conflict', { text: listSome(conflicts, 20), commit: tip }),
  ]);
  return found ? { objections: passage('objections', { text: found }) } : {};
}

/** Oldest first. */
async function earlyChecksIn(job: string): Promise<{ id: string; answer?: EarlyAnswer }[]> {
  const ids = (await listFolder(pathOf(job, 'state'))).flatMap((name) => questionIdOf(name) ?? []);
  return Promise.all(
    ids
      .sort()
      .map(async (id) => ({ id, answer: await readJson<EarlyAnswer>(answerFile(job, id)) })),
  );
}

async function answerAll(step: Step): Promise<void> {
  const job = agentJob(step.folder);
  const all = await earlyChecksIn(job);
  for (const { id } of all.filter(({ answer }) => !answer)) {
    const check = await readJson<EarlyCheck>(questionFile(job, id));
    const answer: EarlyAnswer =
      (check && (await examine(step, check).catch(() => undefined))) ?? {};
    // A doer that insists is let go, or it would spend its run on trying.
    const isRepeat = all.some((earlier) => earlier.answer?.objections === answer.objections);
    await writeJson(answerFile(job, id), isRepeat ? {} : answer);
  }
}

/** Looks at each submission of the doer that `run` waits for. */
export async function checkingEarly<Result>(
  step: Step,
  worktree: string,
  run: () => Promise<Result>,
): Promise<Result> {
  const job = agentJob(step.folder);
  const terms: PackingTerms = { worktree, base: step.task.baseCommit ?? '' };
  await mkdir(pathOf(job, 'state'), { recursive: true });
  await writeText(earlyCheckFile(job, 'leftOut'), await leftOutOf(step));
  await writeJson(earlyCheckFile(job, 'terms'), terms);
  await writeJson(earlyCheckFile(job, 'checker'), identify(process.pid) ?? {});

  const alarm = new Alarm();
  alarm.watch(pathOf(job, 'state'));
  let isOver = false;
  async function attend(): Promise<void> {
    for (; !isOver; await alarm.pause(LOOK_MS)) await answerAll(step);
  }
  // Without this file the runner waits for no answer, as when the disk is too full for one.
  const attending = attend()
    .catch(() => undefined)
    .then(() => rm(earlyCheckFile(job, 'checker'), { force: true }))
    .catch(() => undefined);
  try {
    return await run();
  } finally {
    isOver = true;
    alarm.ring();
    await attending;
    alarm.close();
  }
}

/** The run's last submission, if Liza objected to it. */
export async function lastObjection(job: string): Promise<(EarlyCheck & EarlyAnswer) | undefined> {
  const { id = '', answer } = (await earlyChecksIn(job)).at(-1) ?? {};
  const check = answer?.objections ? await readJson<EarlyCheck>(questionFile(job, id)) : undefined;
  return check && { ...check, ...answer };
}
