import { join } from 'node:path';
import { Flags } from '@oclif/core';
import type { Applicant } from '../activities/board/board-activities.js';
import { storeText } from '../activities/board/store.js';
import { Git } from '../activities/git/git.js';
import { resolveSettings } from '../activities/project/resolve-settings.js';
import { readPipeline } from '../activities/project/user-config.js';
import { readUserFile } from '../activities/system/user-file.js';
import { LizaError } from '../domain/errors.js';
import { rolePairOf } from '../domain/input/pipeline.js';
import type { RolePair } from '../domain/role-pair.js';
import { refuseBatch } from '../domain/schedule.js';
import type { TaskDraft } from '../domain/task-draft.js';
import { count, listSome } from '../domain/text.js';
import { addTasksUpdate } from '../workflows/messages.js';
import type { Outcome, Place } from './base.js';
import { Session } from './session.js';

export interface VettedTask {
  draft: TaskDraft;
  pair: RolePair;
  specText?: string;
}

export const fixesBaseFlag = Flags.boolean({
  summary: 'The task mends a failing base, so it runs while all others wait.',
});

const SPEC_LIMIT_BYTES = 1024 * 1024;

/** Agents see only what is committed, so a spec that is not goes into their prompt. */
async function uncommittedSpec(
  top: string,
  base: string,
  file: string,
): Promise<string | null | undefined> {
  const git = new Git(top);
  const isCommitted =
    (await git.lookUp(['cat-file', '-e', `refs/heads/${base}:${file}`])) !== undefined;
  const diff = ['--literal-pathspecs', 'diff', '--name-only', `refs/heads/${base}`, '--', file];
  if (isCommitted && !(await git.lookUp(diff))) return undefined;
  const path = file.startsWith('/') ? file : join(top, file);
  return (await readUserFile(path, SPEC_LIMIT_BYTES)) ?? (isCommitted ? undefined : null);
}

/** Refuses what the project would refuse, before anything is started or written. */
export async function vetTasks(
  place: Place,
  drafts: TaskDraft[],
  base: string,
): Promise<VettedTask[]> {
  const refused = refuseBatch(drafts, place.ledger.ids());
  if (refused) throw new LizaError('validation', refused);
  const pipeline = await readPipeline(place.project.root);
  const specs = new Map<string, string | null | undefined>();

  const vetted: VettedTask[] = [];
  for (const draft of drafts) {
    const file = /^\w+:\/\//.test(draft.specRef ?? '') ? undefined : draft.specRef?.split('#')[0];
    if (file && !specs.has(file))
      specs.set(file, await uncommittedSpec(place.repository.top, base, file));
    const specText = file ? specs.get(file) : undefined;
    // A task that it depends on may be the one that writes the spec.
    if (specText === null && !draft.dependsOn.length) {
      throw new LizaError(
        'not_found',
        `The spec of task ${draft.id}, ${file}, does not exist. Give its path from the repository's root.`,
      );
    }
    vetted.push({
      draft,
      pair: rolePairOf(pipeline, draft.rolePair),
      specText: specText ?? undefined,
    });
  }
  return vetted;
}

export async function sendApplicants(session: Session, applicants: Applicant[]): Promise<string[]> {
  const batch = await storeText(session.project, JSON.stringify(applicants));
  await session.update(addTasksUpdate, { batch });
  return applicants.map(({ id }) => id);
}

export async function sendTasks(session: Session, tasks: VettedTask[]): Promise<string[]> {
  const store = storeText.bind(undefined, session.project);
  const applicants: Applicant[] = [];
  for (const { draft, pair, specText } of tasks) {
    const { rolePair, description, doneWhen, scope, ...plain } = draft;
    applicants.push({
      ...plain,
      pair,
      description: await store(description),
      doneWhen: await store(doneWhen),
      scope: scope && (await store(scope)),
      specText: specText && (await store(specText)),
    });
  }
  return sendApplicants(session, applicants);
}

export async function addTasks(place: Place, drafts: TaskDraft[]): Promise<Outcome> {
  const { baseBranch } = await resolveSettings(place.project, place.repository.top);
  const tasks = await vetTasks(place, drafts, baseBranch);
  const session = await Session.open(place);
  const added = await sendTasks(session, tasks);
  const next = session.ledger.record()?.mode === 'running' ? 'liza status' : 'liza run';
  return {
    result: { added },
    text: `Added ${count(added.length, 'task')}: ${listSome(added, 10)}. Next: ${next}`,
  };
}
