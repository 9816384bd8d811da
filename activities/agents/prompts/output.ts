import type { Step } from '../../../adapters/runs/step.js';
import { fullText, storedFile } from '../../../adapters/store/texts.js';
import { outputOf, type Route } from '../../../domain/engine/role-pair.js';
import {
  clipped,
  fenced,
  oneLine,
  paragraphs,
  type PromptPart,
} from '../../../domain/prompt-text.js';
import { passage } from './prompt.js';

const OUTPUT_BYTES = 24_000;

function receiverOf({ settings: { pipeline } }: Step, { to }: Route): string {
  const doer = pipeline?.['role-pairs'][to]?.doer;
  return oneLine((doer && (pipeline?.roles[doer]?.['display-name'] || doer)) ?? to, 100);
}

function routesOf({ task }: Step): { usual: Route[]; coding?: Route } {
  const routes = task.pair.routes?.filter(({ cardinality }) => cardinality === 'per-subtask') ?? [];
  const coding = routes.find(({ when }) => when === 'coding-allocation');
  return { usual: routes.filter((route) => route !== coding), coding };
}

function leadsTo(step: Step, routes: Route[]): string {
  const receivers = [...new Set(routes.map((route) => receiverOf(step, route)))];
  return receivers.length
    ? `each entry becomes a task for the ${receivers.join(' and the ')}`
    : 'the entries are kept for a person to read';
}

/** What a doer is to hand over, and what becomes of it. */
export function outputRules(step: Step): PromptPart {
  const { pair } = step.task;
  const kind = outputOf(pair);
  if (!kind) return undefined;
  const { usual, coding } = routesOf(step);
  return paragraphs([
    passage(kind, { text: leadsTo(step, usual) }),
    coding && passage('coding-allocation', { text: receiverOf(step, coding) }),
    passage('output-format'),
    pair.outputRef && passage('output-ref', { text: pair.outputRef }),
  ]);
}

const entriesOf = ({ project, task }: Step): Record<string, unknown>[] =>
  JSON.parse(fullText(project, task.output ?? '[]')) as Record<string, unknown>[];

/** The entries under the numbers that `depends_on` uses. */
export function outputText(step: Step): string {
  const { project, task } = step;
  const lines = entriesOf(step).map((entry, at) => `${at}: ${JSON.stringify(entry)}`);
  const whole = lines.join('\n');
  const shown = clipped(whole, OUTPUT_BYTES);
  const file = shown !== whole && task.output && storedFile(project, task.output);
  return paragraphs([
    fenced(shown || '[]'),
    file && `That is only the start. Read all ${lines.length} entries in ${file}.`,
  ]);
}

export function outputToJudge(step: Step): PromptPart {
  const kind = outputOf(step.task.pair) ?? (step.task.output ? 'subtasks' : undefined);
  if (!kind) return undefined;
  const entries = entriesOf(step);
  if (kind === 'findings' && !entries.length) return passage('judge-clean');
  const { usual, coding } = routesOf(step);
  const routes = coding && entries[0]?.coding_allocation ? [coding] : usual;
  return passage(`judge-${kind}`, { leads: leadsTo(step, routes), text: outputText(step) });
}
