import { execaSync } from 'execa';
import { readUserFile } from '../../../adapters/system/user-file.js';
import { validationError } from '../../../domain/engine/errors.js';

/** Opens the file in the person's editor, and gives what they saved. */
export async function edited(file: string): Promise<string> {
  const editor = [process.env.VISUAL, process.env.EDITOR].find((one) => one?.trim()) ?? 'vi';
  // As with git, the variable is a shell command. Blocking keeps Liza from reading the editor's keys.
  const { failed } = execaSync('/bin/sh', ['-c', `${editor} "$1"`, 'editor', file], {
    stdio: 'inherit',
    reject: false,
  });
  if (!failed) return (await readUserFile(file)) ?? '';
  const message = `The editor (${editor}) failed, so nothing was changed. VISUAL or EDITOR names it.`;
  throw validationError(message);
}
