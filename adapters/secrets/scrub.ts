import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { lstat, mkdir, open, readdir, rename, rm, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { removePath } from '../system/paths.js';
import { pathOf } from '../jobs/job-record.js';
import { unlessMissing } from '../system/files.js';
import { REDACTED, type Redactor } from './redactor.js';
import { isWithin, WINDOW_LENGTH, windowsOfStream } from './windows.js';

const DRAFT = /\.[\da-f]{8}\.scrubbing$/;

/** A byte to a character, so that whatever is not secret is written back exactly. */
async function* chunksOf(file: FileHandle, from = 0, to = Infinity): AsyncGenerator<string> {
  const buffer = Buffer.allocUnsafe(Math.min(WINDOW_LENGTH, to - from));
  for (let at = from; at < to;) {
    const { bytesRead } = await file.read(buffer, 0, Math.min(buffer.length, to - at), at);
    if (!bytesRead) return;
    at += bytesRead;
    yield buffer.toString('latin1', 0, bytesRead);
  }
}

/** The redacted file, in parts. Nothing at all if it holds no secret. */
async function* redactedParts(file: FileHandle, redactor: Redactor): AsyncGenerator<string> {
  let done: number | undefined;
  for await (const window of windowsOfStream(chunksOf(file))) {
    const { text, offset, from, to } = window;
    const secrets = redactor.find(text).filter((secret) => isWithin(window, secret));
    if (done === undefined) {
      if (!secrets.length) continue;
      done = offset + from;
      yield* chunksOf(file, 0, done);
    }
    let [part, at] = ['', done - offset];
    for (const { start, end } of secrets) {
      if (start >= at) part += text.slice(at, start) + REDACTED;
      at = Math.max(at, end);
    }
    yield part + text.slice(at, to);
    done = offset + Math.max(at, to);
  }
}

async function rewrite(path: string, stats: Stats, parts: AsyncIterable<string>): Promise<void> {
  const draftPath = `${path}.${randomUUID().slice(0, 8)}.scrubbing`;
  let draft: FileHandle | undefined;
  try {
    for await (const part of parts) {
      draft ??= await open(draftPath, 'wx', stats.mode);
      await draft.appendFile(part, 'latin1');
    }
    if (!draft) return;
    await draft.utimes(stats.atime, stats.mtime);
    await draft.datasync();
    await rename(draftPath, path);
  } finally {
    await draft?.close();
    if (draft) await rm(draftPath, { force: true });
  }
}

/** Redacts files that nothing writes any more. A clean file, a link or a pipe is left alone. */
export async function scrubFiles(files: string[], redactor: Redactor): Promise<void> {
  for (const path of files) {
    const stats = await unlessMissing(lstat(path));
    if (!stats?.isFile() || !stats.size) continue;
    const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = constants;
    const file = await unlessMissing(open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
    if (!file) continue;
    try {
      await rewrite(path, stats, redactedParts(file, redactor));
    } finally {
      await file.close();
    }
  }
}

async function filesUnder(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const entry of (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? []) {
    const path = join(folder, entry.name);
    files.push(...(entry.isDirectory() ? await filesUnder(path) : [path]));
  }
  return files;
}

/** Redacts a finished job's output, prompt, journal and whatever else lies in its folder. */
export async function scrubJob(folder: string, redactor: Redactor): Promise<void> {
  // The agent could write there, even files that cannot be read. What counts is in the journal.
  await removePath(pathOf(folder, 'mailbox'));
  // A resumed codex mounts the mailboxes of its earlier runs, and fails if one is missing.
  await mkdir(pathOf(folder, 'mailbox'), { recursive: true });
  const files = await filesUnder(folder);
  for (const draft of files.filter((path) => DRAFT.test(path))) await rm(draft, { force: true });
  await scrubFiles(files, redactor);
}
