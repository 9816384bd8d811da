import { existsSync, readFileSync, rmSync } from 'node:fs';
import {
  fileError,
  LizaError,
  messageOf,
  serverError,
  validationError,
} from '../../domain/engine/errors.js';
import { MAX_REQUEST_BYTES } from '../../domain/requests/agent-request.js';
import {
  type MailboxReply,
  newRequestId,
  post,
  replyPath,
  requestPath,
  TOO_LARGE,
} from './letters.js';

/**
 * The agent's end. It uses files alone: some sandboxes allow no socket and no child process.
 * Returns what Liza has to say beyond accepting the request.
 */
export async function sendRequest(
  mailbox: string,
  request: object,
  waitMs: number,
): Promise<string | undefined> {
  const text = JSON.stringify(request);
  if (Buffer.byteLength(text) > MAX_REQUEST_BYTES) throw validationError(TOO_LARGE);
  const id = newRequestId();
  try {
    post(requestPath(mailbox, id), text);
  } catch (error) {
    throw fileError(
      `Cannot write to this run's mailbox (${messageOf(error)}). ` +
        'Check that LIZA_MAILBOX is unchanged, that you may write there and that the disk has room.',
    );
  }

  const path = replyPath(mailbox, id);
  // Pauses are summed, not read off a clock, so that a machine's sleep does not use up the wait.
  for (let waited = 0; !existsSync(path);) {
    if (waited >= waitMs) {
      throw serverError(
        `Liza did not answer within ${waitMs / 1000} s. The request stays in the mailbox and ` +
          'is handled when Liza is back. Run the same command again to see its answer.',
      );
    }
    const pause = waited < 200 ? 2 : 50;
    await new Promise((resolve) => setTimeout(resolve, pause));
    waited += pause;
  }
  const reply = JSON.parse(readFileSync(path, 'utf8')) as MailboxReply;
  rmSync(path, { force: true });
  if (reply.outcome === 'refused') throw new LizaError(reply.code, reply.message);
  return reply.notice;
}
