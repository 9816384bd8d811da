import { stringify } from 'yaml';
import type { z } from 'zod';
import { validationError } from '../engine/errors.js';
import { compact, exactText, list, name, oneOrMore, section, unless } from '../input/fields.js';
import { cleanText } from '../tickets/rich-text.js';
import { type Path, pathName, YamlDocument } from '../yaml/document.js';
import type { Issue } from './plan.js';

// The forms in which an agent answers, and in which a person edits.

/** Within these, a whole ticket fits every tracker. */
export const LIMITS = { title: 120, description: 4000, criteria: 12, criterion: 400, questions: 5 };
const MOST_CHARACTERS = 400_000;

const within = (schema: z.ZodType<string>, most: number): z.ZodType<string> =>
  unless(schema, ({ length }) => {
    if (length > most) return `has ${length} characters, and the limit is ${most}. Shorten it.`;
    return length ? undefined : 'is empty. Give it text.';
  });

const clean = exactText.transform((text) => cleanText(text).trim());
const flat = clean.transform((text) => text.replace(/\s+/g, ' '));

const lines = (least: number, most: number): z.ZodType<string[]> =>
  unless(oneOrMore(within(flat, LIMITS.criterion)), ({ length }) =>
    length < least || length > most ? `has ${length} items. Give ${least} to ${most}.` : undefined,
  );

const WrittenIssue = section({
  id: name,
  title: within(flat, LIMITS.title),
  description: within(clean, LIMITS.description),
  criteria: lines(1, LIMITS.criteria),
  depends_on: oneOrMore(name).default([]),
  repo: name.optional(),
}).transform(({ depends_on, ...issue }): Issue =>
  compact({ ...issue, dependsOn: [...new Set(depends_on)] }),
);

const GoalReading = section({
  goal: within(clean, LIMITS.description),
  questions: lines(0, LIMITS.questions).default([]),
});

function documentOf(text: string, source: string): YamlDocument {
  if (text.length <= MOST_CHARACTERS) return new YamlDocument(text, source, 'validation');
  const message = `${source} is over the limit of ${MOST_CHARACTERS} characters. Shorten it.`;
  throw validationError(message);
}

const naming =
  (noun: string) =>
  ([index, ...keys]: Path): string =>
    index === undefined
      ? 'the whole'
      : `${noun} ${Number(index) + 1}${keys.length ? `: ${pathName(keys)}` : ''}`;

export function readGoalReading(text: string, source: string): z.output<typeof GoalReading> {
  const document = documentOf(text, source);
  const [reading, second] = document.read(list(GoalReading), naming('object'));
  if (reading && !second) return reading;
  throw document.fault([], 'the list must hold exactly one object.');
}

/** YAML or JSON. It checks each issue, and leaves how they fit together to `settled`. */
export function readIssues(text: string, source: string): Issue[] {
  const document = documentOf(text, source);
  const issues = document.read(list(WrittenIssue), naming('issue'));
  const cut = issues
    .flatMap(({ criteria }, at): Path[] => [
      [at, 'title'],
      [at, 'description'],
      ...criteria.map((_, index) => [at, 'criteria', index]),
    ])
    .find((path) => /^[^\s#]/.test(document.commentAfter(path) ?? ''));
  if (!cut) return issues;
  const fault = 'is cut short by "#", which starts a comment. Put the text in quotes.';
  throw document.fault(cut, `${naming('issue')(cut)} ${fault}`);
}

export const writtenForm = ({ dependsOn, ...issue }: Issue): object => ({
  ...issue,
  depends_on: dependsOn,
});

export const issuesText = (issues: Issue[]): string =>
  stringify(issues.map(writtenForm), { lineWidth: 0, aliasDuplicateObjects: false });
