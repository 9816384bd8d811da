import type { Answer, Caller, ReviewFinding, Verdict } from '../../requests/agent-request.js';
import { invalid, optionalText, optionalTexts, quoted, type Fields } from './request-fields.js';

/** The numbers by which a reviewer names this many criteria or declared items. */
export const numbersTo = (last: number): number[] =>
  Array.from({ length: last }, (_, at) => at + 1);

function answersIn(value: unknown, flag: string, criteria: number): Answer[] {
  return (optionalTexts(value, flag) ?? []).map((text) => {
    const [, number, evidence] = /^(\d+)\s*[:.=)]\s*(\S[^]*)$/.exec(text) ?? [];
    if (evidence && Number(number) >= 1 && Number(number) <= criteria) {
      return { criterion: Number(number), evidence };
    }
    throw invalid(
      `${flag} ${quoted(text)} must be a criterion's number, from 1 to ${criteria}, and your ` +
        `evidence, as in ${flag} "1: sum.test.js covers it".`,
    );
  });
}

function findingsIn(value: unknown): ReviewFinding[] {
  return (optionalTexts(value, '--finding') ?? []).map((text) => {
    const [, file, line, fault] = /^([^\n]+?):(\d+)(?:[-:]\d+)?:?\s+(\S[^]*)$/.exec(text) ?? [];
    if (file && fault) return { file, line: Number(line), text: fault };
    throw invalid(`--finding ${quoted(text)} must read "FILE:LINE: what is wrong".`);
  });
}

function acceptedIn(value: unknown, items: number): number[] {
  const words = (optionalTexts(value, '--accept') ?? []).flatMap((text) => text.split(/[\s,]+/));
  const unknown = words.find((word) => word && !numbersTo(items).includes(Number(word)));
  if (unknown === undefined) return [...new Set(words.filter(Boolean).map(Number))];
  const known = items ? `There are items 1 to ${items}.` : 'This submission has none.';
  throw invalid(`--accept ${quoted(unknown)} names no declared item. ${known}`);
}

function assertApprovable(
  { met, unmet, accepted }: Verdict,
  { criteria = 1, items = 0 }: Caller,
): void {
  if (unmet[0]) {
    throw invalid(`Criterion ${unmet[0].criterion} is not met, so the verdict must be REJECTED.`);
  }
  const silent = numbersTo(criteria).filter(
    (number) => !met.some((one) => one.criterion === number),
  );
  if (criteria > 1 && silent.length) {
    throw invalid(
      `An approval answers every criterion, and these have no answer: ${silent.join(', ')}. ` +
        'Add --met "NUMBER: your evidence" for each, or reject.',
    );
  }
  const open = numbersTo(items).filter((number) => !accepted.includes(number));
  if (open.length) {
    throw invalid(
      `The doer declared items that you have not accepted: ${open.join(', ')}. Judge each. ` +
        'Then add --accept with their numbers, or reject.',
    );
  }
}

/** The parts of a verdict beyond its word. An approval must be complete, a rejection explained. */
export function readVerdict(fields: Fields, verdict: Verdict['verdict'], caller: Caller): Verdict {
  const { criteria = 1, items = 0 } = caller;
  const read: Verdict = {
    verdict,
    reason: optionalText(fields.reason, '--reason'),
    met: answersIn(fields.met, '--met', criteria),
    unmet: answersIn(fields.unmet, '--not-met', criteria),
    findings: findingsIn(fields.findings),
    accepted: acceptedIn(fields.accept, items),
  };
  if (verdict === 'APPROVED') assertApprovable(read, caller);
  else if (!read.reason && !read.findings.length && !read.unmet.length) {
    throw invalid('--reason is missing or empty. Give what the doer must change, or a --finding.');
  }
  return read;
}

/** A verdict in words, for the doer and the record. */
export const verdictText = ({ reason, findings, unmet, met }: Verdict): string =>
  [
    reason,
    ...findings.map(({ file, line, text }) => `${file}:${line}: ${text}`),
    ...unmet.map(({ criterion, evidence }) => `Criterion ${criterion} is not met: ${evidence}`),
    ...met.map(({ criterion, evidence }) => `Criterion ${criterion} is met: ${evidence}`),
  ]
    .filter(Boolean)
    .join('\n');
