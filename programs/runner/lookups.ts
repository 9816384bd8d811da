import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { loadPart } from '../../adapters/system/bundles.js';
import type { BoardDigest, Lookups } from '../../domain/requests/board-digest.js';

const LARGEST_SPEC_BYTES = 1024 * 1024;

export function lookupsIn(checkout: string, boardFile = ''): Lookups {
  let board: BoardDigest | undefined;
  return {
    markdown: () => loadPart('markdown'),
    board: () => (board ??= JSON.parse(readFileSync(boardFile, 'utf8')) as BoardDigest),
    file(path) {
      try {
        const stats = statSync(join(checkout, path));
        // Reading a pipe would hang the runner.
        const isReadable = stats.isFile() && stats.size <= LARGEST_SPEC_BYTES;
        return isReadable ? readFileSync(join(checkout, path), 'utf8') : '';
      } catch {
        return undefined;
      }
    },
  };
}
