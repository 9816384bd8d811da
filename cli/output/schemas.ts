import { readFile } from 'node:fs/promises';
import { packagePath } from '../../adapters/system/places.js';
import type { Outcome } from '../shared/base.js';

export async function schemaOutcome(name: 'pipeline' | 'config'): Promise<Outcome> {
  const text = await readFile(packagePath('schemas', `${name}.schema.json`), 'utf8');
  return { result: JSON.parse(text) as unknown, text: text.trimEnd(), isAnswer: true };
}
