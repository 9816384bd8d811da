// What a CLI's own files say. They are the CLI's to complain about, so a bad one reads as empty.
import { settingsText } from '../system/files.js';

export const textIn = (...files: string[]): string =>
  files
    .map(settingsText)
    .join('\n')
    .replace(/^[ \t\ufeff]*(#|\/\/).*/gm, '');

/** The strings that keys like `key` have, at any depth, in JSON with comments or in TOML. */
export function valuesOf(key: string, text: string): string[] {
  const entry = new RegExp(`(?<![\\w-])(?:${key})"?\\s*[:=]\\s*["']([^"'\\n]+)["']`, 'g');
  return [...text.matchAll(entry)].flatMap(([, value]) => value ?? []);
}

export const hostsOf = (...urls: (string | undefined)[]): string[] =>
  urls.flatMap((url) => (url && URL.canParse(url) && new URL(url).hostname) || []);
