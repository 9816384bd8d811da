import { count } from '../../../domain/engine/text.js';
import { markup, type Content, type Markup } from './markup.js';
import { linkTo, note, pullLink } from './parts.js';
import { landedIn, LIMITS, type ReportEntry, type ReportNeed, type Report } from './report.js';
import { costFacts, priceOf } from './words.js';

const card = (tone: string, title: string, figure: Content, body: Content): Markup =>
  markup`<article class="card answer ${tone}"><h2>${title}</h2><p class="figure">${figure}</p>${body}</article>`;

const list = (items: Markup[], most: number, none: string, rest: string): Content =>
  items.length
    ? [
        markup`<ul>${items.slice(0, most)}</ul>`,
        items.length > most && note(`${items.length - most} more ${rest}.`),
      ]
    : note(none);

const landedItem = (task: ReportEntry): Markup =>
  markup`<li class="split"><span>${linkTo(task)} ${task.summary} ${pullLink(task)}</span><span class="amount">${priceOf(task.usage)}</span></li>`;

function needItem({ task: id, reason, next }: ReportNeed, { tasks }: Report): Markup {
  const task = tasks.slice(0, LIMITS.listedTasks).find((one) => one.id === id);
  const head = task ? markup`${linkTo(task)} ${task.summary} ${pullLink(task)}` : id;
  return markup`<li>${head}<p class="words">${reason}</p>${next && markup`<code class="next">${next}</code>`}</li>`;
}

/** What landed, what needs a person, and what it cost. */
export function answers(report: Report): Markup {
  const { needs, tasks, cost } = report;
  const landed = landedIn(report);
  const facts = costFacts(report).map(
    ([name, value]) =>
      markup`<li class="split"><span>${name}</span><span class="amount">${value}</span></li>`,
  );
  return markup`<div class="answers">${[
    card(
      'good',
      'What landed',
      markup`${landed.length} <small>of ${count(tasks.length, 'task')}</small>`,
      list(landed.map(landedItem), LIMITS.landed, 'Nothing has landed.', 'are under Tasks'),
    ),
    card(
      needs.length ? 'warn' : 'quiet',
      'What needs you',
      needs.length,
      list(
        needs.map((need) => needItem(need, report)),
        LIMITS.needs,
        'Nothing needs you.',
        'are in liza status',
      ),
    ),
    card('busy', 'What it cost', priceOf(cost.usage), markup`<ul>${facts}</ul>`),
  ]}</div>`;
}
