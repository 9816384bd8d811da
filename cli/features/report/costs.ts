import { dollars, sumUsage, type Usage } from '../../../domain/engine/budget/usage.js';
import { markup, type Content, type Markup } from './markup.js';
import { percent, section, timeAxis } from './parts.js';
import { LIMITS, type Cost, type Report } from './report.js';
import { priceOf } from './words.js';

const PLOT = { width: 600, height: 100 };

function overTime({ payments, usage }: Cost): Markup {
  const [first, last] = [payments[0]?.[0] ?? 0, payments.at(-1)?.[0] ?? 0];
  // Room on both sides, so that the first and the last step show.
  const margin = Math.max(1000, (last - first) / 30);
  const [from, to] = [first - margin, last + margin];
  const levels = new Map<number, string>();
  let sum = 0;
  for (const [time, usd] of payments) {
    sum += usd;
    const x = Math.round((PLOT.width * (time - from)) / (to - from));
    levels.set(x, (PLOT.height * (1 - sum / usage.costUsd)).toFixed(1));
  }
  const steps = [...levels].map(([x, y]) => `H${x}V${y}`).join('');
  const line = `M0 ${PLOT.height}${steps}H${PLOT.width}`;
  const scale = [1, 0.5, 0].map((share) => markup`<span>${dollars(share * usage.costUsd)}</span>`);
  return markup`<div class="card whole"><h3>Spent so far</h3><div class="plot"><div class="scale">${scale}</div><svg role="img" aria-label="Cost over time" viewBox="0 0 ${PLOT.width} ${PLOT.height}" preserveAspectRatio="none"><path class="rule" d="M0 0H${PLOT.width}M0 ${PLOT.height / 2}H${PLOT.width}"/><path class="area" d="${line}V${PLOT.height}Z"/><path class="curve" d="${line}"/></svg><span></span>${timeAxis(from, to)}</div></div>`;
}

function bars(title: string, groups: [string, Usage][]): Markup {
  const rest = groups.slice(LIMITS.bars);
  const rows = groups.slice(0, LIMITS.bars);
  if (rest.length) rows.push([`${rest.length} more`, sumUsage(rest.map(([, usage]) => usage))]);
  const most = Math.max(...rows.map(([, { costUsd }]) => costUsd));
  return markup`<div class="card"><h3>${title}</h3><ul class="bars">${rows.map(
    ([name, usage]) =>
      markup`<li><div class="split"><span>${name}</span><span class="amount">${priceOf(usage)}</span></div><svg aria-hidden="true"><rect width="${percent(usage.costUsd / most)}" height="6" rx="3"/></svg></li>`,
  )}</ul></div>`;
}

export function costs({ cost }: Report): Content {
  if (!cost.usage.costUsd) return undefined;
  const groups = Object.entries(cost.by).map(([name, some]) => bars(`By ${name}`, some));
  return section('cost', 'Cost', markup`<div class="costs">${overTime(cost)}${groups}</div>`);
}
