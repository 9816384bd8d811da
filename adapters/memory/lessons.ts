import { join } from 'node:path';
import { notFoundError, validationError } from '../../domain/engine/errors.js';
import { ADVICE, type Lesson, originOf } from '../../domain/memory/lesson.js';
import {
  blockOf,
  type LessonsBlock,
  NEW_FILE,
  parseLessons,
  textOf,
  withBlock,
} from '../../domain/memory/lessons-file.js';
import { flattened } from '../../domain/memory/terms.js';
import { gistOf } from '../../domain/pipeline/patterns/gist.js';
import { quoted } from '../../domain/wording.js';
import type { Project } from '../project/project.js';
import { Ledger } from '../store/ledger.js';
import { redacted, sha256 } from '../store/texts.js';
import { readJson, writeJson } from '../system/files.js';
import { inTurn, readKept, writeKept } from './kept-file.js';

export const LONGEST_FEEDBACK_BYTES = 500;
const MOST = { person: 100, analyzer: 20, failure: 50 };

/** Equal for lessons that say the same. It is also the id that a person sees. */
export function idOf(lesson: Lesson): string {
  const { text, role, files } = lesson;
  const origin = originOf(lesson);
  const said = origin === 'failure' ? [gistOf(text)] : [text.replace(/[.!]+$/, ''), role, files];
  return sha256(JSON.stringify([origin, said]).toLowerCase()).slice(0, 8);
}

const seenFile = ({ store }: Project): string => join(store, 'memory', 'seen.json');

class LessonList {
  private constructor(
    private blocks: LessonsBlock[],
    /** The ids of what Liza has learned. One that is not in the file was deleted, and stays so. */
    private readonly seen: Set<string>,
  ) {}

  static async open(project: Project): Promise<LessonList> {
    const seen = await readJson<string[]>(seenFile(project));
    const text = (await readKept(project, 'lessons.md')) || NEW_FILE;
    return new LessonList(parseLessons(text), new Set(seen));
  }

  get lessons(): Lesson[] {
    return this.blocks.flatMap(({ lesson }) => lesson ?? []);
  }

  get stored(): { text: string; seen: string[] } {
    return { text: textOf(this.blocks), seen: [...this.seen] };
  }

  /** Gives the lesson as the file now holds it, or nothing if it was known. */
  add(given: Lesson): Lesson | undefined {
    const block = blockOf(given);
    const { lesson = given } = block;
    const [id, origin] = [idOf(lesson), originOf(lesson)];
    if (this.seen.has(id)) return undefined;
    if (origin !== 'person') this.seen.add(id);
    const alike = this.lessons.filter((other) => originOf(other) === origin);
    if (alike.some((other) => idOf(other) === id)) return undefined;

    const oldest = alike.slice(0, Math.max(0, alike.length + 1 - MOST[origin]));
    if (origin === 'person' && oldest.length) {
      const fix = 'Remove some: liza feedback --list, then liza feedback --remove ID.';
      throw validationError(`You may have ${MOST.person} lessons. ${fix}`);
    }
    this.remove(oldest);
    // Nobody chose to forget these, so the same failure may teach them again.
    if (origin === 'failure') for (const old of oldest) this.seen.delete(idOf(old));
    this.blocks = withBlock(this.blocks, block);
    return lesson;
  }

  /** The pipeline state records what the analyzer said, and each of those enters the list once. */
  takeAdvice(project: Project): this {
    for (const { text, role } of new Ledger(project)
      .pipelineState()
      .lessons.slice(-MOST.analyzer)) {
      this.add({ text, role, files: [], learned: ADVICE });
    }
    return this;
  }

  remove(lessons: Lesson[]): void {
    this.blocks = this.blocks.filter(({ lesson }) => !lesson || !lessons.includes(lesson));
  }
}

/** Oldest first. It writes nothing. */
export const readLessons = async (project: Project): Promise<Lesson[]> =>
  (await LessonList.open(project)).takeAdvice(project).lessons;

function changeLessons<T>(project: Project, change: (list: LessonList) => T): Promise<T> {
  return inTurn(project, async () => {
    const list = await LessonList.open(project);
    const before = list.stored;
    const result = change(list.takeAdvice(project));
    const { text, seen } = list.stored;
    if (text === before.text && seen.join() === before.seen.join()) return result;
    // In this order, a crash in between loses nothing.
    await writeKept(project, 'lessons.md', text);
    await writeJson(seenFile(project), seen);
    return result;
  });
}

function assertSound({ text }: Lesson): void {
  const bytes = Buffer.byteLength(flattened(text));
  if (!bytes) throw validationError('The lesson is empty. Say what agents should do.');
  if (bytes <= LONGEST_FEEDBACK_BYTES) return;
  throw validationError(
    `The lesson has ${bytes} bytes, and later runs pay for each. Cut it to ${LONGEST_FEEDBACK_BYTES}.`,
  );
}

/** Adds all or none, with secrets redacted, and gives those that were new. */
export async function addLessons(project: Project, lessons: Lesson[]): Promise<Lesson[]> {
  lessons.forEach(assertSound);
  const clean: Lesson[] = [];
  for (const lesson of lessons) {
    const text = await redacted(project, lesson.text);
    clean.push({
      ...lesson,
      text,
      source: lesson.source && (await redacted(project, lesson.source)),
    });
  }
  return changeLessons(project, (list) => clean.flatMap((lesson) => list.add(lesson) ?? []));
}

export const removeLessons = (project: Project, ids: string[]): Promise<Lesson[]> =>
  changeLessons(project, (list) => {
    const removed = list.lessons.filter((lesson) => ids.includes(idOf(lesson)));
    const unknown = ids.find((id) => !removed.some((lesson) => idOf(lesson) === id));
    if (unknown !== undefined) {
      const message = `There is no lesson ${quoted(unknown)}. See liza feedback --list.`;
      throw notFoundError(message);
    }
    list.remove(removed);
    return removed;
  });
