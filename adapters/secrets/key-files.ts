import { createPrivateKey } from 'node:crypto';
import { hasCode } from '../../domain/engine/errors.js';

const hex = (digits: string): Buffer => Buffer.from(digits, 'hex');

/** By how its first bytes read in hexadecimal, and by what only one with a key in it holds. */
const STORES: [start: RegExp, marks: Buffer[]][] = [
  // PKCS#12, with a key bag that is plain or shrouded.
  [/^30(8[\da-f]{1,7})?020103/, [hex('2a864886f70d010c0a0101'), hex('2a864886f70d010c0a0102')]],
  // Java's JKS and JCEKS, with the algorithm that protects their keys.
  [/^(feedfeed|cececece)/, [hex('2b060104012a02110101'), hex('2b060104012a021301')]],
];

/** A sequence that opens with a version, or with the password scheme of an encrypted key. */
const DER = /^30(..|81..|82....)(02010[01]|30(81)?..06..2a864886f70d01(05|0c))/;

function isDerKey(key: Buffer): boolean {
  // Node cannot read OpenSSL's own form of a DSA key, which begins as RSA's does.
  const length = /^3082(....)020100028[12]/.exec(key.toString('hex', 0, 9))?.[1];
  if (length && parseInt(length, 16) === key.length - 4) return true;
  return (['pkcs8', 'pkcs1', 'sec1'] as const).some((type) => {
    try {
      return Boolean(createPrivateKey({ key, format: 'der', type }));
    } catch (error) {
      return hasCode(error, 'ERR_MISSING_PASSPHRASE');
    }
  });
}

/** A secret-key packet of version 4, and right after it the packet of a user id. */
function isPgpKey(bytes: Buffer): boolean {
  const [tag, first = 0, second = 0] = bytes;
  const isLong = tag === 0x95 || (tag === 0xc5 && first >= 192);
  if (!isLong && tag !== 0x94 && tag !== 0xc5) return false;
  const long = tag === 0x95 ? first * 256 + second : (first - 192) * 256 + second + 192;
  const [header, length] = isLong ? [3, long] : [2, first];
  return bytes[header] === 4 && [0xb4, 0xcd].includes(bytes[header + length] ?? 0);
}

/** Whether these bytes are a private key, or a store with one in it. A certificate is neither. */
export function isBinaryKey(bytes: Buffer): boolean {
  const start = bytes.toString('hex', 0, 24);
  const marks = STORES.find(([pattern]) => pattern.test(start))?.[1] ?? [];
  if (marks.some((mark) => bytes.includes(mark))) return true;
  return DER.test(start) ? isDerKey(bytes) : isPgpKey(bytes);
}
