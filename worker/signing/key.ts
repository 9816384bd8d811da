import { createSecretKey, randomBytes, type KeyObject } from 'node:crypto';
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync } from 'node:fs';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lizaHome } from '../../adapters/system/places.js';
import { discardDamaged } from '../../adapters/system/set-aside.js';
import { hasCode } from '../../domain/engine/errors.js';

export interface SigningKey {
  secret: KeyObject;
  /** When it came to this machine. What is older cannot have been signed with it. */
  since: number;
}

const NEW_KEY =
  'Liza made a new key, and the workflows start again from the ledger. If other machines share ' +
  'the old one, copy it back from there.';

export const keyFile = (): string => join(lizaHome(), 'keys', 'signing.key');

/** Of all who race to make the key, one wins, and nobody sees half of it. */
function createKey(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    linkSync(draft, file);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

function readKey(file: string): string {
  if (!existsSync(file)) createKey(file);
  return readFileSync(file, 'utf8').trim();
}

function keepPrivate(path: string, mode: number): void {
  if (statSync(path).mode & 0o077) chmodSync(path, mode);
}

let known: { text: string; key: SigningKey } | undefined;

/** Read anew for each use, so that the worker and every command follow a change together. */
export function signingKey(): SigningKey {
  const file = keyFile();
  try {
    const text = readKey(file);
    if (known?.text === text) return known.key;
    if (!/^[\da-f]{64}$/i.test(text)) {
      // A worker must outlast a key that is half copied.
      if (known) return known.key;
      discardDamaged(file, NEW_KEY);
      if (readKey(file) === text) throw new Error(`${file} is damaged, and cannot be replaced.`);
      return signingKey();
    }
    keepPrivate(dirname(file), 0o700);
    keepPrivate(file, 0o600);
    const secret = createSecretKey(Buffer.from(text, 'hex'));
    known = { text, key: { secret, since: statSync(file).ctimeMs } };
    return known.key;
  } catch (error) {
    if (known) return known.key;
    throw error;
  }
}
