import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { ReadEntry } from 'tar';
import { hasCode, messageOf, notFoundError } from '../../domain/engine/errors.js';
import { isPin } from '../../domain/input/pack-source.js';
import type { PackSource } from '../../domain/pack.js';
import { capture } from '../system/capture.js';
import { neutralEnvironment } from '../system/environment.js';
import { listFolder } from '../system/files.js';
import {
  Contents,
  isLeftOut,
  MOST_BYTES,
  notAFile,
  packFault,
  type PackFiles,
  tooLarge,
} from './contents.js';

// An archive's headers take room too.
const MOST_ARCHIVE_BYTES = 2 * MOST_BYTES;

async function entriesOf(archive: Buffer): Promise<{ entry: ReadEntry; chunks: Buffer[] }[]> {
  const { Parser } = await import('tar');
  const entries: { entry: ReadEntry; chunks: Buffer[] }[] = [];
  await new Promise((resolve, reject) => {
    const onReadEntry = (entry: ReadEntry): void => {
      const chunks: Buffer[] = [];
      entries.push({ entry, chunks });
      entry.on('data', (chunk) => chunks.push(chunk));
    };
    const parser = new Parser({ strict: true, onReadEntry });
    parser.on('error', reject).on('end', resolve);
    parser.end(archive);
  });
  return entries;
}

/** Reads it in memory, so that no path in it is ever written to. */
export async function filesInTarball(tarball: Buffer): Promise<PackFiles> {
  let entries;
  try {
    const archive = gunzipSync(tarball, { maxOutputLength: MOST_ARCHIVE_BYTES });
    // The parser would unpack a second layer, and with no limit.
    if (archive.toString('latin1', 257, 262) !== 'ustar') throw new Error('no tar header');
    entries = await entriesOf(archive);
  } catch (error) {
    if (hasCode(error, 'ERR_BUFFER_TOO_LARGE')) throw tooLarge();
    throw packFault(`Its tarball cannot be read (${messageOf(error)}). Publish it again.`);
  }
  const contents = new Contents();
  for (const { entry, chunks } of entries) {
    const path = entry.path.replace(/^[^/]+\//, '');
    if (entry.type === 'Directory' || isLeftOut(path)) continue;
    contents.admit(path, entry.size);
    if (entry.type === 'SymbolicLink') contents.addLink(path, entry.linkpath ?? '');
    else if (entry.type === 'File') contents.addFile(path, Buffer.concat(chunks), entry.mode ?? 0);
    else throw notAFile(path);
  }
  return contents.finish();
}

/** `npm pack` downloads with the person's own registries and logins, and installs nothing. */
export async function filesInNpm(
  { name, range }: Extract<PackSource, { kind: 'npm' }>,
  pin: string | undefined,
  { folder, timeoutMs, root }: { folder: string; timeoutMs: number; root: string },
): Promise<{ files: PackFiles; pin: string }> {
  const spec = `${name}@${pin ?? range}`;
  const flags = ['--ignore-scripts', '--no-dry-run', '--no-update-notifier', '--loglevel=error'];
  // The prefix makes npm read the project's .npmrc.
  const args = ['pack', ...flags, `--prefix=${root}`, `--pack-destination=${folder}`, '--', spec];
  const options = { input: '', env: neutralEnvironment(), timeoutMs };
  const { exitCode, stderr, timedOut } = await capture('npm', args, options).catch(
    (error: unknown) => {
      throw hasCode(error, 'ENOENT') ? packFault('npm is not on PATH. Install it.') : error;
    },
  );
  const [file] = await listFolder(folder);
  if (exitCode !== 0 || !file) {
    const said = stderr.replace(/^npm (error|ERR!) ?/gm, '').split('\n', 2);
    const cause = timedOut ? `no answer in ${timeoutMs / 1000} s` : said.join(': ');
    const message = `npm could not fetch ${spec} (${cause}). Check the name, the version and your registry.`;
    throw notFoundError(message);
  }
  // npm names the file after the package and the version that it chose.
  const version = file.slice(name.replace('@', '').length + 1, -'.tgz'.length);
  if (!isPin('npm', version)) throw packFault(`npm gave ${file}, which names no version of it.`);
  if ((await stat(join(folder, file))).size > MOST_ARCHIVE_BYTES) throw tooLarge();
  return { files: await filesInTarball(await readFile(join(folder, file))), pin: version };
}
