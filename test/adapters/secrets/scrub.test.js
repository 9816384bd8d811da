import assert from 'node:assert/strict';
import { readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readJournal } from '#dist/adapters/mailbox/journal.js';
import { jobFiles, jobResult } from '#dist/adapters/jobs/job.js';
import { redactorFor } from '#dist/adapters/secrets/redactor.js';
import { scrubFiles, scrubJob } from '#dist/adapters/secrets/scrub.js';
import { WINDOW_LENGTH } from '#dist/adapters/secrets/windows.js';
import { DOER, mailboxOf, useJobs } from '#support/jobs.js';
import { githubToken, noise, privateKey } from '#support/made-up-secrets.js';
import { createRepository } from '#support/repository.js';

describe('scrubbing logs', () => {
  const createJob = useJobs();
  const canary = `é${noise(20, 'canary')}`;
  let repo, redactor, log;
  before(async () => {
    repo = await createRepository();
    await repo.write({ '.env': `CANARY_TOKEN=${canary}\n` });
    redactor = await redactorFor(repo.root);
    log = join(repo.root, 'log');
  });
  after(() => repo.remove());

  it('finds secrets wherever a chunk or a window ends', async () => {
    const secrets = [
      ['', githubToken()],
      ['', privateKey()],
      ['', canary],
      ['SECRET_ACCESS_KEY=', noise(40)],
    ];
    for (const [name, secret] of secrets) {
      const around = (middle) =>
        [WINDOW_LENGTH - 32 * 1024, WINDOW_LENGTH].map((edge) => {
          const lead = ' '.repeat(WINDOW_LENGTH + edge - 10);
          return `${lead}${name}${middle}${' '.repeat(100_000)}${name}${middle}`;
        });
      for (const [at, text] of around(secret).entries()) {
        await writeFile(log, text);
        await scrubFiles([log], redactor);
        assert.ok((await readFile(log, 'utf8')) === around('[redacted]')[at], secret);
      }
    }
  });

  it('keeps every other byte, and the permissions', async () => {
    const file = join(repo.root, 'binary');
    const bytes = (middle) => Buffer.from(`\xff\0\xe9${middle}\xc3\r\n`, 'latin1');
    await writeFile(file, bytes(githubToken()), { mode: 0o600 });
    await scrubFiles([file], redactor);
    assert.deepEqual(await readFile(file), bytes('[redacted]'));
    assert.equal((await stat(file)).mode & 0o777, 0o600);
  });

  it('leaves alone a clean file, a missing one and what a link leads to', async () => {
    await writeFile(log, 'All is well.\n');
    await symlink('.env', join(repo.root, 'link'));
    const { ino } = await stat(log);
    await scrubFiles([join(repo.root, 'none'), log, join(repo.root, 'link')], redactor);
    assert.equal((await stat(log)).ino, ino);
    assert.equal(await readFile(join(repo.root, 'link'), 'utf8'), `CANARY_TOKEN=${canary}\n`);
  });

  it('leaves no secret in a job that printed one in two writes, and the job readable', async () => {
    const script = `read -r s; printf %s "\${s%??????}"; printf '%s\\n' "\${s#"\${s%??????}"}"
      echo "$s" >&2; echo "$s" > "$LIZA_MAILBOX/note"
      liza mark-blocked sum --reason "It is $s" --questions "Why?"`;
    const job = createJob(script, { stdin: `${canary}\n`, ...mailboxOf(DOER) });
    const result = await job.run();
    await writeFile(join(job.folder, 'stdout.0123abcd.scrubbing'), 'Left by a crash');
    await scrubJob(job.folder, redactor);

    const entries = await readdir(job.folder, { recursive: true });
    for (const entry of entries) {
      const text = await readFile(join(job.folder, entry), 'utf8').catch(() => '');
      assert.ok(!text.includes(canary) && !entry.endsWith('.scrubbing'), entry);
    }
    assert.match(await readFile(jobFiles(job.folder).stdout, 'utf8'), /^\[redacted\]\n/);
    assert.equal((await readJournal(job.folder))[0].request.reason, 'It is [redacted]');
    assert.deepEqual(await jobResult(job.folder), result);
    assert.deepEqual(await job.run(), result);
  });
});
