import type { Step } from '../../../adapters/runs/step.js';
import { fenced } from '../../../domain/prompt-text.js';

const MOST_LINES_TO_FETCH = 5000;

export async function diffOf(
  { git }: Step,
  from: string,
  to: string,
  limit: number,
): Promise<string> {
  const diff = (...flags: string[]): Promise<string> =>
    git.run(['diff-tree', '-r', '-M', ...flags, from, to]);
  const stat = await diff('--stat=120', '--stat-count=60');
  const lines = (stat.split('\n').at(-1)?.match(/\d+/g) ?? []).reduce(
    (sum, n) => sum + Number(n),
    0,
  );
  const patch = lines <= MOST_LINES_TO_FETCH ? await diff('-p') : undefined;
  if (patch !== undefined && patch.length <= limit) return patch ? fenced(patch) : 'Nothing.';
  return `It is too long to show here. Read all of it with \`git diff ${from} ${to}\`.\n\n${fenced(stat)}`;
}
