import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shellWord } from '#src/domain/engine/text.js';

const LOADERS = ['/lib64/ld-linux-x86-64.so.2', '/lib/ld-linux-aarch64.so.1'];

const binary = process.env.LIZA_TEMPORAL_BIN;
const canLoad = (path) => existsSync(path) && spawnSync(path, ['--verify', binary]).status === 0;
const loader = binary && LOADERS.find(canLoad);

/**
 * The real binary, behind a script in `folder` that makes it cheaper to start. A server takes a
 * checksum of its process's executable, over 500 MB, and started by the loader it takes the loader's.
 */
export async function temporalIn(folder) {
  if (!binary) return undefined;
  const script = join(folder, 'temporal');
  const command = [loader ?? [], binary].flat().map(shellWord).join(' ');
  // With several servers on few cores, a second thread only spins.
  await writeFile(script, `#!/bin/sh\nGOMAXPROCS=1 exec ${command} "$@"\n`, { mode: 0o755 });
  return script;
}
