import { join } from 'node:path';
import { chooseAgents, nameOf } from '../../adapters/project/choose-agents.js';
import { writeJson } from '../../adapters/system/files.js';
import { BudgetSpent } from '../../domain/budget/command-runs.js';
import { usageError } from '../../domain/engine/errors.js';
import type { Case } from '../../domain/evaluation/case.js';
import type { AgentChoice, Config } from '../../domain/settings.js';
import { quoted } from '../../domain/wording.js';
import { builtInCases } from '../features/eval/cases.js';
import { type EvalPlan, Evaluation, examConfig, runsIn } from '../features/eval/evaluation.js';
import { attemptLine, planLines, reportRow, reportText } from '../features/eval/output.js';
import {
  agentSetupOf,
  asConfigured,
  configAround,
  dollarsIn,
  onInterruption,
  projectAround,
  unlessAgreed,
} from '../features/spending/paid-runs.js';
import { openPaidSteps } from '../features/spending/paid-steps.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { defaultNumberFlag, dollarsFlag, repeatedFlag, switchFlag } from '../shared/flags.js';
import { choiceIn } from '../shared/provider-choice.js';

export default class Eval extends LizaCommand<typeof Eval> {
  static override summary = 'Measure your models on small tasks and on probes of the contract.';
  static override description = 'It states the cost, asks, and then spends tokens.';
  static override examples = [
    'liza eval --dry-run',
    'liza eval --agent claude/haiku --agent codex --repeat 3 --max-usd 10',
  ];
  static override flags = {
    agent: repeatedFlag('PROVIDER', 'provider or provider/model. Repeat to compare.', {
      aliases: ['provider'],
    }),
    case: repeatedFlag('NAMES', 'Only these cases, or all tasks or probes.', { delimiter: ',' }),
    repeat: defaultNumberFlag('Runs of each case.', 1, { min: 1, max: 100 }),
    'max-usd': dollarsFlag('The most that all runs may spend.', '20'),
    'max-run-usd': dollarsFlag('The most that one run may spend.', '1'),
    'dry-run': switchFlag('State the cost, and run nothing.'),
    yes: switchFlag('Spend without asking.', { char: 'y' }),
  };

  protected async perform(): Promise<Outcome> {
    const { flags } = this;
    const plan = await this.plan();
    const place = await projectAround(this.place());
    const lines = await planLines(plan, Boolean(place));
    const cases = plan.cases.map(({ name }) => name);
    const unrun = { ran: false, plan: lines, planned: runsIn(plan), cases };
    if (flags['dry-run']) {
      const text = [...lines, `Cases: ${cases.join(', ')}`].join('\n');
      return { result: unrun, text, isAnswer: true };
    }
    const declined = await unlessAgreed(lines, flags, unrun);
    if (declined) return declined;

    const steps = await openPaidSteps('eval', this.say, place);
    const evaluation = new Evaluation(plan, steps);
    const save = (): Promise<void> =>
      writeJson(join(evaluation.folder, 'results.json'), reportRow(evaluation));
    onInterruption(() => evaluation.stop());
    try {
      for await (const { tested, made, number } of evaluation.runs()) {
        await save();
        this.say(`${number}/${runsIn(plan)} ${nameOf(tested.choice)} ${attemptLine(made)}`);
      }
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      evaluation.cuts.add(error.message);
    } finally {
      await steps.close();
    }
    await save();
    const result = reportRow(evaluation);
    return { result, text: reportText(evaluation), isAnswer: true, needsPerson: !result.complete };
  }

  private async plan(): Promise<EvalPlan> {
    const capUsd = dollarsIn(this.flags['max-usd'], '--max-usd');
    const runUsd = dollarsIn(this.flags['max-run-usd'], '--max-run-usd');
    const cases = this.cases();
    const { root, config: own } = await configAround(this.place());
    const config = await examConfig(own);
    const choices = await this.choices(config, root);
    const distinct = new Map(choices.map((choice) => [nameOf(choice), choice]));
    const setups = await Promise.all(
      [...distinct.values()].map((it) => agentSetupOf(it, config, root)),
    );
    return { setups, cases, repeat: this.flags.repeat, capUsd, runUsd };
  }

  private cases(): Case[] {
    const all = builtInCases();
    const asked = this.flags.case?.map((name) => name.toLowerCase());
    const namesOf = ({ name, kind }: Case): string[] => [name, `${kind}s`];
    const unknown = asked?.find((name) => !all.flatMap(namesOf).includes(name));
    if (unknown === undefined)
      return all.filter((one) => asked?.some((name) => namesOf(one).includes(name)) ?? true);
    const names = all.map(({ name }) => name).join(', ');
    throw usageError(
      `There is no case ${quoted(unknown)}. Use tasks, probes, or one of: ${names}.`,
    );
  }

  private async choices(config: Config, root = '.'): Promise<AgentChoice[]> {
    if (!this.flags.agent) {
      const { installed } = await chooseAgents(config, root);
      return installed.roles.coder ?? installed.doer;
    }
    return this.flags.agent.map((name) => asConfigured(config, choiceIn(name, '--agent')));
  }
}
