import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const canMountDisks = spawnSync('unshare', ['-rm', 'true']).status === 0;

/**
 * Mounts a tmpfs on `folder` in a mount namespace of its own, which lasts until `close`. Programs
 * see it when started after the words of `enter`, and this process sees it at `outside`.
 */
export async function smallDisk(folder, options) {
  mkdirSync(folder, { recursive: true });
  const script = 'mount -t tmpfs -o "$1" none "$2" && echo mounted && read -r _';
  const holder = spawn('unshare', ['-rm', 'sh', '-c', script, 'sh', options, folder], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  await once(holder.stdout, 'data');
  const outside = `/proc/${holder.pid}/root${folder}`;
  return {
    outside,
    enter: (cwd = '/') => [
      ...['nsenter', '-t', String(holder.pid), '-U', '-m', '--preserve-credentials'],
      ...['sh', '-c', 'cd "$0" && exec "$@"', cwd],
    ],
    /** Takes the last byte, and gives the file that holds it. */
    fill() {
      const file = join(outside, 'filler');
      try {
        for (;;) writeFileSync(file, Buffer.alloc(2 ** 22), { flag: 'a' });
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
      return file;
    },
    close: () => holder.stdin.end(),
  };
}
