import { type Box, boxesIn } from './boxes.js';
import { bulleted, type ListEntry, namesIn } from './entry.js';

const DEPENDS =
  /^\s*(?:[-*+]\s+)?[_*]*(?:depends(?:[ _-]on)?|dependencies|blocked by)[_*]*:[_*]*(.*)$/i;
const DEPENDS_IN_TITLE = /\s*\((?:depends(?: on|:)|blocked by):?\s((?:[^()]|\([^()]*\))*)\)/i;
const STRUCK_OUT = /^((T\d+|[\d.]+)\s+)?~~.+~~/;
/** Spec Kit's T001, and the 1.2 of OpenSpec and Kiro. */
const NUMBER = /^\**(T\d{2,4}[a-z]?|\d+(?:\.\d+)+|\d+(?=\.\s))[.:]?\**\s+/;
const PARALLEL = /^(\[\w+\]\s*)*\[P\]/;
const CHECKPOINT = /^(final )?checkpoint\b/i;
const TESTS_FIRST = /^tests\b/i;

function reasonOf({ mark, title, isOptional }: Box): string | undefined {
  if (/[xX✓]/.test(mark)) return 'done';
  if (STRUCK_OUT.test(title)) return 'struck out';
  return isOptional ? 'optional' : undefined;
}

const numberOf = ({ title }: Box): string | undefined => NUMBER.exec(title)?.[1];

/** The open boxes under a task are its criteria. */
const criteriaIn = ({ children }: Box): string[] =>
  children.flatMap((child) => {
    const own = [child.title, ...child.lines]
      .map((line) => line.trim())
      .filter(Boolean)
      .join(' ');
    if (!reasonOf(child)) return [own, ...criteriaIn(child)];
    return reasonOf(child) === 'done' ? criteriaIn(child) : [];
  });

function entryOf(box: Box, context: string[]): ListEntry {
  const named = box.lines.flatMap((line) => namesIn(DEPENDS.exec(line)?.[1] ?? ''));
  return {
    title: box.title,
    details: box.lines
      .filter((line) => !DEPENDS.test(line))
      .join('\n')
      .trimEnd(),
    context: context.length ? `It is listed under: ${context.join(' > ')}` : undefined,
    done: bulleted(criteriaIn(box)),
    dependsOn: named.filter((name) => !/^(none|n\/a|-)$/i.test(name)),
    leftOut: reasonOf(box),
  };
}

interface Listed {
  box: Box;
  entry: ListEntry;
}

/** The box, and those under it that are tasks of their own: of a ticked box, or of a plan's step. */
function listed(box: Box, parents: string[], stepsWithParts: Set<string>): Listed[] {
  const isStep = stepsWithParts.has(numberOf(box) ?? '');
  const isSplit = isStep || reasonOf(box) === 'done';
  const entry = entryOf(isSplit ? { ...box, children: [] } : box, [...box.headings, ...parents]);
  const parts = (isSplit ? box.children : []).flatMap((child) =>
    listed(child, [...parents, box.title], stepsWithParts),
  );
  return isStep && !entry.details ? parts : [{ box, entry }, ...parts];
}

/** Spec Kit has a story's tests written first and left red, and red work does not merge. */
function withTestsLast(all: Listed[]): Listed[] {
  const phases = [...new Set(all.map(({ box }) => box.headings[0]))];
  const rank = ({ box: { headings } }: Listed): number =>
    2 * phases.indexOf(headings[0]) + Number(TESTS_FIRST.test(headings[1] ?? ''));
  return all.toSorted((a, b) => rank(a) - rank(b));
}

/** Each step of a plan follows the one before. Steps marked [P] in a row go side by side. */
function inWaves(all: Listed[], file: string): ListEntry[] {
  let [before, wave]: [ListEntry[], ListEntry[]] = [[], []];
  let parallelUnder: string | undefined;
  return withTestsLast(all).map(({ box, entry }) => {
    const title = box.title.replace(NUMBER, '');
    const section = PARALLEL.test(title) ? box.headings.join('\n') : undefined;
    const step: ListEntry = {
      ...entry,
      key: numberOf(box),
      title: title.replace(/^(\[(P|US\d+)\]\s*)+/, ''),
      context: [`It is from the plan ${file}.`, entry.context].filter(Boolean).join(' '),
      leftOut:
        entry.leftOut ??
        (CHECKPOINT.test(title) ? 'a checkpoint, which changes nothing' : undefined),
    };
    if (step.leftOut) return step;
    if (section === undefined || section !== parallelUnder) [before, wave] = [wave, []];
    parallelUnder = section;
    const named: string[] = DEPENDS_IN_TITLE.exec(title)?.[1]?.match(/T\d+/g) ?? [];
    step.follows = [...before, ...wave.filter(({ key = '' }) => named.includes(key))];
    wave.push(step);
    return step;
  });
}

const withAllUnder = (boxes: Box[]): Box[] =>
  boxes.flatMap((box) => [box, ...withAllUnder(box.children)]);

/** A TODO list, a numbered list, or the plan of Spec Kit, OpenSpec or Kiro. */
export function checklistEntries(text: string, file: string): ListEntry[] {
  const boxes = boxesIn(text, file);
  const isPlan = boxes.filter(numberOf).length > boxes.length / 2;
  const parts = isPlan ? withAllUnder(boxes).map(numberOf) : [];
  const steps = new Set(parts.flatMap((number = '') => /^(\d+)\.\d+$/.exec(number)?.[1] ?? []));
  const all = boxes.flatMap((box) => listed(box, [], steps));
  if (isPlan) return inWaves(all, file);
  return all.map(({ entry }) => ({
    ...entry,
    title: entry.title.replace(DEPENDS_IN_TITLE, ''),
    dependsOn: [...entry.dependsOn, ...namesIn(DEPENDS_IN_TITLE.exec(entry.title)?.[1] ?? '')],
  }));
}
