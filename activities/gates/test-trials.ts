import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type ChangedCode, edited, type Unit } from '../../domain/strength/changed-code.js';
import { failedToBuild, type Mutant, mutantsOf } from '../../domain/strength/mutants.js';
import { stoodInFor } from '../../domain/strength/idle-code.js';
import { speaksOf } from '../../domain/strength/task-words.js';
import { probeName, withProbes } from '../../domain/strength/probes.js';
import { unreachedIn, type Weakness } from '../../domain/strength/unreached.js';
import type { Trial, TrialGround, TrialResult } from '../checks/trials.js';
import { Stopped } from './submission.js';

export interface Strength {
  /** Changed statements, and how many of them a test ran. */
  statements: number;
  reached: number;
  mutants: number;
  killed: number;
  weaknesses: Weakness[];
  survivors: Mutant[];
}

const LEAST_BUDGET_MS = 30_000;
// Starting jobs and reading code take their part of the budget too.
const SPARE_MS = 4000;
const FEWEST_TO_JUDGE = 3;

type Ran = Exclude<TrialResult, { outcome: 'stopped' }>;

/** Runs probes and mutants until the time of one run of the suite, or 30 s, is used. */
export class TestTrials {
  private readonly deadline: number;
  private readonly originals: Map<string, string>;

  constructor(
    private readonly ground: TrialGround,
    private readonly files: ChangedCode[],
    /** `tests` are the submitted test files, and `suiteMs` is what the whole suite took. */
    private readonly facts: {
      tests: string[];
      suiteMs: number;
      started: number;
      /** What the task asks, in its own words. */
      task: string;
      needsErrors: boolean;
      /** The lines that the submission adds to its tests. */
      newTests: string;
      /** The new assertions pin down no result. */
      isLoose: boolean;
    },
  ) {
    this.deadline = facts.started + Math.max(LEAST_BUDGET_MS, facts.suiteMs) - SPARE_MS;
    this.originals = new Map(files.map(({ path, source }) => [path, source]));
  }

  /** Undefined if the time that is left does not do. */
  private async attempt(trial: Trial, expectedMs: number): Promise<Ran | undefined> {
    const left = this.deadline - Date.now();
    if (left < Math.max(expectedMs, 500)) return undefined;
    const timeoutMs = Math.min(left, trial.timeoutMs ?? left);
    const result = await this.ground.run({ ...trial, timeoutMs });
    if (result.outcome === 'stopped') throw new Stopped();
    return result.outcome === 'failed' && Date.now() >= this.deadline ? undefined : result;
  }

  private hasRun = (name: string): boolean => existsSync(join(this.ground.folder, name));

  private reached = (): Set<Unit> =>
    new Set(
      this.files.flatMap(({ units }, at) =>
        units.filter((_, unit) => this.hasRun(probeName(at, unit))),
      ),
    );

  private withMutant({ path, edits }: Mutant): Map<string, string> {
    return new Map([...this.originals, [path, edited(this.originals.get(path) ?? '', edits)]]);
  }

  /** A sentence, if nothing could be learned. */
  async measure(): Promise<Strength | string> {
    const { files, facts, ground } = this;
    const probed = withProbes(files, ground.folder);
    const tests = (await ground.canChoose(facts.tests)) ? facts.tests : undefined;
    const first = await this.attempt(
      { name: 'probes', files: probed, tests },
      tests ? 0 : facts.suiteMs,
    );
    if (!first) return 'The tests take too long to be run again.';
    if (first.outcome === 'failed') return 'The tests do not pass with probes in the code.';
    const loaded = (): ChangedCode[] => files.filter((_, at) => this.hasRun(probeName(at)));
    const byOwnTests = this.reached();

    const statements = files.flatMap(({ units }) => units).length;
    const mayRunMore =
      first.isPartial &&
      files.some((code) => unreachedIn(code, byOwnTests, facts).some(({ isStrong }) => isStrong));
    const whole = mayRunMore
      ? await this.attempt({ name: 'all-probes', files: probed }, facts.suiteMs)
      : first;
    if (!loaded().length)
      return 'The tests load no changed file, or only a copy that was built or installed.';
    const reached = this.reached();
    const unreached = files.flatMap((code) => {
      const isSure = whole?.outcome === 'passed' && loaded().includes(code);
      return unreachedIn(code, reached, facts).map((one) => ({
        ...one,
        isStrong: one.isStrong && isSure,
      }));
    });

    const replaced = files.flatMap((code) =>
      stoodInFor(code, { byNewTests: byOwnTests, byAll: reached }, facts.newTests),
    );

    const { weaknesses, ...mutation } = await this.mutate(
      mutantsOf(files, byOwnTests),
      first,
      tests,
    );
    return {
      statements,
      reached: reached.size,
      ...mutation,
      weaknesses: [...unreached, ...replaced, ...weaknesses],
    };
  }

  private async mutate(
    all: Mutant[],
    first: Ran,
    tests?: string[],
  ): Promise<Omit<Strength, 'statements' | 'reached'>> {
    const { suiteMs, isLoose, task } = this.facts;
    const tried: Mutant[] = [];
    let survivors: Mutant[] = [];
    let usualMs = 0;
    for (const [at, mutant] of all.entries()) {
      // A mutant may loop for ever, which counts as noticed.
      const trial = {
        name: `mutant-${at}`,
        files: this.withMutant(mutant),
        tests,
        timeoutMs: 3 * first.ms + 2000,
      };
      const result = await this.attempt(trial, usualMs);
      if (!result) break;
      usualMs = Math.min(result.ms, first.ms);
      if (result.outcome === 'failed' && failedToBuild(result.output)) continue;
      tried.push(mutant);
      if (result.outcome === 'passed') survivors.push(mutant);
    }

    const isGrave = (mutant: Mutant, alive: Mutant[]): boolean =>
      Boolean(mutant.isWhole) ||
      isLoose ||
      speaksOf(task, mutant.sum ?? '') ||
      (tried.length >= FEWEST_TO_JUDGE && 2 * alive.length > tried.length);
    // Before work is sent back, the other tests have their turn too.
    const sure: Mutant[] = [];
    for (const mutant of survivors) {
      if (!isGrave(mutant, survivors)) continue;
      const trial = { name: `all-${all.indexOf(mutant)}`, files: this.withMutant(mutant) };
      const result = first.isPartial ? await this.attempt(trial, suiteMs) : first;
      if (result?.outcome === 'passed') sure.push(mutant);
      else if (result) survivors = survivors.filter((one) => one !== mutant);
    }
    const weaknesses = survivors.map((mutant) => ({
      path: mutant.path,
      line: mutant.line,
      text: `Line ${mutant.line}: the tests pass when ${mutant.what}.`,
      isStrong: sure.includes(mutant) && isGrave(mutant, sure),
    }));
    return {
      mutants: tried.length,
      killed: tried.length - survivors.length,
      survivors,
      weaknesses,
    };
  }
}
