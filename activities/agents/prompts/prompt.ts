import type { Step } from '../../../adapters/runs/step.js';
import { fullText } from '../../../adapters/store/texts.js';
import { contractTable } from '../../../adapters/system/contracts.js';
import type { Assignment, Note, Nudge } from '../../../domain/engine/task/task.js';
import { fill } from '../../../domain/prompt-text.js';

type Passage =
  | Note['kind']
  | Nudge
  | `earlier-${'work' | 'review' | 'output'}`
  | `${'doer' | 'reviewer'}-closing`
  | `proof-by-${'tests' | 'reading' | 'findings'}`
  | `judge-${'subtasks' | 'findings' | 'clean'}`
  | `output-${'format' | 'ref'}`
  | 'checks-to-run'
  | 'checks-of-project'
  | 'set-up'
  | 'routes'
  | 'unheard-doubts'
  | 'screenshots'
  | 'no-checks'
  | 'subtasks'
  | 'findings'
  | 'coding-allocation'
  | 'range'
  | 'ticket'
  | 'forked'
  | 'person-note'
  | 'hand-over'
  | 'items'
  | 'extensions'
  | 'objections'
  | 'early-conflict'
  | 'answer'
  | 'doers-word'
  | 'already-done'
  | 'contested'
  | 'resolution'
  | 'later-reviewer'
  | 'instructions'
  | 'small-goal'
  | 'new-interface'
  | `tester-closing${'' | '-with-criteria'}`
  | 'contested-tests'
  | 'now-review'
  | 'attachments';

const passages = contractTable<Record<Passage, string>>('notes.yaml');
export const passage = (name: Passage, values: Record<string, string> = {}): string =>
  fill(passages()[name], values);

export function noteText({ project }: Step, { kind, text, asked }: Note): string {
  const values = { text: fullText(project, text) };
  if (!asked) return passage(kind, values);
  const question = [fullText(project, asked.reason), ...asked.questions].join('\n');
  return passage('answer', { ...values, question });
}

/** Without those that an approval has settled. */
export const openNotesOf = ({ notes, settledNotes = 0 }: Assignment): Note[] =>
  notes.slice(settledNotes);
