import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { nameOf } from '../../../adapters/project/choose-agents.js';
import { findIsolation } from '../../../adapters/sandbox/isolation.js';
import { lizaHome, packagePath } from '../../../adapters/system/places.js';
import { dollars, rounded } from '../../../domain/engine/budget/usage.js';
import { configError } from '../../../domain/engine/errors.js';
import type { Case } from '../../../domain/evaluation/case.js';
import type { EvalAttempt } from '../../../domain/evaluation/roll-up.js';
import type { Config } from '../../../domain/settings.js';
import { type AgentSetup, ScratchRepo } from '../calibrate/scratch-repo.js';
import type { PaidSteps } from '../spending/paid-steps.js';
import { attempt } from './attempt.js';

export interface EvalPlan {
  setups: AgentSetup[];
  cases: Case[];
  repeat: number;
  capUsd: number;
  runUsd: number;
}

export interface TestedAgent extends AgentSetup {
  attempts: EvalAttempt[];
}

const MOST_UNSCORED_IN_A_ROW = 2;

const resultsFolder = (): string => join(lizaHome(), 'evals');

export const runsIn = ({ setups, cases, repeat }: EvalPlan): number =>
  setups.length * cases.length * repeat;

/** The config to evaluate under: sandboxed whatever it says, with the answers out of sight. */
export async function examConfig(config: Config): Promise<Config> {
  const { lack } = (await findIsolation({ ...config, sandbox: 'auto' })) ?? {};
  if (lack) throw configError(`liza eval runs agents only in the sandbox: ${lack}`);
  const hidden = [packagePath('evals'), resultsFolder()];
  return {
    ...config,
    ...{ sandbox: 'required', sandboxRules: { ...config.sandboxRules, hidden }, maxForkDepth: 0 },
    timeouts: { ...config.timeouts, runMs: undefined },
  };
}

const isOut = ({ attempts }: TestedAgent): boolean =>
  attempts.slice(-MOST_UNSCORED_IN_A_ROW).filter(({ result }) => result === 'unscored').length ===
  MOST_UNSCORED_IN_A_ROW;

/** Makes a plan's runs one at a time. Agents take turns, so that an early end leaves them level. */
export class Evaluation {
  readonly folder = join(
    resultsFolder(),
    `${new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-')}-${randomUUID().slice(0, 4)}`,
  );
  readonly agents: TestedAgent[];
  /** Why runs of the plan were not made. */
  readonly cuts = new Set<string>();
  private scratch?: ScratchRepo;
  private isStopped = false;

  constructor(
    readonly plan: EvalPlan,
    private readonly steps: PaidSteps,
  ) {
    this.agents = plan.setups.map((setup) => ({ ...setup, attempts: [] }));
  }

  async *runs(): AsyncGenerator<{ tested: TestedAgent; made: EvalAttempt; number: number }> {
    const { cases, repeat, capUsd, runUsd } = this.plan;
    await mkdir(this.folder, { recursive: true });
    const turns = Array.from({ length: repeat }, () => cases)
      .flat()
      .flatMap((one) => this.agents.map((tested) => ({ one, tested })));
    let [leftUsd, number] = [capUsd, 0];
    for (const { one, tested } of turns) {
      if (this.isStopped) return;
      if (leftUsd <= 0) {
        this.cuts.add(`The cap of ${dollars(capUsd)} is used up. Raise it with --max-usd.`);
        return;
      }
      if (isOut(tested)) {
        const why = `${MOST_UNSCORED_IN_A_ROW} runs in a row that could not be scored`;
        this.cuts.add(`${nameOf(tested.choice)} was left out after ${why}.`);
        continue;
      }
      const usd = Math.min(runUsd, leftUsd);
      const folder = join(this.folder, `${++number}-${one.name}`);
      this.scratch = new ScratchRepo(tested, this.steps);
      const made = await attempt(this.scratch, one, {
        usd,
        isFullAllowance: usd === runUsd,
        folder,
      });
      tested.attempts.push(made);
      const { costUsd, unpricedRuns } = made.usage;
      leftUsd = rounded(leftUsd - Math.max(costUsd, unpricedRuns ? usd : 0));
      yield { tested, made, number };
    }
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.cuts.add('It was interrupted.');
    await this.scratch?.stop();
  }
}
