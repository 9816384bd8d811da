import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { execa } from 'execa';

// Where the file system can, these flags share the files' blocks in place of copying them.
const FLAGS = process.platform === 'darwin' ? ['-cRpf'] : ['-af', '--reflink=auto'];

/** Adds all that is in `from` to the folder `to`. `cp` is several times as quick as `fs.cp`. */
export async function copyInto(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  if (existsSync(from)) await execa('cp', [...FLAGS, `${from}/.`, to], { stdin: 'ignore' });
}
