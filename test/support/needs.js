import { spawnSync } from 'node:child_process';
import which from 'which';

/** Skips `test` on a machine that lacks `program`. CI installs each, and lets nothing skip. */
export function needs(test, program, path = process.env.PATH) {
  if (!which.sync(program, { path, nothrow: true })) test.skip();
}

/** The same for what PATH cannot show, such as a module of Python or a toolchain behind a stand-in. */
export function needsToRun(test, command) {
  if (spawnSync(command, { shell: true }).status !== 0) test.skip();
}
