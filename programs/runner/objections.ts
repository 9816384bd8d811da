import { statSync } from 'node:fs';
import {
  answerFile,
  EARLY_CHECK_MS,
  type EarlyAnswer,
  type EarlyCheck,
  earlyCheckFile,
  questionFile,
} from '../../adapters/mailbox/early-check.js';
import { createJson, readJson } from '../../adapters/system/files.js';
import { isAlive, type ProcessIdentity } from '../../adapters/system/process-identity.js';

/** Asks the worker about a submission. Undefined while it has yet to answer. With none alive, there are no objections. */
export async function objectionsTo(
  job: string,
  id: string,
  check: EarlyCheck,
): Promise<EarlyAnswer | undefined> {
  const answer = await readJson<EarlyAnswer>(answerFile(job, id));
  if (answer) return answer;
  const checker = await readJson<ProcessIdentity>(earlyCheckFile(job, 'checker'));
  if (!checker || !isAlive(checker)) return {};
  const asked = statSync(questionFile(job, id), { throwIfNoEntry: false })?.mtimeMs;
  if (asked === undefined) await createJson(questionFile(job, id), check);
  return asked !== undefined && Date.now() - asked > EARLY_CHECK_MS ? {} : undefined;
}
