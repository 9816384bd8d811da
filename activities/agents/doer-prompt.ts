import type { Conversation } from '../../domain/task/run.js';
import type { Nudge } from '../../domain/task/task.js';
import type { Step } from '../steps/once.js';
import { commandList, contract, fill, joined, noteText, passage, taskText } from './prompt.js';

const NOTES_FOR_A_NEWCOMER = 3;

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
