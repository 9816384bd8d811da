import { readFileSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { summarizeRun } from '#dist/adapters/runs/transcript.js';

const fileOf = (cli, name) =>
  new URL(`../adapters/providers/fixtures/${cli}-${name}.json`, import.meta.url);

/** A run's `ending`, and the lines of its `stdout` and `stderr`. */
export const recording = (cli, name) => JSON.parse(readFileSync(fileOf(cli, name), 'utf8'));

export async function summaryOfRecording(provider, name, changes) {
  const { ending, ...streams } = { ...recording(provider.name, name), ...changes };
  const folder = await mkdtemp(join(tmpdir(), 'liza-'));
  const files = { stdout: join(folder, 'stdout'), stderr: join(folder, 'stderr') };
  try {
    for (const [stream, file] of Object.entries(files)) {
      await writeFile(file, streams[stream].map((line) => `${line}\n`).join(''));
    }
    return await summarizeRun(files, provider, undefined, ending);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Without the lines and fields that describe the machine, or that no parser reads. */
function trimmed(text) {
  const { type, subtype, session_id, model, ephemeral, name } = JSON.parse(text);
  if (subtype === 'init') return JSON.stringify({ type, subtype, session_id, model });
  const isNoise = ephemeral || type === 'metric' || (type === 'span' && !name.startsWith('chat'));
  return isNoise ? [] : text;
}

/** With RECORD_FIXTURES set, a run becomes the parsers' fixture of that name. */
export async function keepRecording(provider, name, { files, ending }) {
  if (!process.env.RECORD_FIXTURES) return;
  const [stdout, stderr] = await Promise.all(
    [files.stdout, files.stderr].map(async (file) =>
      (await readFile(file, 'utf8')).split('\n').filter(Boolean),
    ),
  );
  // Stack traces and warnings name this machine's folders.
  const kept = stderr.filter((line) => !/\/(node_modules|liza-bench-\w+)\/|^\s+at /.test(line));
  const run = { ending, stdout: stdout.flatMap(trimmed), stderr: kept };
  await writeFile(fileOf(provider.name, name), `${JSON.stringify(run, null, 2)}\n`);
}
