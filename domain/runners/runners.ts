import { posix } from 'node:path';
import picomatch from 'picomatch';
import { shellWord } from '../engine/text.js';
import type { ReportFormat } from './reports.js';
import type { ShellStep, ShellWord } from './steps.js';

// How each well-known test runner is told to write a report, and to run only some files.

export interface TestRunner {
  /** The words that start it. */
  start: RegExp;
  format: ReportFormat;
  /** The flags with which it reports every test, and stops at no failure. Without a `file` in them, it reports on stdout. */
  reporting(file: string): string;
  /** Flags of the project's that those replace, each with its value. */
  replaces?: RegExp;
  /** It leaves its reports in the build folder, and exits with 0 when only tests failed. */
  leavesReports?: true;
  /** The test files that it could be given, by their names. */
  takes: RegExp;
  /** Its arguments for `files` alone, and which of those it runs. `all` are the package's test files. */
  select?(args: ShellWord[], files: string[], all: string[]): { args: string[]; files: string[] };
}

const SCRIPT = /\.[cm]?[jt]sx?$/;
const TAKES_A_VALUE =
  /^(-[rcRx]|--(require|import|(experimental-)?loader|file|ignore|exclude|config|dir|root|rootDir|project|opts|setup\w*))$/;

const texts = (words: ShellWord[]): string[] => words.map(({ text }) => text);
const asArgument = (file: string): string => shellWord(`./${file}`);

/** For runners that take the places of their tests as arguments. A file outside those is none of the suite's. */
const byPlace =
  ({
    usual = /./,
    isDeep = true,
    flags = [],
  }: {
    usual?: RegExp;
    isDeep?: boolean;
    flags?: string[];
  }): TestRunner['select'] =>
  (args, files, all) => {
    const enters = isDeep || args.some(({ value }) => value === '--recursive');
    const matcherOf = (word: string): ((file: string) => boolean) => {
      const place = posix.normalize(word).replace(/\/$/, '');
      return picomatch([place, `${place}/${enters ? '**' : '*'}`]);
    };
    const places = args.filter(
      ({ value }, at) =>
        /^[^-!]/.test(value) &&
        !TAKES_A_VALUE.test(args[at - 1]?.value ?? '') &&
        all.some((file) => matcherOf(value)(file)),
    );
    const isIn = (file: string): boolean =>
      places.length
        ? places.some(({ value }) => matcherOf(value)(file))
        : usual.test(file) && (enters || file.split('/').length === 2);
    const taken = files.filter(isIn);
    return {
      args: [
        ...texts(args.filter((word) => !places.includes(word))),
        ...flags,
        ...taken.map(shellWord),
      ],
      files: taken,
    };
  };

const plus = (
  args: ShellWord[],
  files: string[],
  ...more: string[]
): { args: string[]; files: string[] } => ({ args: [...texts(args), ...more], files });

const stemOf = (file: string): string => posix.parse(file).name;

