import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
} from 'node:fs';
import { addToJournal, readJournal } from '../../adapters/mailbox/journal.js';
import {
  type MailboxReply,
  post,
  replyPath,
  requestIdOf,
  requestPath,
  TOO_LARGE,
} from '../../adapters/mailbox/letters.js';
import type { Fields } from '../../domain/engine/task/request-fields.js';
import {
  type Caller,
  closingRequest,
  type JournalEntry,
  MAX_REQUEST_BYTES,
} from '../../domain/requests/agent-request.js';
import type { Lookups } from '../../domain/requests/board-digest.js';
import { judgeRequest, type Refusal, type Ruling } from '../../domain/requests/mailbox-rules.js';
import { ignoredNotice } from './ignored-notice.js';
import { lookupsIn } from './lookups.js';
import { objectionsTo } from './objections.js';

const refusal = (message: string): Refusal => ({ outcome: 'refused', code: 'validation', message });

/** The agent may swap the file for a link or a pipe at any moment, or go on writing to it. */
function readRequestFile(path: string): { content: unknown } | Refusal {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const { size } = fstatSync(file);
    if (size > MAX_REQUEST_BYTES) return refusal(TOO_LARGE);
    const bytes = Buffer.alloc(size);
    return { content: JSON.parse(bytes.toString('utf8', 0, readSync(file, bytes))) };
  } catch {
    return refusal('The request is not a readable JSON file. Send it with a liza command.');
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The runner's end of a mailbox. Only the holder of the job's lock may open one. */
export class MailboxServer {
  private readonly unremovable = new Set<string>();

  private constructor(
    private readonly folder: string,
    private readonly mailbox: string,
    private readonly caller: Caller,
    private readonly journal: JournalEntry[],
    private readonly lookups: Lookups,
    private readonly checkout: string,
  ) {}

  static async open(
    folder: string,
    mailbox: string,
    caller: Caller,
    checkout: string,
  ): Promise<MailboxServer> {
    const lookups = lookupsIn(checkout, caller.boardFile);
    return new MailboxServer(folder, mailbox, caller, await readJournal(folder), lookups, checkout);
  }

  get isClosed(): boolean {
    return closingRequest(this.journal) !== undefined;
  }

  /** Answers up to `limit` requests and counts them. One that cannot be journalled stays. */
  async answerWaiting(limit = Infinity): Promise<number> {
    this.mendMailbox();
    const ids = readdirSync(this.mailbox, { withFileTypes: true })
      .flatMap((entry) => (entry.isFile() ? (requestIdOf(entry.name) ?? []) : []))
      .filter((id) => !this.unremovable.has(id))
      .sort()
      .slice(0, limit);
    for (const id of ids) {
      // Once the agent is gone, nobody would hear an objection.
      const reply = await this.decide(id, limit !== Infinity);
      if (!reply) break;
      this.answer(id, reply);
    }
    return ids.length;
  }

  private mendMailbox(): void {
    const stats = lstatSync(this.mailbox, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) {
      rmSync(this.mailbox, { force: true });
      mkdirSync(this.mailbox);
    } else if ((stats.mode & 0o700) !== 0o700) {
      chmodSync(this.mailbox, 0o700);
    }
  }

  /** Undefined while a submission is being looked at. */
  private async decide(id: string, mayObject: boolean): Promise<MailboxReply | undefined> {
    // An earlier runner journalled it and died before it had tidied up.
    if (this.journal.some((entry) => entry.id === id)) return { outcome: 'accepted' };
    const file = readRequestFile(requestPath(this.mailbox, id));
    const ruling: Ruling =
      'content' in file
        ? judgeRequest(file.content, this.caller, this.journal, this.lookups)
        : file;
    if (ruling.outcome === 'refused') return ruling;
    if (ruling.outcome === 'accepted') {
      const { request } = ruling;
      const { snapshot } = 'content' in file ? (file.content as Fields) : {};
      if (mayObject && request.command === 'submit-for-review' && typeof snapshot === 'string') {
        const answer = await objectionsTo(this.folder, id, { snapshot, request });
        if (!answer) return undefined;
        if (answer.objections) return refusal(answer.objections);
      }
      const entry = { id, time: new Date().toISOString(), request: ruling.request };
      await addToJournal(this.folder, this.journal.length + 1, entry);
      this.journal.push(entry);
    }
    if (ruling.request.command !== 'submit-for-review') return { outcome: 'accepted' };
    return { outcome: 'accepted', notice: await ignoredNotice(this.checkout, this.caller) };
  }

  private answer(id: string, reply: MailboxReply): void {
    try {
      post(replyPath(this.mailbox, id), JSON.stringify(reply));
      rmSync(requestPath(this.mailbox, id), { force: true });
    } catch {
      // Junk in the way or a full disk. The journal is right, and the agent is told to ask again.
      this.unremovable.add(id);
    }
  }
}
