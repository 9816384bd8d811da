import { realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readText } from '../system/files.js';
import { programOf } from './installed.js';
import type { Provider } from './provider.js';

const PACKAGE = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+(?=\/)/;
const VERSION_FOLDER = /([^/]+)\/(?:versions\/|(?:[^/]+\/)*?releases\/)?v?(\d+\.\d+[^/]*)/g;

/** `program` is a real path. */
async function versionAt(program: string, executable: string): Promise<string> {
  const folder = PACKAGE.exec(program)?.[0];
  // Not with readJson, which would set a half-written file of the CLI's aside.
  const text = folder && (await readText(join(folder, 'package.json')));
  const manifest = text && (JSON.parse(text) as { version?: unknown });
  if (manifest && typeof manifest.version === 'string') return manifest.version;
  // The version in any other folder's name is that of Node or Python.
  const named = [...program.matchAll(VERSION_FOLDER)].find(([, owner]) =>
    owner?.includes(basename(executable)),
  );
  return named?.[2] ?? `the build of ${(await stat(program)).mtime.toISOString().slice(0, 16)}Z`;
}

/** Told from where the CLI is installed, because asking it would cost every run a second start. */
export async function installedVersion(
  provider: Provider,
  root: string,
): Promise<string | undefined> {
  // Its program may be no more than an interpreter.
  if (provider.isCustom) return undefined;
  try {
    const program = await programOf(provider, root);
    return program && (await versionAt(await realpath(program), provider.executable));
  } catch {
    // As in the middle of an update. No run fails for want of a version.
    return undefined;
  }
}
