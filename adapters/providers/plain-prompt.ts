const AT_SIGNS =
  'A backslash has been put before every at sign in this message. It is no part of the text.\n\n';

/**
 * For a CLI that runs a leading /command and puts a file in the place of an @word, and cannot be
 * told not to. It searches for files by part of their name, so no at sign is safe.
 */
export function plainPrompt(prompt: string): string {
  if (prompt.includes('@')) return AT_SIGNS + prompt.replaceAll('@', '\\@');
  return /^\s*[/?!]/.test(prompt) ? `The message follows.\n\n${prompt}` : prompt;
}
