import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gistOf } from '../../domain/course/patterns/gist.js';
import { LizaError } from '../../domain/errors.js';
import { previewOf, type Text } from '../../domain/text.js';
import type { Project } from '../project/project.js';
import { listFolder, writeText } from '../system/files.js';

const INLINE_LIMIT = 1000;
const HEAD_LENGTH = 400;
const TAIL_LENGTH = 500;

export const sha256 = (content: string): string =>
  createHash('sha256').update(content).digest('hex');

export async function redacted({ root }: Project, text: string): Promise<string> {
  // Loaded on first use: commands that only read the board have no need of the rules.
  const { redactorFor } = await import('../secrets/redactor.js');
  return (await redactorFor(root)).redact(text);
}

const pathOf = (project: Project, ref: string): string =>
  join(project.store, 'objects', ref.slice(0, 2), ref);

/** All text from people, agents and checks enters a workflow this way, so secrets stop here. */
export async function storeText(project: Project, raw: string): Promise<Text> {
  const text = await redacted(project, raw);
  if (text.length <= INLINE_LIMIT) return text;
  const ref = sha256(text);
  if (!existsSync(pathOf(project, ref))) await writeText(pathOf(project, ref), text);
  // Cut by code point: half a surrogate pair is not valid in a payload.
  const head = [...text.slice(0, HEAD_LENGTH * 2)].slice(0, HEAD_LENGTH - 1).join('');
  return {
    ref,
    head,
    bytes: Buffer.byteLength(text),
    signature: sha256(gistOf(text)).slice(0, 12),
  };
}

/** A test runner says last what failed, so a long report also carries its end. */
export async function storeReport(project: Project, report: string): Promise<Text> {
  const text = await storeText(project, report);
  if (typeof text === 'string') return text;
  const end = [...fullText(project, text).trimEnd()].slice(-TAIL_LENGTH).join('');
  return { ...text, tail: end.slice(end.indexOf('\n') + 1) };
}

/** Where a long text can be read. A short one has no file. */
export const storedFile = (project: Project, text: Text): string | undefined =>
  typeof text === 'string' ? undefined : pathOf(project, text.ref);

/** The long text whose hash begins so, as `previewForPerson` names it. */
export async function textNamed(project: Project, start: string): Promise<string> {
  const isHash = /^[\da-f]{12,64}$/.test(start);
  const refs = isHash ? await listFolder(dirname(pathOf(project, start))) : [];
  const ref = refs.find((one) => one.startsWith(start));
  if (ref) return readFileSync(pathOf(project, ref), 'utf8');
  const message = `No text ${JSON.stringify(start)} is stored here. Copy its name from the line that gave it.`;
  throw new LizaError('not_found', message);
}

export function fullText(project: Project, text: Text): string {
  if (typeof text === 'string') return text;
  const path = pathOf(project, text.ref);
  return existsSync(path) ? readFileSync(path, 'utf8') : previewOf(text);
}
