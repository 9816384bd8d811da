import { copyFileSync, renameSync } from 'node:fs';

let listener = (line: string): void => console.error(line);

/** Where this process sends word of what it has mended. Until then it goes to stderr. */
export function onMended(next: (line: string) => void): void {
  listener = next;
}

export const tellOfMending = (line: string): void => listener(line);

export const asideName = (path: string): string =>
  `${path}.damaged-${new Date().toISOString().replace(/\W/g, '')}`;

export const isSetAside = (path: string): boolean => /\.damaged-\w+$/.test(path);

/**
 * Keeps a damaged file beside its place, and answers in words where. With `copy` it also stays, for
 * a caller that replaces it in one step. Undefined if it is gone, or its folder cannot be written.
 */
export function setAside(path: string, how: 'move' | 'copy' = 'move'): string | undefined {
  const aside = asideName(path);
  try {
    (how === 'move' ? renameSync : copyFileSync)(path, aside);
    return `The damaged file is kept as ${aside}.`;
  } catch {
    return undefined;
  }
}

/** `outcome` says what takes the file's place. Of several who find the damage, one tells of it. */
export function discardDamaged(path: string, outcome: string): void {
  const kept = setAside(path);
  if (kept) tellOfMending(`${path} was damaged. ${outcome} ${kept}`);
}
