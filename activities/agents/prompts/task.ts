import { join } from 'node:path';
import type { Step } from '../../../adapters/runs/step.js';
import { placeFiles } from '../../../adapters/store/stored-files.js';
import { fullText } from '../../../adapters/store/texts.js';
import { scopePaths } from '../../../domain/engine/project/scope.js';
import type { Text } from '../../../domain/engine/text.js';
import {
  clipped,
  fenced,
  paragraphs,
  type PromptPart,
  titled,
} from '../../../domain/prompt-text.js';
import { splitRef } from '../../../domain/spec-ref.js';
import { partOf, sectionOf } from '../../../domain/spec-section.js';
import { passage } from './prompt.js';

const SPEC_BYTES = 8000;
const LARGEST_FILE_BYTES = 1024 * 1024;

/** From the integration branch, since a doer can edit the copy in its checkout. */
export async function committedText(
  { git, settings }: Step,
  file: string,
): Promise<string | undefined> {
  const blob = `refs/heads/${settings.config.integrationBranch}:${file}`;
  const size = Number(await git.lookUp(['cat-file', '-s', blob]));
  return size <= LARGEST_FILE_BYTES ? git.documentOf(blob) : '';
}

/** The part of a document that `ref` names, or where to read it. */
export async function specPart(
  step: Step,
  ref: string,
  uncommitted?: Text,
  title = 'Specification',
): Promise<string> {
  const quoted = (part: string): string => `${title}: ${ref}, which reads:\n\n${fenced(part)}`;
  // No checkout holds this version, so there is nowhere to point to.
  if (uncommitted) return quoted(partOf(fullText(step.project, uncommitted), ref));

  const { file, heading } = splitRef(ref);
  const text = file && (await committedText(step, file));
  if (!text) return `${title}: ${ref}. Read it first.`;
  const section = heading && sectionOf(text, heading);
  if (Buffer.byteLength(section ?? text) <= SPEC_BYTES) return quoted(section ?? text);

  const isCheckoutBehind = step.task.notes.some(({ kind }) => kind === 'spec-changed');
  const place = isCheckoutBehind
    ? `${file} as the branch ${step.settings.config.integrationBranch} has it`
    : file;
  return section
    ? `${quoted(clipped(section, SPEC_BYTES))}\n\nRead the rest of that section in ${place}.`
    : `${title}: ${ref}. It is too long to show here, so read ${place} first.`;
}

export const specOf = async (step: Step): Promise<PromptPart> =>
  step.task.specRef && specPart(step, step.task.specRef, step.task.specText);

export async function attachmentsOf({ project, task, folder }: Step): Promise<PromptPart> {
  const paths = await placeFiles(project, task.attachments ?? [], join(folder, 'attachments'));
  return (
    paths.length > 0 &&
    passage('attachments', { text: paths.map((path) => `- ${path}`).join('\n') })
  );
}

const DOCUMENTS = { epic_ref: 'Epic', arch_ref: 'Architecture', plan_ref: 'Plan' };

export async function taskText(step: Step): Promise<string> {
  const { project, task } = step;
  const read = (text: Text): string => fullText(project, text);
  const description = read(task.description);
  const doneWhen = read(task.doneWhen);
  const plan = task.refs?.plan_ref ?? task.refs?.arch_ref;
  const isEnforced =
    task.scope && step.settings.config.gates.scope !== 'off' && scopePaths(read(task.scope));
  const refs = Object.entries(DOCUMENTS).flatMap(([key, name]) => {
    const ref = task.refs?.[key as keyof typeof DOCUMENTS];
    return ref ? `- ${name}: ${ref}` : [];
  });
  return paragraphs([
    `# Task ${task.id}`,
    task.delivery?.ticket ? passage('ticket', { text: fenced(description) }) : description,
    doneWhen !== description && `Done when:${doneWhen.includes('\n') ? '\n' : ' '}${doneWhen}`,
    task.scope &&
      `Scope: ${read(task.scope)}${isEnforced ? '\nThe doer must declare any other file but a test.' : ''}`,
    titled('It was planned in these documents:', refs.join('\n')),
    titled(
      'Its planner gives these commands to show that it works. Liza runs them on coding work:',
      task.validation?.length ? fenced(task.validation.join('\n')) : undefined,
    ),
    await attachmentsOf(step),
    await specOf(step),
    plan?.includes('#') &&
      plan !== task.specRef &&
      (await specPart(step, plan, undefined, 'Its part of the plan')),
  ]);
}

const INSTRUCTIONS_BYTES = 2000;

/** A CLI reads only the file that is named for it, if any. */
export async function instructionsOf(step: Step): Promise<PromptPart> {
  for (const file of ['AGENTS.md', 'CLAUDE.md']) {
    const whole = (await committedText(step, file))?.trim();
    // One may be a link to the other, or only import it.
    if (!whole || /^@?\S+\.md$/.test(whole)) continue;
    const shown = clipped(whole, INSTRUCTIONS_BYTES);
    return paragraphs([
      passage('instructions', { file, text: fenced(shown) }),
      shown !== whole && `Read the rest in ${file}.`,
    ]);
  }
  return undefined;
}
