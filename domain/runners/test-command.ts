import { shellWord } from '../engine/text.js';
import { type RunnerCall, runnerCalledBy, type TestRunner } from './runners.js';
import { shellSteps, type ShellWord, stepText, withPackageTools } from './steps.js';

// A check's command, rewritten to run only some test files, or to report on each test.

const ONLY_READS =
  /^(npx )?(eslint|xo|standard|prettier|biome|oxlint|tsd|tstyche|dtslint|publint|knip|tsc\b.*--noEmit)\b/;
const COVERAGE = /^(nyc|c8)$/;
const SWITCH = /^(-b|--bail|-x|--exitfirst|-failfast|--no-fail-fast)$/;

export interface TestCommand {
  run: string;
  /** With `files`: those that it runs. */
  files: string[];
  /** With `folder`: by the runners' numbers, what each leaves there as N.report beside N.status. */
  reports: Pick<TestRunner, 'format' | 'leavesReports'>[];
}

interface Wishes {
  /** From the check's folder, as are `allFiles`. */
  files?: string[];
  allFiles: string[];
  /** Where to report. A runner's failure then does not end the command. */
  folder?: string;
}

function without(args: ShellWord[], flags?: RegExp): ShellWord[] {
  const isFlag = (word?: ShellWord): boolean =>
    Boolean(word && flags?.test(word.value.replace(/=.*/, '')));
  const isValue = (word: ShellWord, before?: ShellWord): boolean =>
    isFlag(before) &&
    !before?.value.includes('=') &&
    (!SWITCH.test(before?.value ?? '') || /^\d+$/.test(word.value));
  return args.filter((word, at) => !isFlag(word) && !isValue(word, args[at - 1]));
}

function reported(words: string[], { runner }: RunnerCall, stem: string): string {
  const [report, status] = [shellWord(`${stem}.report`), shellWord(`${stem}.status`)];
  const isInFile = runner.leavesReports ?? runner.reporting(report).includes(report);
  const gather = runner.leavesReports
    ? `find . -name 'TEST-*.xml' -exec cat {} + >${report}; `
    : '';
  return `{ ${words.join(' ')}${isInFile ? '' : ` >${report}`}; echo $? >${status}; ${gather}}`;
}

/** Undefined if the command starts no runner that Liza knows, or one that cannot do what is wished. */
export function testCommand(
  run: string,
  scripts: Map<string, string>,
  { files, allFiles, folder }: Wishes,
): TestCommand | undefined {
  const steps = shellSteps(run, scripts);
  const calls = steps.map(runnerCalledBy);
  const last = calls.findLastIndex(Boolean);
  if (last < 0 || steps.some(({ words }) => words[0]?.value === 'cd')) return undefined;
  if (files && calls.some((call) => call && !call.runner.select)) return undefined;
  const command: TestCommand = { run: '', files: [], reports: [] };

  const lines = steps.flatMap((step, at) => {
    const call = calls[at];
    if (!call) return files && (at > last || ONLY_READS.test(stepText(step))) ? [] : stepText(step);
    const { runner } = call;
    const args = folder ? without(call.args, runner.replaces) : call.args;
    const own = (some: string[]): string[] => some.filter((file) => runner.takes.test(file));
    const chosen = files && runner.select?.(args, own(files), own(allFiles));
    if (chosen && !chosen.files.length) return [];
    command.files.push(...(chosen?.files ?? []));
    // A part of the suite cannot reach the coverage that is asked of all of it.
    const head =
      chosen && COVERAGE.test(call.head[0]?.value ?? '') ? call.head.slice(call.at) : call.head;
    const start = [
      ...step.variables,
      ...(folder ? without(head, runner.replaces) : head).map(({ text }) => text),
    ];
    const rest = chosen?.args ?? args.map(({ text }) => text);
    if (!folder) return [...start, ...rest].join(' ');
    const stem = `${folder}/${command.reports.push(runner)}`;
    return reported([...start, runner.reporting(shellWord(`${stem}.report`)), ...rest], call, stem);
  });
  const line = lines.join(' && ');
  return { ...command, run: scripts.size ? withPackageTools(line) : line };
}

const WATCHES = /^(--watch(All)?(=true)?|--watch-path=.*)$/;

/** The command without its runner's watch mode. Undefined if it has none. */
export function runOnce(run: string, scripts: Map<string, string>): string | undefined {
  let watches = false;
  const lines = shellSteps(run, scripts).map((step) => {
    const call = runnerCalledBy(step);
    const name = call?.head[call.at]?.value ?? '';
    const isWatch = ({ value }: ShellWord): boolean =>
      WATCHES.test(value) ||
      (value === '-w' && /mocha|ava|vitest/.test(name)) ||
      (/^(watch|dev)$/.test(value) && name === 'vitest');
    const words = call ? step.words.filter((word) => !isWatch(word)) : step.words;
    watches ||= words.length < step.words.length;
    return stepText({ ...step, words });
  });
  return watches ? withPackageTools(lines.join(' && ')) : undefined;
}
