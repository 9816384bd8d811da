import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { logOfWork, messageAmong, plainMessage, subjectOf } from '../../domain/commit-message.js';
import { validationError } from '../../domain/engine/errors.js';

const PATIENCE_MS = 60_000;

/** Tells a doer while it can still mend it. What counts is the gate, which runs the hook again. */
export function assertHookTakes(given: string | undefined, task: string, mailbox: string): void {
  const {
    LIZA_COMMIT_HOOK: hook = '',
    LIZA_COMMIT_MESSAGE: kept,
    LIZA_BASE_COMMIT: base = 'HEAD',
  } = process.env;
  const git = (...args: string[]): string =>
    spawnSync('git', args, { encoding: 'utf8' }).stdout ?? '';
  const own = given?.trim() || kept || messageAmong(git(...logOfWork('HEAD', base)));
  const message = own ?? plainMessage(task);
  const file = join(mailbox, 'COMMIT_EDITMSG');
  writeFileSync(file, `${message}\n`);
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', '"$0" "$1"', hook, file], {
    cwd: git('rev-parse', '--show-toplevel').trim() || undefined,
    env: { ...process.env, HUSKY: '1' },
    encoding: 'utf8',
    timeout: PATIENCE_MS,
  });
  rmSync(file, { force: true });
  if (!status) return;
  const cause = own
    ? `refuses the message ${JSON.stringify(subjectOf(own))}`
    : 'wants a message in its own form';
  const said = `${stdout}${stderr}`.trim().slice(-2000);
  throw validationError(
    `Nothing was submitted: this repository's commit-msg hook ${cause}. ${said && `\n${said}\n`}` +
      `Look at git log, then run: liza submit-for-review ${task} --message "…"`,
  );
}
