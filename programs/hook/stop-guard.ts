import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { closingRequest, readJournal } from '../../adapters/mailbox/journal.js';
import { requestIdOf } from '../../adapters/mailbox/letters.js';

const REMINDER =
  "Liza's stop guard: no closing command has been accepted, so this run would count for nothing. " +
  'Finish, then run the closing command that your instructions give. If you cannot finish, run: ' +
  'liza mark-blocked "$LIZA_TASK" --reason "…"';

/** Refuses once in a run, whatever the CLI says of earlier stops, so that it can never loop. */
export async function stopRefusal(mailbox: string): Promise<string | undefined> {
  const mark = join(mailbox, 'stop-refused');
  if (existsSync(mark)) return undefined;
  // Listed first: a request leaves the mailbox only after it is in the journal.
  const isWaiting = readdirSync(mailbox).some((name) => requestIdOf(name));
  if (isWaiting || closingRequest(await readJournal(dirname(mailbox)))) return undefined;
  writeFileSync(mark, '', { flag: 'wx' });
  return REMINDER;
}
