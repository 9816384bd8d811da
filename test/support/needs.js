import which from 'which';

/** Skips `test` on a machine that lacks `program`. CI installs each, and lets nothing skip. */
export function needs(test, program, path = process.env.PATH) {
  if (!which.sync(program, { path, nothrow: true })) test.skip();
}
