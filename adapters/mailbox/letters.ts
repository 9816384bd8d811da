import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Refusal } from '../../domain/requests/mailbox-rules.js';

// What both ends of a mailbox agree on. Every agent command loads this, so it imports little.

export type MailboxReply = { outcome: 'accepted'; notice?: string } | Refusal;

export const TOO_LARGE = 'The request is over the limit of 1 MB. Shorten it and send it again.';

const randomWord = (): string => Math.random().toString(36).slice(2);

/** Ids sort by time, which is the order in which waiting requests are handled. */
export const newRequestId = (): string => `${Date.now()}-${randomWord()}`;

export const requestIdOf = (name: string): string | undefined =>
  /^([\w-]{1,64})\.request$/.exec(name)?.[1];

export const requestPath = (mailbox: string, id: string): string => join(mailbox, `${id}.request`);

export const replyPath = (mailbox: string, id: string): string => join(mailbox, `${id}.reply`);

/** The file appears whole, and a link that lies at `path` is replaced, never followed. */
export function post(path: string, text: string): void {
  const draft = `${path}.${randomWord()}.tmp`;
  try {
    writeFileSync(draft, text, { flag: 'wx' });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
