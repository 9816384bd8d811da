import type { NewTask } from '../../domain/engine/task/task.js';
import { placeDraft } from '../../domain/input/pipeline/graph.js';
import { rolePairOf } from '../../domain/input/pipeline/pipeline.js';
import { taskIdFrom } from '../../domain/input/task-id.js';
import { clipped, oneLine, paragraphs, titled } from '../../domain/prompt-text.js';
import type { Delivery } from '../../domain/pulls/delivery.js';
import { criteriaIn, visibleText } from '../../domain/tickets/reading.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { isListed } from '../../domain/tickets/trust.js';
import { readPipeline } from '../project/user-config.js';
import type { Settings } from '../records/settings.js';
import { storeText } from '../store/texts.js';
import { COMMENT_MARK } from './comment.js';
import type { TicketInbox } from './inbox.js';

const MOST_COMMENTS = 10;
const COMMENT_BYTES = 2000;
const NO_PRIORITY = 5;

export function deliveryOf({ config, baseBranch }: Settings, id: string): Delivery {
  const { validation_failed, agent_stuck } = config.reactions;
  const branch = `${config.pr.branchPrefix}${id}`;
  return { branch, base: baseBranch, reactions: { validation_failed, agent_stuck } };
}

/** Quoted, so that a checklist in one is not taken for the ticket's criteria. */
async function commentsOn({ tracker, config }: TicketInbox, ticket: Ticket): Promise<string[]> {
  const { trustedAuthors } = config;
  const all = ticket.hasComments === false ? [] : await tracker.comments(ticket);
  return all
    .filter(({ author }) => !trustedAuthors || isListed(author, trustedAuthors))
    .filter(({ body }) => !body.includes(COMMENT_MARK))
    .slice(-MOST_COMMENTS)
    .map(({ author, body }) => `${author[0] ?? 'Somebody'}: ${visibleText(body)}`)
    .map((text) => clipped(text, COMMENT_BYTES).replace(/^/gm, '> '));
}

function freeId({ ledger, claimed, records }: TicketInbox, ticket: Ticket): string {
  // An earlier task's branch may still be on the remote, though the task was deleted.
  const earlier = [...claimed, records.get(ticket.key)].flatMap((one) => one?.claim?.task ?? []);
  const taken = new Set([...ledger.ids(), ...earlier].map((id) => id.toLowerCase()));
  const stem = taskIdFrom(`${ticket.key} ${visibleText(ticket.title)}`);
  let id = stem;
  for (let number = 2; taken.has(id); number += 1) id = `${stem}-${number}`;
  return id;
}

export async function taskFor(
  inbox: TicketInbox,
  ticket: Ticket,
  after: string[],
): Promise<NewTask> {
  const { project } = inbox.ledger;
  const { settings } = inbox;
  const { key, url } = ticket;
  const title = oneLine(visibleText(ticket.title), 1000) || `Ticket ${key}`;
  const criteria = criteriaIn(ticket.body);
  const description = paragraphs([
    title,
    visibleText(ticket.body),
    titled('Comments on the ticket:', paragraphs(await commentsOn(inbox, ticket))),
  ]);
  const doneWhen =
    criteria.map((one) => `- ${one}`).join('\n') || 'What the ticket asks for is done.';
  const id = freeId(inbox, ticket);
  const pipeline = settings.pipeline ?? (await readPipeline(project.root));
  const priority = ticket.priority ?? NO_PRIORITY;
  const { rolePair, ...draft } = placeDraft(pipeline, {
    ...{ id, description, doneWhen, priority, type: 'coding', dependsOn: [] },
  });
  return {
    ...draft,
    pair: rolePairOf(pipeline, rolePair),
    description: await storeText(project, description),
    doneWhen: await storeText(project, doneWhen),
    delivery: { ...deliveryOf(settings, id), ticket: { key, url }, ...(after.length && { after }) },
  };
}
