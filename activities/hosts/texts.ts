import type { Text } from '../../domain/engine/text.js';
import { fullText, keepText } from '../../adapters/store/texts.js';
import type { Project } from '../../adapters/project/project.js';

function storedIn(value: unknown): Text[] {
  if (typeof value !== 'object' || value === null) return [];
  if ('ref' in value && 'head' in value && 'bytes' in value) return [value as Text];
  return Object.values(value).flatMap(storedIn);
}

/** The long texts that `value` holds the addresses of. */
export const textsIn = (project: Project, value: unknown): string[] => [
  ...new Set(storedIn(value).map((text) => fullText(project, text))),
];

/** Each is filed under the hash that it has here, so none can stand in for another. */
export async function keepTexts(project: Project, texts: string[]): Promise<void> {
  for (const text of texts) await keepText(project, text);
}
