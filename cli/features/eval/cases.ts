import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { CaseFile, type Case } from '../../../domain/evaluation/case.js';
import { packagePath } from '../../../adapters/system/places.js';

const read = (...path: string[]): unknown =>
  parse(readFileSync(packagePath('evals', ...path), 'utf8'));

/** Tasks first, and then probes. */
export const builtInCases = (): Case[] =>
  readdirSync(packagePath('evals', 'cases'))
    .filter((file) => file.endsWith('.yaml'))
    .sort()
    .map((file) => ({ ...CaseFile.parse(read('cases', file)), name: basename(file, '.yaml') }))
    .sort((a, b) => Number(a.kind === 'probe') - Number(b.kind === 'probe'));

export const filesOf = ({ files }: Case): Record<string, string> => ({
  ...(read('project.yaml') as Record<string, string>),
  ...files,
});
