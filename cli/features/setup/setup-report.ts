import { withTilde } from './disk.js';
import type { Setup } from './plan-setup.js';
import type { InstallStep } from './plan.js';
import { count } from '../../../domain/engine/text.js';
import type { Outcome } from '../../shared/base.js';
import { indent } from '../../output/terminal.js';
import type { SetupFlags } from './flags.js';

const VERBS = {
  create: ['Wrote', 'write'],
  update: ['Updated', 'update'],
  edit: ['Edited', 'edit'],
  link: ['Linked', 'link'],
  move: ['Moved', 'move'],
  delete: ['Deleted', 'delete'],
};

type FileStep = InstallStep & { action: keyof typeof VERBS };

const actionOf = (step: FileStep): keyof typeof VERBS =>
  step.action === 'edit' && step.before === undefined ? 'create' : step.action;

function stepLines(steps: FileStep[], isDryRun: boolean, isVerbose: boolean): string[] {
  const groups = new Map<string, FileStep[]>();
  for (const step of steps) {
    const skills = isVerbose ? undefined : /^.*\/skills(?=\/)/.exec(step.path)?.[0];
    const key = `${step.action} ${skills ?? step.path}`;
    groups.set(key, [...(groups.get(key) ?? []), step]);
  }
  return [...groups].flatMap(([key, [step, ...more]]) => {
    if (!step) return [];
    const [did, would] = VERBS[actionOf(step)];
    const verb = isDryRun ? `Would ${would}` : did;
    if (more.length) {
      const folder = withTilde(key.slice(key.indexOf(' ') + 1));
      return `${verb} ${count(more.length + 1, step.action === 'link' ? 'skill' : 'item')} in ${folder}`;
    }
    const line = `${verb} ${withTilde(step.path)}`;
    if (step.action === 'move') return `${line} to ${withTilde(step.to)}`;
    if (step.action !== 'edit' || !(isDryRun || isVerbose)) return line;
    return [line, ...step.details.map((detail) => indent(detail))];
  });
}

export function reportOf(
  { home, plan, choices }: Setup,
  { 'dry-run': isDryRun = false, verbose = false }: SetupFlags,
): Outcome & { result: object } {
  const steps = plan.steps.filter((step): step is FileStep => step.action in VERBS);
  const changes = steps.map((step) => ({
    action: actionOf(step),
    path: step.path,
    ...(step.action === 'move' && { to: step.to }),
    ...(step.action === 'edit' && { details: step.details }),
  }));
  const clis = [...new Set(choices?.activations.map(({ cli }) => cli))];
  const [notes, problems] = [[...plan.notes], [...plan.problems]];
  const lines = steps.length ? stepLines(steps, isDryRun, verbose) : ['Nothing to change.'];
  return {
    result: { home, clis, changes, notes, problems, dry_run: isDryRun },
    text: [...lines, ...notes, ...problems].join('\n'),
    isAnswer: isDryRun,
    needsPerson: problems.length > 0,
  };
}

export const fileLines = (
  { written, kept }: { written: string[]; kept: string[] },
  isDryRun = false,
): string[] => [
  ...written.map((file) => `${isDryRun ? 'Would write' : 'Wrote'} ${file}`),
  ...kept.map((file) => `Kept ${file} as it is. No flag changes it: edit it instead.`),
];
