import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { SetupStep } from '../../domain/settings.js';
import type { Note, Nudge } from '../../domain/task/task.js';
import type { Text } from '../../domain/text.js';
import { fullText } from '../board/store.js';
import type { Step } from '../steps/once.js';
import { packagePath } from '../system/places.js';

type Passage =
  | Note['kind']
  | Nudge
  | 'earlier-work'
  | 'earlier-review'
  | 'doer-closing'
  | 'reviewer-closing'
  | 'items'
  | 'extensions';

export const contract = (...path: string[]): string =>
  readFileSync(packagePath('contracts', ...path), 'utf8');

/** One pass, so that a placeholder inside a value stays text. */
export const fill = (template: string, values: Record<string, string>): string =>
  template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '').trim();

let passages: Record<Passage, string> | undefined;
export function passage(name: Passage, values: Record<string, string> = {}): string {
  passages ??= parse(contract('notes.yaml')) as Record<Passage, string>;
  return fill(passages[name], values);
}

export const joined = (parts: (string | false | undefined)[]): string =>
  `${parts.filter(Boolean).join('\n\n')}\n`;

export const commandList = (commands: SetupStep[]): string =>
  commands.map(({ run, cwd }) => `\`${run}\`${cwd ? ` in ${cwd}` : ''}`).join(', ');

export function taskText({ project, task }: Step): string {
  const read = (text: Text): string => fullText(project, text);
  const description = read(task.description);
  const doneWhen = read(task.doneWhen);
  return joined([
    description,
    doneWhen !== description && `Done when: ${doneWhen}`,
    task.scope && `Scope: ${read(task.scope)}`,
    task.specRef && `Specification: ${task.specRef}${task.specText ? ', which reads:' : ''}`,
    task.specText && read(task.specText),
  ]).trim();
}

export const noteText = ({ project }: Step, note: Note): string =>
  passage(note.kind, { text: fullText(project, note.text) });
