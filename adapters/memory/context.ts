import { validationError } from '../../domain/engine/errors.js';
import type { Project } from '../project/project.js';
import { redacted } from '../store/texts.js';
import { inTurn, readKept, writeKept } from './kept-file.js';

export const CONTEXT_FILE = '.liza/context.md';

const BEGIN = '<!-- liza:begin (liza context refresh rewrites this part) -->';
const END = '<!-- liza:end -->';
const NEW_FILE = `# Project context

<!-- Write your own notes here. They survive a refresh, and come first in prompts. -->
`;

/** The person's text before and after Liza's part. */
function partsOf(text: string): { before: string; own: string; after: string } {
  const marks = [...text.matchAll(/^[ \t]*<!--\s*liza:(begin|end)\b.*$/gim)];
  const [begin, end] = marks;
  if (!begin) return { before: `${text.trimEnd()}\n\n`, own: '', after: '\n' };
  if (!end || marks.map(([, name]) => name?.toLowerCase()).join() !== 'begin,end') {
    throw validationError(
      `${CONTEXT_FILE} must have one liza:begin line and then one liza:end line, or Liza cannot ` +
        'tell its part from yours. Mend them, or delete both.',
    );
  }
  return {
    before: text.slice(0, begin.index),
    own: text.slice(begin.index + begin[0].length, end.index),
    after: text.slice(end.index + end[0].length),
  };
}

/** Replaces Liza's part of the file, and says whether that changed it. */
export async function writeContext(
  project: Project,
  facts: Record<string, string>,
): Promise<boolean> {
  const lines = Object.entries(facts).map(([title, fact]) => `- ${title}: ${fact}\n`);
  const own = await redacted(project, lines.join(''));
  return inTurn(project, async () => {
    const old = await readKept(project, 'context.md');
    const { before, after } = partsOf(old || NEW_FILE);
    const text = `${before}${BEGIN}\n\n${own}\n${END}${after}`;
    await writeKept(project, 'context.md', text);
    return text !== old;
  });
}

/** What the file says, the person's part first. Empty if there is no file. */
export async function readContext(project: Project): Promise<string> {
  const { before, own, after } = partsOf((await readKept(project, 'context.md')) ?? '');
  return [before, after, own]
    .map((part) => part.replace(/<!--[^]*?-->|^# Project context\s*$/gim, '').trim())
    .filter(Boolean)
    .join('\n\n');
}

export const CONTEXT_BYTES = 700;
