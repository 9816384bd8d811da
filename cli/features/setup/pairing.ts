import { providerNamed } from '../../../adapters/providers/index.js';
import { notInstalled, programOf } from '../../../adapters/providers/installed.js';
import type { Outcome } from '../../shared/base.js';
import { carryOut } from './carry-out.js';
import type { SetupFlags } from './flags.js';
import { offerSkills } from './pack-changes.js';
import { planSetup } from './plan-setup.js';
import { addRepositoryFiles } from './repository-files.js';
import { fileLines, reportOf } from './setup-report.js';
import type { Answers } from './wizard.js';

interface Paired extends Outcome {
  result: { written: string[]; kept: string[]; setup: unknown };
}

async function missingPrograms(clis: string[], root: string): Promise<string[]> {
  const lines: string[] = [];
  for (const provider of clis.map((cli) => providerNamed(cli, {}))) {
    if (!(await programOf(provider, root))) lines.push(notInstalled(provider));
  }
  return lines;
}

/** Refuses what cannot be done now, and gives the function that does the rest. */
export async function planPairing(
  answers: Answers,
  root: string,
  flags: SetupFlags,
): Promise<() => Promise<Paired>> {
  const setup = await planSetup(answers);
  const isDryRun = flags['dry-run'];
  return async () => {
    if (!isDryRun) await carryOut(setup);
    const files = await addRepositoryFiles(root, answers.clis, isDryRun);
    const warnings = isDryRun ? [] : await offerSkills(root);
    warnings.push(...(await missingPrograms(answers.clis, root)));
    const report = reportOf(setup, flags);
    const programs = answers.clis.map((cli) => providerNamed(cli, {}).executable).join(' or ');
    const next = `Next: put this project's rules in GUARDRAILS.md, and start ${programs}.`;
    const lines = [
      ...fileLines(files, isDryRun),
      ...(setup.plan.steps.length || setup.plan.notes.size || report.needsPerson
        ? [report.text]
        : []),
      ...warnings.map((warning) => `Warning: ${warning}`),
      ...(isDryRun || report.needsPerson
        ? []
        : ['Pairing is on. liza setup --remove turns it off.']),
      ...(isDryRun ? [] : [next]),
    ];
    return { ...report, result: { ...files, setup: report.result }, text: lines.join('\n') };
  };
}
