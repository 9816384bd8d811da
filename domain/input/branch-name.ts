import { text, unless } from './fields.js';
import { quoted } from '../wording.js';

/** What `git check-ref-format --branch` refuses, and names that git would read as something else. */
const FAULTS: [RegExp, string][] = [
  [/^-/, 'starts with "-"'],
  [/^(HEAD|@)$|^refs\//, 'names a ref, not a branch'],
  [/[\p{Cc}\s~^:?*[\\]|\.\.|@\{/u, 'holds a space or one of ~ ^ : ? * [ \\ .. @{'],
  [/^\/|\/\/|\/$/, 'has an empty part'],
  [/(^|\/)\.|\.lock(\/|$)|\.$/, 'has a part that starts with "." or ends in "." or ".lock"'],
  [/^.{201}/, 'is longer than 200 characters'],
];

export const branchName = unless(text, (branch) => {
  const fault = FAULTS.find(([pattern]) => pattern.test(branch))?.[1];
  return fault && `is ${quoted(branch)}, which ${fault}. Give it a plain git branch name.`;
});

/** Whether one would be the other, or its folder, on a disk that ignores letter case. */
export function branchesCollide(first: string, second: string): boolean {
  const [a, b] = [`${first.toLowerCase()}/`, `${second.toLowerCase()}/`];
  return a.startsWith(b) || b.startsWith(a);
}
