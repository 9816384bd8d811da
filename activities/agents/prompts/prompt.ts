import { fill } from '../../../domain/prompt-text.js';
import type { Note, Nudge } from '../../../domain/engine/task/task.js';
import { fullText } from '../../../adapters/store/texts.js';
import type { Step } from '../../../adapters/runs/step.js';
import { contractTable } from '../../../adapters/system/contracts.js';

type Passage =
  | Note['kind']
  | Nudge
  | `earlier-${'work' | 'review' | 'output'}`
  | `${'doer' | 'reviewer'}-closing`
  | `proof-by-${'tests' | 'reading' | 'findings'}`
  | `judge-${'subtasks' | 'findings' | 'clean'}`
  | `output-${'format' | 'ref'}`
  | 'checks-to-run'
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
  | 'extensions';

const passages = contractTable<Record<Passage, string>>('notes.yaml');
export const passage = (name: Passage, values: Record<string, string> = {}): string =>
  fill(passages()[name], values);

export const noteText = ({ project }: Step, note: Note): string =>
  passage(note.kind, { text: fullText(project, note.text) });
