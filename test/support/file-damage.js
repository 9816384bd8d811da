import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const zeroed = (bytes, at) => Buffer.concat([bytes.subarray(0, at)], bytes.length);

/** What a power cut or a bad disk leaves of a file. `share` of it stays, where any does. */
export const HARMS = {
  cut: (path, share = 0.5) => {
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.subarray(0, Math.floor(bytes.length * share)));
  },
  emptied: (path) => writeFileSync(path, ''),
  'zero-filled': (path, share = 0.5) => {
    const bytes = readFileSync(path);
    writeFileSync(path, zeroed(bytes, Math.floor(bytes.length * share)));
  },
  missing: (path) => rmSync(path),
};

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
