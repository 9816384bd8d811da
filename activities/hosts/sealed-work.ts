import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Git, pathInput } from '../../adapters/git/git.js';
import { layoutOf } from '../../adapters/git/layout.js';

// Work travels before any gate has seen it, and a forge keeps what was once pushed. So it goes as
// an encrypted pack. A key is used once, and the transfer's hash vouches for the bytes.

const CIPHER = 'aes-256-ctr';
const NONCE = Buffer.alloc(16);
/** Below the size at which forges warn of a file or refuse it. */
const PIECE_BYTES = 32 * 1024 * 1024;

async function packOf(git: Git, commits: string[], known: string): Promise<Buffer> {
  // Git moves the pack out of its own folder, which it cannot do to another disk.
  const folder = await mkdtemp(join((await layoutOf(git)).commonDir, 'objects/tmp_liza-'));
  try {
    const pack = ['-c', 'pack.packSizeLimit=0', 'pack-objects', '-q', '--revs', join(folder, 'p')];
    const name = await git.run(pack, { input: [...commits, `^${known}`, ''].join('\n') });
    return await readFile(join(folder, `p-${name}.pack`));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A tree that holds all of `commits` that `known` lacks, and the key that opens it. */
export async function sealWork(
  git: Git,
  commits: string[],
  known: string,
): Promise<{ tree: string; key: string }> {
  const [key, pack] = [randomBytes(32), await packOf(git, commits, known)];
  const cipher = createCipheriv(CIPHER, key, NONCE);
  const entries: string[] = [];
  for (let at = 0; at < pack.length; at += PIECE_BYTES) {
    const input = cipher.update(pack.subarray(at, at + PIECE_BYTES));
    const blob = await git.run(['hash-object', '-w', '--stdin'], { input });
    entries.push(`100644 blob ${blob}\t${String(entries.length).padStart(4, '0')}`);
  }
  return { tree: await git.run(['mktree', '-z'], pathInput(entries)), key: key.toString('hex') };
}

export async function unsealWork(git: Git, transfer: string, key: string): Promise<void> {
  const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), NONCE);
  const pieces: Buffer[] = [];
  for (const blob of await git.list(['ls-tree', '-z', '--full-tree', '--object-only', transfer])) {
    const bytes = await git.run(['cat-file', 'blob', blob], {
      encoding: 'latin1',
      keepNewline: true,
    });
    pieces.push(decipher.update(bytes, 'latin1'));
  }
  await git.run(['unpack-objects', '-q'], { input: Buffer.concat(pieces) });
}
