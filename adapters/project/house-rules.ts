import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { lizaHome, packagePath } from '../system/places.js';
import { readUserFile } from '../system/user-file.js';

/** What a person has added to the contract, as prompts quote it. */
export interface HouseRules {
  guardrails?: string;
  tools?: string;
}

const MOST_QUOTED_BYTES = 4000;

const depthOf = (line = ''): number => /^(#+)\s/.exec(line)?.[1]?.length ?? Infinity;

/** Without what would only cost tokens: comments, the title, the canary and empty sections. */
function substanceOf(text: string): string {
  const lines = text
    .replace(/<!--[^]*?(-->|$)/g, '')
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line && !/^canary: *\w+$/i.test(line));
  if (depthOf(lines[0]) === 1 && /^#\s+(guardrails|tools)$/i.test(lines[0] ?? '')) lines.shift();
  const kept: string[] = [];
  for (const line of lines.reverse()) {
    const isEmptySection =
      /^#+\s+tier \d/i.test(line) && (!kept.length || depthOf(kept[0]) <= depthOf(line));
    if (!isEmptySection) kept.unshift(line);
  }
  return kept.join('\n');
}

async function addedIn(folder: string, name: string): Promise<string | undefined> {
  const names = await readdir(folder).catch((): string[] => []);
  const found = [name, ...names].find(
    (one) => names.includes(one) && one.toLowerCase() === name.toLowerCase(),
  );
  if (!found) return undefined;
  const path = join(folder, found);
  const own = substanceOf((await readUserFile(path)) ?? '');
  const shipped = substanceOf((await readUserFile(packagePath('contracts', name))) ?? '');
  if (!own || own === shipped) return undefined;
  // Cut short, a rule would be dropped in silence.
  return Buffer.byteLength(own) <= MOST_QUOTED_BYTES ? own : `Read ${path} before you start.`;
}

export const readHouseRules = async (root: string): Promise<HouseRules> => ({
  guardrails: await addedIn(root, 'GUARDRAILS.md'),
  tools: await addedIn(lizaHome(), 'AGENT_TOOLS.md'),
});
