import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Payload, PayloadCodec } from '@temporalio/common';
import { ENGINE_VERSION } from '../../domain/engine/version.js';
import type { SigningKey } from './key.js';

/** What a payload is for. It is signed but not sent: the receiver knows it from the server. */
export type SignedSubject =
  | [what: 'start', workflow: string, type: string, queue: string, startedByRun: string]
  | [what: 'signal', workflow: string, name: string]
  | [what: 'update', workflow: string, name: string, updateId: string]
  | [what: 'reply', workflow: string, updateId: string]
  | [what: 'answer', workflow: string, to: 'query']
  | [what: 'activity' | 'result' | 'fault', run: string, activityId: string, type: string];

/** What a run of a workflow needs to tell a new message from a copy of an old one. */
export interface Memory {
  /** Messages that were signed before this were meant for an earlier run. */
  floor: number;
  seen: string[];
}

export interface Claims {
  id: string;
  /** Milliseconds since 1970. */
  at: number;
  /** Of the build that signed it. */
  engine?: number;
  /** On the start of a run that continues another. */
  memory?: Memory;
}

/** A payload's text, and the seal that travels in its metadata, where it hides nothing. */
export interface Sealed {
  text: string;
  seal: string;
}

const SEAL = 'liza-seal';
const FORMAT = 1;
const MAC_LENGTH = 43;

const textOf = (bytes?: Uint8Array | null): string => Buffer.from(bytes ?? []).toString();

export const plainPayload = (text: string): Payload => ({
  metadata: { encoding: Buffer.from(text ? 'json/plain' : 'binary/null') },
  data: Buffer.from(text),
});

export const sealedIn = (payload?: Payload | null): Sealed => ({
  text: textOf(payload?.data),
  seal: textOf(payload?.metadata?.[SEAL]),
});

const macOf = (
  { secret }: SigningKey,
  subject: SignedSubject,
  claims: string,
  text: string,
): string =>
  createHmac('sha256', secret)
    .update(JSON.stringify([FORMAT, subject, claims]))
    .update(text)
    .digest('base64url');

export function sign(
  key: SigningKey,
  subject: SignedSubject,
  text: string,
  { at, memory }: Omit<Claims, 'id'> = { at: Date.now() },
): Payload {
  const claims = JSON.stringify({
    id: randomBytes(6).toString('base64url'),
    at,
    engine: ENGINE_VERSION,
    memory,
  });
  const { metadata, data } = plainPayload(text);
  const seal = Buffer.from(macOf(key, subject, claims, text) + claims);
  return { metadata: { ...metadata, [SEAL]: seal }, data };
}

/** The seal's claims, if it was made with this key for this subject and text. It never throws. */
export function verify(
  key: SigningKey,
  subject: SignedSubject,
  sealed?: Sealed,
): Claims | undefined {
  if (!sealed) return undefined;
  const claims = sealed.seal.slice(MAC_LENGTH);
  const given = Buffer.from(sealed.seal.slice(0, MAC_LENGTH));
  const wanted = Buffer.from(macOf(key, subject, claims, sealed.text));
  const isGenuine = given.length === wanted.length && timingSafeEqual(given, wanted);
  return isGenuine ? (JSON.parse(claims) as Claims) : undefined;
}

/** Hands every payload over as a `Sealed`, so that nothing is parsed before it is verified. */
export const UNOPENED: PayloadCodec = {
  encode: (payloads) => Promise.resolve(payloads),
  decode: (payloads) =>
    Promise.resolve(payloads.map((payload) => plainPayload(JSON.stringify(sealedIn(payload))))),
};
