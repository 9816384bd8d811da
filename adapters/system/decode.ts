import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** As a browser reads it: UTF-8, unless a byte order mark says UTF-16. */
export const textOf = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');

/** Where `text` has lost bytes that are not valid in its encoding, or -1. */
export const firstInvalid = (text: string, bytes: Uint8Array): number =>
  isUtf8(bytes) ? -1 : text.indexOf('\uFFFD');
