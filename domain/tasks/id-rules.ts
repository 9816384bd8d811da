export const MAX_ID_LENGTH = 100;

/** An id names a git branch and a folder. */
const FAULTS: [RegExp, string][] = [
  [/^$/, 'is empty'],
  [/^.{101}/s, `is longer than ${MAX_ID_LENGTH} characters`],
  [/[^\w.-]/, 'holds other characters than A-Z, a-z, 0-9, ".", "_" and "-"'],
  [/^[._-]/, 'does not start with a letter or digit'],
  [/\.\./, 'holds ".."'],
  [/\.(lock)?$/i, 'ends in "." or ".lock"'],
];

export const taskIdFault = (id: string): string | undefined =>
  FAULTS.find(([pattern]) => pattern.test(id))?.[1];
