import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../adapters/system/places.js';
import type { OwnFile } from './own-files.js';

const CONTRACT = ['CORE.md', 'PAIRING_MODE.md', 'MULTI_AGENT_MODE.md', 'AGENT_TOOLS.md'];

/** What this release installs, by its path in LIZA_HOME. */
export function shippedFiles(
  home: string,
  source = packagePath('contracts'),
): Map<string, OwnFile> {
  const files = new Map<string, OwnFile>();
  for (const name of CONTRACT) {
    const text = readFileSync(join(source, name), 'utf8').replaceAll('{{home}}', () => home);
    files.set(name, { content: Buffer.from(text) });
  }
  for (const name of readdirSync(join(source, 'skills'), { recursive: true }).map(String).sort()) {
    const path = join(source, 'skills', name);
    const entry = statSync(path);
    const mode = entry.mode & 0o100 ? 0o755 : undefined;
    if (entry.isFile()) files.set(join('skills', name), { content: readFileSync(path), mode });
  }
  return files;
}
