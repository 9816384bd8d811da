import { DomUtils, parseDocument } from 'htmlparser2';
import { type FinalResults, Parser as TapParser, type Result } from 'tap-parser';
import { stringify } from 'yaml';
import { z } from 'zod';
import { decodeJson } from '../json.js';

export type ReportFormat = 'tap' | 'junit' | 'jest' | 'go' | 'libtest';

export interface FailedTest {
  name: string;
  message: string;
}

export interface TestResults {
  failed: FailedTest[];
  passed: number;
}

/** Each gives undefined for a run that broke off, since tests that never ran are not known to pass. */
type Reader = (text: string) => TestResults | undefined;

const fromTap: Reader = (text) => {
  const results: TestResults = { failed: [], passed: 0 };
  let isWhole = false;
  function follow(parser: TapParser, path: () => string[]): void {
    let child: TapParser | undefined;
    parser.on('child', (inner: TapParser) =>
      follow((child = inner), () => [...path(), inner.name]),
    );
    parser.on('assert', ({ ok, name, skip, todo, diag }: Result) => {
      // A suite fails with its tests. It counts only where it failed by itself.
      const isSuite = child && (ok || child.fail > 0);
      child = undefined;
      if (skip || todo || isSuite) return;
      if (ok) results.passed += 1;
      else
        results.failed.push({
          name: [...path(), name].join(' > '),
          message: diag ? stringify(diag) : '',
        });
    });
  }
  const parser = new TapParser();
  follow(parser, () => []);
  parser.on(
    'complete',
    ({ plan, count, bailout }: FinalResults) => (isWhole = !bailout && plan.end === count),
  );
  parser.end(text);
  return isWhole ? results : undefined;
};

const fromJunit: Reader = (text) => {
  const results: TestResults = { failed: [], passed: 0 };
  for (const test of DomUtils.getElementsByTagName(
    'testcase',
    parseDocument(text, { xmlMode: true }),
  )) {
    const [fault] = DomUtils.getElementsByTagName(
      (tag) => tag === 'failure' || tag === 'error',
      test,
    );
    const name = [test.attribs.classname, test.attribs.name].filter(Boolean).join(' > ');
    if (fault)
      results.failed.push({
        name,
        message: DomUtils.textContent(fault) || (fault.attribs.message ?? ''),
      });
    else if (!DomUtils.getElementsByTagName('skipped', test).length) results.passed += 1;
  }
  return results;
};

const JestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().nullish(),
      assertionResults: z.array(
        z.object({
          fullName: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
});

const fromJest: Reader = (text) => {
  const files = JestReport.safeParse(decodeJson(text)).data?.testResults;
  const failed = files?.flatMap(({ name, status, message, assertionResults }) => {
    const own = assertionResults
      .filter((test) => test.status === 'failed')
      .map(({ fullName, failureMessages }) => ({
        name: `${name} > ${fullName}`,
        message: failureMessages?.join('\n') ?? '',
      }));
    return own.length || status !== 'failed' ? own : [{ name, message: message ?? '' }];
  });
  const passed = files
    ?.flatMap(({ assertionResults }) => assertionResults)
    .filter(({ status }) => status === 'passed');
  return failed && passed && { failed, passed: passed.length };
};

const fromGo: Reader = (text) => {
  const results: TestResults = { failed: [], passed: 0 };
  const output = new Map<string, string>();
  for (const line of text.split('\n')) {
    const {
      Action,
      Package = '',
      Test,
      Output = '',
    } = decodeJson<Record<string, string | undefined>>(line) ?? {};
    const name = `${Package} > ${Test ?? ''}`;
    // A panic ends all tests of its package, and one that does not compile has run none.
    const hasRunNone =
      Action === 'fail' && !Test && !results.failed.some((test) => test.name.startsWith(name));
    if (Output.startsWith('panic: ') || hasRunNone) return undefined;
    output.set(name, (output.get(name) ?? '') + Output);
    if (Test && Action === 'pass') results.passed += 1;
    if (Test && Action === 'fail') results.failed.push({ name, message: output.get(name) ?? '' });
  }
  return results;
};

/** Stable Rust has no other report than these lines. */
const fromLibtest: Reader = (text) => {
  const amount = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  if (amount(/^running \d+ tests?$/gm) !== amount(/^test result: /gm)) return undefined;
  const failed = [...text.matchAll(/^test (.+) \.\.\. FAILED$/gm)].map(([, name = '']) => ({
    name: name.replace(/ \(line \d+\)/, ''),
    message: text.split(`---- ${name} stdout ----\n`)[1]?.split(/^(---- |failures:)/m)[0] ?? '',
  }));
  return { failed, passed: amount(/^test .+ \.\.\. ok$/gm) };
};

const READERS: Record<ReportFormat, Reader> = {
  tap: fromTap,
  junit: fromJunit,
  jest: fromJest,
  go: fromGo,
  libtest: fromLibtest,
};

export const readReport = (format: ReportFormat, text: string): TestResults | undefined =>
  READERS[format](text);
