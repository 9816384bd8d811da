import type { TicketRecord } from '../../domain/tickets/intake.js';
import type { TicketProgress } from '../../domain/tickets/progress.js';
import { sha256 } from '../store/texts.js';
import type { TicketInbox } from './inbox.js';

export const COMMENT_MARK = 'Liza keeps this comment up to date';

/** Makes the ticket's one comment say this. */
export async function keepComment(
  inbox: TicketInbox,
  record: TicketRecord,
  progress: TicketProgress,
): Promise<void> {
  const { tracker, config } = inbox;
  const { ticket, comment } = record;
  const hash = sha256(JSON.stringify(progress.blocks)).slice(0, 16);
  if (hash === comment.hash) return;
  if (!config.progressComments && !progress.isUrgent && !comment.tried) return;

  const body = [...progress.blocks, { text: `${COMMENT_MARK} (${comment.token}).` }];
  if (comment.tried && !comment.id) {
    const all = await tracker.comments(ticket);
    comment.id = all.find((one) => one.body.includes(comment.token))?.id;
  }
  if (!comment.id || !(await tracker.editComment(ticket, comment.id, body))) {
    Object.assign(comment, { tried: true, id: undefined });
    await inbox.save(record);
    comment.id = await tracker.comment(ticket, body);
  }
  comment.hash = hash;
  await inbox.save(record);
}
