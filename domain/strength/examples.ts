import { headline } from '../engine/text.js';

// A task's own examples are the one thing of which Liza knows the right answer.

const QUOTED = String.raw`"[^"]+"|(?<!\w)'[^']+'(?!\w)|“[^”]+”`;
const NUMBER = String.raw`(?<![\w.])-?\$?\d(?:[\w:/-]|[.,](?=\d))*`;
const GROUP = String.raw`\[[^\]]*\]+|\{[^}]*\}+|(?<![\w.:])[\w.:]*\((?:[^()]|\([^()]*\))*\)`;
const VALUE = String.raw`\x60[^\x60]+\x60|${QUOTED}|${GROUP}|${NUMBER}`;
const VERB = String.raw`(?:gives?|returns?|yields?|becomes?|produces?|prints?|equals?|is|are|(?:pars|format|render|read|normali[sz]|convert|round|encod|decod)\w* (?:as|to)|[-=]>|→|===?)`;
const EXAMPLE = new RegExp(
  String.raw`(${VALUE})(?: [a-z]+){0,2}? ${VERB} (${VALUE})(?! (?:or|times|%))`,
  'g',
);
const PART = new RegExp(`${QUOTED}|${NUMBER}`, 'g');
// What was so before may be tested elsewhere, or be the very fault.
const OF_THE_PAST =
  /\b(still|as before|unchanged|used to|currently|today|at present|instead|rather than|should|no longer|not|never)\b|n't\b/i;
// A report of a bug tells what happens, and only then what is wanted.
const CORRECTS = /\b(should|must|ought|instead|expected|fix|bug|wrong(ly)?|incorrect(ly)?)\b/i;
const ARITHMETIC = /[\d)] ?(\*|<<|\+|\/) ?[\d(]|\btime\.[A-Z]|\d[eE]\d/;
const LONGEST = 500;

/** The strings and numbers of what goes in, and of what must come out. */
export interface Example {
  text: string;
  inputs: string[];
  results: string[];
}

const partsOf = (value: string): string[] =>
  (value.match(PART) ?? []).map((part) => part.replace(/^["'“](.*)["'”]$/s, '$1'));

function sentencesAsking(criterion: string): string[] {
  const sentences = criterion.split(/(?<=[;.]) (?=[^"]*(?:"[^"]*"[^"]*)*$)/);
  const prose = sentences.map((sentence) => sentence.replace(new RegExp(QUOTED, 'g'), ''));
  const correction = prose.findLastIndex((words) => CORRECTS.test(words));
  return sentences.filter((_, at) => at > correction && !OF_THE_PAST.test(prose[at] ?? ''));
}

export const examplesIn = (criteria: string[]): Example[] =>
  criteria
    .filter((criterion) => criterion.length <= LONGEST)
    .flatMap(sentencesAsking)
    .flatMap((sentence) => [...sentence.matchAll(EXAMPLE)])
    .map(([text, input = '', result = '']) => ({
      text,
      inputs: partsOf(input),
      results: partsOf(result),
    }))
    .filter(({ inputs, results }) => inputs.length && results.length);

/** Only letters and digits count, so that 1.2.4 is found in `Version::new(1, 2, 4)`. */
function wordsOf(text: string): string {
  const plain = text.replace(/\\[nrt]/g, ' ').replace(/(?<=\d)_(?=\d)/g, '');
  const words = plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  return ` ${words.map((word) => word.replace(/^0+(?=\d)/, '')).join(' ')} `;
}

function isIn(text: string): (value: string) => boolean {
  const words = wordsOf(text);
  // A test may write 12.50 as 1250 or as 12.5, and 50th or 50ms as 50.
  return (value) =>
    [
      value,
      value.replace(/(?<=\d)[.,](?=\d)/g, ''),
      value.replace(/(?<=\.\d*)0+$/, ''),
      value.replace(/(?<=^\d+)[a-z]+$/i, ''),
    ]
      .map(wordsOf)
      .some((one) => !one.trim() || words.includes(one));
}

/** Why each example is unshown, if the tests do not hold it whole. */
export function untestedExamples(examples: Example[], tests: string): string[] {
  const isTested = isIn(tests);
  // A test may work its expected number out, as in 10 * 1024.
  const mayCompute = ({ inputs }: Example): boolean =>
    tests.split('\n').some((line) => ARITHMETIC.test(line) && inputs.every(isIn(line)));
  return examples
    .filter(
      (example) => ![...example.inputs, ...example.results].every(isTested) && !mayCompute(example),
    )
    .map(({ text }) => `No test checks the task's own example: ${headline(text, 200)}`);
}
