import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { SetupStep } from '../../domain/settings.js';
import type { Conversation } from '../../domain/task/run.js';
import type { Note, Nudge } from '../../domain/task/task.js';
import type { Text } from '../../domain/text.js';
import { fullText } from '../board/store.js';
import type { Step } from '../steps/once.js';
import { packagePath } from '../system/places.js';

type Passage =
  Note['kind'] | Nudge | 'earlier-work' | 'earlier-review' | 'doer-closing' | 'reviewer-closing';

const NOTES_FOR_A_NEWCOMER = 3;

const contract = (...path: string[]): string =>
  readFileSync(packagePath('contracts', ...path), 'utf8');

/** One pass, so that a placeholder inside a value stays text. */
const fill = (template: string, values: Record<string, string>): string =>
  template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '').trim();

let passages: Record<Passage, string> | undefined;
function passage(name: Passage, values: Record<string, string> = {}): string {
  passages ??= parse(contract('notes.yaml')) as Record<Passage, string>;
  return fill(passages[name], values);
}

const joined = (parts: (string | false | undefined)[]): string =>
  `${parts.filter(Boolean).join('\n\n')}\n`;

const commandList = (commands: SetupStep[]): string =>
  commands.map(({ run, cwd }) => `\`${run}\`${cwd ? ` in ${cwd}` : ''}`).join(', ');

function taskText({ project, task }: Step): string {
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

const noteText = ({ project }: Step, note: Note, as: Passage = note.kind): string =>
  passage(as, { text: fullText(project, note.text) });

/** A resumed conversation is told only what is new. */
export function doerPrompt(step: Step, nudge?: Nudge, conversation?: Conversation): string {
  const { task, settings } = step;
  const { id, notes } = task;
  const prodding = nudge && passage(nudge);
  const closing = passage('doer-closing', { id });
  if (conversation) {
    const news = notes.slice(conversation.heard).map((note) => noteText(step, note));
    return joined([...news, prodding, closing]);
  }

  const recent = notes.filter(
    (note, index) => note.kind === 'guidance' || index >= notes.length - NOTES_FOR_A_NEWCOMER,
  );
  const { displayName, description = '' } = task.pair.doer;
  return joined([
    fill(contract('roles', 'doer.md'), {
      id,
      role: displayName,
      roleDescription: description,
      task: taskText(step),
      checks: settings.checks.length
        ? `Run the checks. Liza will run them again on a clean checkout: ${commandList(settings.checks)}`
        : 'Try your change. This project has no checks for Liza to run.',
    }),
    (task.iteration > 1 || nudge) && passage('earlier-work'),
    ...recent.map((note) => noteText(step, note)),
    prodding,
  ]);
}

export async function reviewerPrompt(
  step: Step,
  nudge?: Nudge,
  conversation?: Conversation,
): Promise<string> {
  const { task, settings, git } = step;
  const { id, reviewCommit: commit = '', baseCommit: base = '' } = task;
  const prodding = nudge === 'reminder' && passage(nudge);
  if (conversation) return joined([prodding, passage('reviewer-closing', { id, commit })]);

  const stat = await git.run(['diff-tree', '-r', '--stat=120', '--stat-count=60', base, commit]);
  const passed = task.receipts.length
    ? `Liza ran these checks on this commit, and they passed: ${commandList(task.receipts)}`
    : 'No check has run on this commit. Your review is its only test.';
  const setup = settings.setup.length
    ? ` To run anything yourself, first set up with ${commandList(settings.setup)}.`
    : '';
  const rejection = task.notes.findLast(({ kind }) => kind === 'review');
  const { displayName, description = '' } = task.pair.reviewer;
  return joined([
    fill(contract('roles', 'reviewer.md'), {
      id,
      commit,
      base,
      stat,
      role: displayName,
      roleDescription: description,
      task: taskText(step),
      checks: passed + setup,
    }),
    ...task.notes.filter(({ kind }) => kind === 'guidance').map((note) => noteText(step, note)),
    rejection && noteText(step, rejection, 'earlier-review'),
    prodding,
  ]);
}
