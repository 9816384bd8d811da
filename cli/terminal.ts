import { stripVTControlCharacters } from 'node:util';
import type { Usage } from '../domain/usage.js';
import { count } from '../domain/text.js';

/** Agents' and users' text must not be able to move the cursor, retitle or recolour a terminal. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);

export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const line = (row: string[]): string =>
    row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}

export function costLine(usage: Usage): string {
  const tokens = (usage.inputTokens + usage.cachedTokens + usage.outputTokens).toLocaleString('en');
  const unpriced = usage.unpricedRuns
    ? `, and ${count(usage.unpricedRuns, 'run')} whose provider reports no price`
    : '';
  return `$${usage.costUsd.toFixed(2)}${unpriced} (${tokens} tokens)`;
}
