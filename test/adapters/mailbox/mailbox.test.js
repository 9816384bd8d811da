import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readJournal } from '#dist/adapters/mailbox/journal.js';
import { sendRequest } from '#dist/adapters/mailbox/send.js';
import { post } from '#dist/adapters/mailbox/letters.js';
import { DOER, eventually, HOLD, mailboxOf, useJobs } from '#support/jobs.js';

const SUBMIT = { command: 'submit-for-review', task: 'sum' };
const note = (intent) => ({
  command: 'write-checkpoint',
  task: 'sum',
  intent,
  validationPlan: 't',
});
const journalOf = async (job) =>
  (await readJournal(job.folder)).map(({ request }) => request.intent ?? request.command);
const drop = (job, id, text) => post(join(job.mailbox, `${id}.request`), text);
async function replyTo(job, id) {
  const path = join(job.mailbox, `${id}.reply`);
  await eventually(() => existsSync(path));
  return JSON.parse(readFileSync(path, 'utf8'));
}

describe('the mailbox', () => {
  const createJob = useJobs();
  const startAgent = async (script = '') => {
    const job = createJob(`${script}\necho $$ > pid; ${HOLD}`, mailboxOf(DOER));
    await job.start();
    await job.process('pid');
    return job;
  };

  it('journals concurrent requests before it answers, with no caller alive', async () => {
    const job = await startAgent();
    const intents = Array.from({ length: 12 }, (_, index) => `note ${index}`);
    await Promise.all(
      intents.map(async (intent) => {
        await sendRequest(job.mailbox, note(intent), 60_000);
        assert.ok((await journalOf(job)).includes(intent));
      }),
    );
    assert.deepEqual((await journalOf(job)).sort(), intents.sort());
  });

  it('keeps an unanswered request for the next runner, and says so', async () => {
    const job = await startAgent();
    await job.killRunner();
    await assert.rejects(sendRequest(job.mailbox, SUBMIT, 50), /stays in the mailbox/);
    await assert.rejects(sendRequest(job.mailbox, SUBMIT, 50), { code: 'server' });
    job.release();
    await job.run();
    assert.deepEqual(await journalOf(job), ['submit-for-review']);
  });

  it('does not journal twice a request that a dying runner left behind', async () => {
    const job = await startAgent();
    drop(job, '1', JSON.stringify(note('once')));
    await replyTo(job, '1');
    await job.killRunner();
    rmSync(join(job.mailbox, '1.reply'));
    drop(job, '1', JSON.stringify(note('once')));
    job.release();
    await job.run();
    assert.deepEqual(await replyTo(job, '1'), { outcome: 'accepted' });
    assert.deepEqual(await journalOf(job), ['once']);
  });

  it('handles a request that is written in the last moment', async () => {
    const send = `echo '${JSON.stringify(SUBMIT)}' > r; mv r "$LIZA_MAILBOX/1.request"`;
    const job = await startAgent(`leave() { ${send}; exit; }; trap leave TERM`);
    job.stop();
    await job.run();
    assert.deepEqual(await journalOf(job), ['submit-for-review']);
  });

  it('gives no answer while the journal cannot be written', async () => {
    const job = await startAgent();
    writeFileSync(join(job.folder, 'journal'), 'in the way');
    await assert.rejects(sendRequest(job.mailbox, SUBMIT, 300), /did not answer/);
    rmSync(join(job.folder, 'journal'));
    await eventually(() => !readdirSync(job.mailbox).some((name) => name.endsWith('.request')));
    assert.deepEqual(await journalOf(job), ['submit-for-review']);
  });

  it('is not harmed by junk, links, pipes or huge files', async () => {
    const job = await startAgent(`
      echo '${JSON.stringify(note('linked'))}' > outside; echo mine > precious; work=$PWD
      (cd "$LIZA_MAILBOX"; mkfifo a.request; mkdir b.request c.reply; echo > notes.txt
       ln -s "$work/outside" d.request; ln -s "$work/precious" e.reply)`);
    drop(job, 'c', 'null');
    drop(job, 'e', '{"command":');
    drop(job, 'f', JSON.stringify(note('x'.repeat(1024 * 1024))));
    assert.match((await replyTo(job, 'f')).message, /limit of 1 MB/);
    assert.match((await replyTo(job, 'e')).message, /not a readable JSON file/);
    await sendRequest(job.mailbox, SUBMIT, 60_000);
    job.release();
    assert.deepEqual(await job.ending(), { type: 'exited', code: 0 });
    assert.deepEqual(
      [await journalOf(job), job.read('precious')],
      [['submit-for-review'], 'mine\n'],
    );
  });

  it('is made anew when the agent puts a link in its place', async () => {
    const job = await startAgent();
    await job.killRunner();
    mkdirSync(job.path('elsewhere'));
    writeFileSync(job.path('elsewhere/1.request'), JSON.stringify(SUBMIT));
    rmSync(job.mailbox, { recursive: true });
    symlinkSync(job.path('elsewhere'), job.mailbox);
    job.release();
    await job.run();
    assert.deepEqual(
      [await journalOf(job), readdirSync(job.path('elsewhere'))],
      [[], ['1.request']],
    );
  });
});
