import { covers } from '../engine/project/scope.js';
import { wordsOf } from './terms.js';

export interface Lesson {
  text: string;
  /** A role's name, `doer` or `reviewer`. Absent if it is for all. */
  role?: string;
  /** Paths, folders or globs. */
  files: string[];
  /** Where a person's lesson was said, such as the address of a review. */
  source?: string;
  /** How Liza came by it: `ADVICE`, or a kind of failure. Absent if it is a person's. */
  learned?: string;
  task?: string;
  /** What that task was to do. */
  about?: string;
}

export const ADVICE = 'sprint analyzer';

export type LessonOrigin = 'person' | 'analyzer' | 'failure';

export function originOf({ learned }: Lesson): LessonOrigin {
  if (learned === undefined) return 'person';
  return learned === ADVICE ? 'analyzer' : 'failure';
}

export const isGeneral = (lesson: Lesson): boolean =>
  originOf(lesson) !== 'failure' && !lesson.files.length;

/** What a task is about. */
export interface LessonSubject {
  text: string;
  /** Paths, folders or globs. */
  files: string[];
}

const SHARED_FILE = 10;
// A long task shares a word or two with anything.
const WORDS_OF_A_SHORT_TASK = 25;

const isNarrow = (pattern: string): boolean => /[^*./]/.test(pattern);

/** Those that share a file or telling words with the task. The closest come first. */
export function relevantTo(subject: LessonSubject, lessons: Lesson[]): Lesson[] {
  const words = new Set(wordsOf(subject.text));
  const enough = words.size > WORDS_OF_A_SHORT_TASK ? 3 : 2;
  const files = subject.files.filter(isNarrow);
  const closeness = ({ text, about = '', files: own }: Lesson): number => {
    const shared = wordsOf(`${about} ${text}`).filter((word) => words.has(word)).length;
    const isNear = own.some((a) => files.some((b) => covers(a, b) || covers(b, a)));
    return (isNear ? SHARED_FILE : 0) + shared;
  };
  return lessons
    .map((lesson) => ({ lesson, score: closeness(lesson) }))
    .filter(({ score }) => score >= enough)
    .sort((a, b) => b.score - a.score)
    .map(({ lesson }) => lesson);
}
