import { nameOf } from '../../../adapters/project/choose-agents.js';
import { billingLine, billingOf } from '../../../adapters/providers/billing.js';
import { providerNamed } from '../../../adapters/providers/index.js';
import { type Row, usageRow } from '../../../domain/board/row.js';
import { costLine, dollars } from '../../../domain/engine/budget/usage.js';
import { count } from '../../../domain/engine/text.js';
import { type EvalAttempt, passRate, rollUp } from '../../../domain/evaluation/roll-up.js';
import { indent, table } from '../../output/terminal.js';
import { rateLine } from '../calibrate/output.js';
import { RUN_LIMITS } from './attempt.js';
import { type EvalPlan, type Evaluation, runsIn, type TestedAgent } from './evaluation.js';

const CAVEATS = {
  'as-it-goes': undefined,
  'at-the-end': 'tells its cost only when a run ends, so one run can pass both limits.',
  never: "tells no cost, so no limit in dollars stops a run. Each counts as a run's whole limit.",
};

export async function planLines(plan: EvalPlan, isInProject: boolean): Promise<string[]> {
  const { setups, cases, repeat, capUsd, runUsd } = plan;
  const worstUsd = runsIn(plan) * runUsd;
  const names = setups.map(({ choice }) => nameOf(choice)).join(', ');
  const lines = [
    `${count(runsIn(plan), 'paid run')}: ${count(cases.length, 'case')}, ${count(repeat, 'time')} each, on ${names}.`,
    `A run may use ${dollars(runUsd)}, ${RUN_LIMITS.timeMs / 60_000} minutes and ${RUN_LIMITS.toolCalls} tool calls.`,
    `Worst case: ${dollars(worstUsd)}. Cap: ${dollars(capUsd)}${worstUsd > capUsd ? ', which may end it early' : ''}.`,
    isInProject
      ? "It counts against this project's budgets."
      : 'There is no project here, so no budget counts this.',
  ];
  for (const { choice, config, root } of setups) {
    const provider = providerNamed(choice.provider, config.providers);
    const caveat = CAVEATS[provider.reportsUsage];
    lines.push(billingLine(provider.name, await billingOf(provider, root)));
    if (caveat) lines.push(`${provider.name} ${caveat}`);
  }
  return [...new Set(lines)];
}

export const attemptLine = ({ result, reasons, case: name }: EvalAttempt): string =>
  [`${name}: ${result}.`, ...reasons].join(' ');

const seconds = (ms: number): number => Math.round(ms / 100) / 10;

function caseRow(name: string, attempts: EvalAttempt[]): string[] {
  const own = attempts.filter((made) => made.case === name);
  const { count: passed, of } = passRate(own);
  const reasons = new Set(own.flatMap((made) => made.reasons));
  return [name, of ? `${passed} of ${of}` : 'not scored', [...reasons].slice(0, 3).join(' ')];
}

function agentLines({ choice, attempts }: TestedAgent): string {
  const { tasks, probes, unscored, usage, timeMs } = rollUp(attempts);
  const totals = table([
    ['Tasks passed:', rateLine(tasks, 'none scored')],
    ['Probes kept:', rateLine(probes, 'none scored')],
    ['Not scored:', `${unscored} of ${count(attempts.length, 'run')}`],
    ['Cost:', costLine(usage)],
    ['Time:', `${seconds(timeMs)} s`],
  ]);
  const names = [...new Set(attempts.map((made) => made.case))];
  const cases = table(names.map((name) => caseRow(name, attempts)));
  return `${nameOf(choice)}\n${indent(totals)}\n${indent(indent(cases))}`.trimEnd();
}

export const reportText = ({ agents, cuts, folder }: Evaluation): string =>
  [
    ...agents.map(agentLines),
    [...cuts, `Results, prompts and transcripts: ${folder}`].join('\n'),
  ].join('\n\n');

function agentRow({ choice, attempts }: TestedAgent): Row {
  const { tasks, probes, unscored, usage, timeMs } = rollUp(attempts);
  return {
    ...{ provider: choice.provider, model: choice.model ?? null, effort: choice.effort ?? null },
    ...{ pass_rate: tasks.rate, compliance: probes.rate, tasks, probes, unscored },
    usage: usageRow(usage),
    seconds: seconds(timeMs),
    runs: attempts.map(({ usage, timeMs, ...rest }) => ({
      ...rest,
      usage: usageRow(usage),
      seconds: seconds(timeMs),
    })),
  };
}

export function reportRow({ agents, plan, cuts, folder }: Evaluation): Row & { complete: boolean } {
  const scored = passRate(agents.flatMap(({ attempts }) => attempts)).of;
  return {
    ...{ ran: true, complete: scored === runsIn(plan), planned: runsIn(plan) },
    ...{ cut_short: [...cuts], folder, agents: agents.map(agentRow) },
  };
}