export const RUNNERS: TestRunner[] = [
  {
    start: /^node( -\S+( [^-\s]\S*)?)*? --test$|^tsx --test$/,
    format: 'tap',
    reporting: () => '--test-reporter=tap',
    replaces: /^--test-reporter(-destination)?$/,
    takes: SCRIPT,
    select: byPlace({ usual: /(^|\/)test\/|(^|\/)test(-[^/]*)?\.\w+$|[._-]test\.\w+$/ }),
  },
  {
    start: /^(jest|react-scripts test)$/,
    format: 'jest',
    reporting: (file) => `--bail=0 --json --outputFile=${file}`,
    replaces: /^--(bail|outputFile)$/,
    takes: SCRIPT,
    select: byPlace({ flags: ['--coverage=false'] }),
  },
  {
    start: /^vitest( run)?$/,
    format: 'jest',
    reporting: (file) => `--bail=0 --reporter=default --reporter=json --outputFile.json=${file}`,
    replaces: /^--(bail|reporter)$/,
    takes: SCRIPT,
    select: (args, files, all) =>
      byPlace({ flags: ['--coverage.enabled=false'] })?.(
        args.filter(({ value }) => !value.startsWith('--coverage')),
        files,
        all,
      ) ?? plus(args, []),
  },
  {
    start: /^_?mocha$/,
    format: 'tap',
    reporting: () => '--no-bail --reporter=tap',
    replaces: /^(-R|--reporter|-b|--bail)$/,
    takes: SCRIPT,
    select: byPlace({ usual: /^test\//, isDeep: false }),
  },
  {
    start: /^ava$/,
    format: 'tap',
    reporting: () => '--no-fail-fast --tap',
    takes: SCRIPT,
    select: byPlace({}),
  },
  { start: /^tape$/, format: 'tap', reporting: () => '', takes: SCRIPT, select: byPlace({}) },
  {
    start: /^py\.?test$/,
    format: 'junit',
    reporting: (file) => `--maxfail=0 --continue-on-collection-errors --junitxml=${file}`,
    replaces: /^(-x|--exitfirst|--maxfail|--junit-?xml)$/,
    takes: /(^|\/)(test_\w*|\w*_test)\.py$/,
    // By name and not by path, so that the project's own rules still decide what is a test.
    select: (args, files) =>
      plus(args, files, '-k', shellWord(files.map((file) => posix.basename(file)).join(' or '))),
  },
  {
    start: /^go test$/,
    format: 'go',
    reporting: () => '-json',
    replaces: /^-failfast$/,
    takes: /^(?!(.*\/)?([._]|testdata\/)).*_test\.go$/,
    select(args: ShellWord[], files: string[]): ReturnType<typeof plus> {
      const others = args.filter(({ value }) => value !== './...');
      const folders = new Set(files.map((file) => asArgument(posix.dirname(file))));
      return others.length < args.length ? plus(others, files, ...folders) : plus(args, []);
    },
  },
  {
    start: /^cargo test$/,
    format: 'libtest',
    reporting: () => '--no-fail-fast',
    replaces: /^--no-fail-fast$/,
    takes: /(^|\/)tests\/[\w-]+\.rs$/,
    select: (args, files) => plus(args, files, ...files.map((file) => `--test ${stemOf(file)}`)),
  },
  {
    start: /^mvnw?$/,
    format: 'junit',
    reporting: () => '-Dmaven.test.failure.ignore',
    leavesReports: true,
    takes: /src\/test\/.*\/(Test\w*|\w*Tests?)\.(java|kt)$/,
    select: (args, files) =>
      plus(
        args,
        files,
        `-Dtest=${files.map(stemOf).join()}`,
        '-Dsurefire.failIfNoSpecifiedTests=false',
      ),
  },
  {
    start: /^phpunit$/,
    format: 'junit',
    reporting: (file) => `--log-junit ${file}`,
    takes: /Test\.php$/,
  },
];

const WRAPPER =
  /^(env|cross-env|dotenv|npx|pnpm|yarn|bunx|node|nyc|c8|python[\d.]*|uv|poetry|coverage)$/;
const MOST_WORDS = 8;

export interface RunnerCall {
  runner: TestRunner;
  /** The wrappers, and the runner's own name. */
  head: ShellWord[];
  args: ShellWord[];
  /** Where in `head` the runner begins. */
  at: number;
}

export function runnerCalledBy({ words }: ShellStep): RunnerCall | undefined {
  const names = words.map(({ value }) =>
    value.startsWith('-') ? value : posix.basename(value).replace(/\.[cm]?js$/, ''),
  );
  const starts = WRAPPER.test(names[0] ?? '') ? names.length : 1;
  for (let at = 0; at < Math.min(starts, MOST_WORDS); at += 1) {
    for (let end = Math.min(names.length, at + MOST_WORDS); end > at; end -= 1) {
      const runner = RUNNERS.find(({ start }) => start.test(names.slice(at, end).join(' ')));
      if (runner) return { runner, at, head: words.slice(0, end), args: words.slice(end) };
    }
  }
  return undefined;
}
