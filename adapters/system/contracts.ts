import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { packagePath } from './places.js';

export const contract = (...path: string[]): string =>
  readFileSync(packagePath('contracts', ...path), 'utf8');

/** A YAML file of contracts/, read when it is first needed. */
export function contractTable<Table>(file: string): () => Table {
  let table: Table | undefined;
  return () => (table ??= parse(contract(file)) as Table);
}
