import { stringify } from 'yaml';
import { DEFAULT_INTEGRATION_BRANCH } from '../../lines.js';
import type { Check, SetupStep } from '../../settings.js';
import { CONFIG_VERSION } from './config.js';

interface ConfigChoices {
  baseBranch?: string;
  integrationBranch?: string;
  doer?: string;
  reviewer?: string;
  /** What a person chose. */
  setup?: SetupStep[];
  /** It is only shown: once set, it would no longer follow the project. */
  detected: { setup: SetupStep[]; checks: Check[] };
  maxAgents?: number;
  autoResume?: boolean;
  copyWorktreeEnvFiles?: boolean;
}

const yaml = (entries: object): string =>
  stringify(entries, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();

const example = (entries: object): string => yaml(entries).replace(/^/gm, '# ');

const writtenStep = ({ run, cwd }: SetupStep): unknown => (cwd ? { run, cwd } : run);

/** The `.liza/config.yaml` that `liza init` writes. */
export function renderConfig(choices: ConfigChoices): string {
  const { baseBranch, integrationBranch, doer, reviewer, setup, detected } = choices;
  const shownSetup = detected.setup.length ? detected.setup.map(writtenStep) : 'npm ci';
  const shownChecks = detected.checks.length
    ? detected.checks
    : [{ name: 'test', run: 'npm test' }];
  const paragraphs = [
    ["# Liza's settings. Every key is optional.", yaml({ version: CONFIG_VERSION })],
    [
      '# Approved work collects on integration_branch. `liza land` brings it into base_branch.',
      '# Left out, the base is the branch that you add tasks from, and each base has its own.',
      (baseBranch ? yaml : example)({ base_branch: baseBranch ?? 'main' }),
      (integrationBranch ? yaml : example)({
        integration_branch: integrationBranch ?? DEFAULT_INTEGRATION_BRANCH,
      }),
    ],
    [
      '# provider, provider/model, or a list in fallback order. Detected when left out.',
      doer || reviewer
        ? yaml({ agents: { doer, reviewer } })
        : example({ agents: { doer: 'claude', reviewer: 'codex' } }),
      yaml({ max_agents: choices.maxAgents ?? 4, auto_resume: choices.autoResume }),
    ],
    [
      '# Prepares each checkout. Detected when left out; [] for none.',
      setup
        ? yaml({ post_worktree_cmd: setup.map(writtenStep) })
        : example({ post_worktree_cmd: shownSetup }),
      yaml({ copy_worktree_env_files: choices.copyWorktreeEnvFiles ?? false }),
    ],
    [
      '# Must pass before a review and before a merge. Detected when left out; [] for none.',
      '# Code that no check covers waits for your approval, unless this is [].',
      example({ checks: shownChecks }),
    ],
    [
      '# No run starts once the cost that providers report has reached a limit.',
      example({ budget: { project_usd: 20, task_usd: 3 } }),
    ],
  ];
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
