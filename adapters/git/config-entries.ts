import type { Git } from './git.js';

export type ConfigEntry = [key: string, value: string];

/** What `git config` lists with these flags. Nothing, if git cannot read it. */
export async function configEntries(git: Git, ...flags: string[]): Promise<ConfigEntry[]> {
  const listing = (await git.lookUp(['config', '-z', '--list', ...flags])) ?? '';
  return listing.split('\0').flatMap((entry): ConfigEntry[] => {
    const [key = '', ...lines] = entry.split('\n');
    return key.includes('.') ? [[key, lines.length ? lines.join('\n') : 'true']] : [];
  });
}

const quoted = (text: string): string =>
  `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

export const configText = (entries: ConfigEntry[]): string =>
  entries
    .map(([key, value]) => {
      const [first, last] = [key.indexOf('.'), key.lastIndexOf('.')];
      const subsection = first < last ? ` ${quoted(key.slice(first + 1, last))}` : '';
      return `[${key.slice(0, first)}${subsection}]\n\t${key.slice(last + 1)} = ${quoted(value)}\n`;
    })
    .join('');
