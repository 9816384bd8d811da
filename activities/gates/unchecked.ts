import { listSome } from '../../domain/engine/text.js';
import { reasonToWait, uncheckedCode } from '../checks/unchecked.js';
import type { Gate, Judgement } from './gate.js';
import type { Submission } from './submission.js';

function judge({ site: { settings }, task, changes }: Submission): Judgement {
  const changed = changes.map(({ path }) => path);
  const files = uncheckedCode(settings, task, changed);
  if (!files.length) return { findings: [], outcome: 'exempt' };
  const detail = reasonToWait(settings, files);
  if (detail) return { findings: [{ subject: listSome(files), detail, needs: 'person' }] };
  return { findings: [], outcome: 'unproven', note: `No check covers ${listSome(files)}.` };
}

/** Code that no check covers merges only once a person has approved it too. */
export const uncheckedGate: Gate = {
  name: 'unchecked',
  runsPrograms: false,
  judge: (submission) => Promise.resolve(judge(submission)),
};
