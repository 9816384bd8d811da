import { isDistinctive, isStandIn } from './likeness.js';
import { isBinaryKey } from './key-files.js';
import type { Secret } from './scan.js';

// secretlint knows only the PEM keys that are long and have no passphrase.

type Span = [start: number, end: number];

export const PRIVATE_KEY = 'a private key';

/** PEM, OpenSSH, PGP, SSH2 and OpenVPN; then PuTTY; then minisign and signify. */
const OPENING =
  /-{4,5} ?BEGIN [\w ]{0,40}(PRIVATE KEY|SECRET KEY|Static key)[\w ]{0,10}-{4,5}|Private-Lines: \d+|untrusted comment: [\w ]{0,40}secret key/g;
const CLOSING = /^[^]{0,120}?-{4,5} ?END [\w ]{0,60}-{4,5}/;
// In the plain view, JSON's `\/` is a break and a slash.
const LINE = /[A-Za-z\d+/=]+(\n{1,3}\/[A-Za-z\d+/=]*)*/g;
const [LONGEST_HEADERS, LONGEST_GAP, LONGEST_KEY] = [400, 60, 24_000];
const SHORTEST_LINE = 28;
/** A manual that shows how a key begins stops before this. */
const SHORTEST_BODY = 100;

/** The members of a JSON Web Key, and of .NET's XML form, that are not public. */
const MEMBER =
  /(?<![\w-])(?:(?:d|p|q|dp|dq|qi|k|priv)\s*[:=]\s*|(?:D|P|Q|DP|DQ|InverseQ)>)([\w+/-]{40,})/dg;
const KEY_OBJECT = /\bkty\b|<RSAKeyValue>/;
const OBJECT_REACH = 4000;

/** How base64 begins for DER, a Java key store, PEM and JSON. Its lines may be wrapped. */
const ENCODED =
  /(?<![\w+/])(?:M[C-I]|\/u3\+7|LS0tLS1CRUdJTi|ey[JA]|ew[o0])[A-Za-z\d+/]{46,}(?:\s{1,20}[A-Za-z\d+/]{60,}){0,400}(?:\s{1,20}[A-Za-z\d+/]{1,59}(?=[=\n]|$))?=*/g;

const decoded = (base64: string): Buffer => Buffer.from(base64, 'base64');

/** The lines of base64 that follow `from`, whatever quotes or comment signs stand between them. */
function bodyAfter(view: string, from: number): Span[] {
  const [rest = ''] = view.slice(from, from + LONGEST_KEY).split('----', 1);
  const lines: Span[] = [];
  let reach = LONGEST_HEADERS;
  for (const { index, 0: line } of rest.matchAll(LINE)) {
    if (index > reach) break;
    if (line.length < SHORTEST_LINE || (!lines.length && !isDistinctive(line))) continue;
    lines.push([from + index, from + index + line.length]);
    reach = index + line.length + LONGEST_GAP;
  }
  return lines;
}

function armoured(view: string): Span[][] {
  return [...view.matchAll(OPENING)].flatMap(({ index, 0: opening }) => {
    const lines = bodyAfter(view, index + opening.length);
    const body = lines.map((span) => view.slice(...span)).join('');
    const isWhole = !opening.startsWith('-') || body.length >= SHORTEST_BODY;
    const end = lines.at(-1)?.[1];
    if (!end || !(isWhole || isBinaryKey(decoded(body)))) return [];
    const closing = CLOSING.exec(view.slice(end, end + 200))?.[0] ?? '';
    const last: Span = [end, end + closing.length];
    return [[[index, index + opening.length], ...lines, last]];
  });
}

function members(view: string): Span[] {
  if (!KEY_OBJECT.test(view)) return [];
  return [...view.matchAll(MEMBER)].flatMap(({ index, indices, 1: value = '' }) => {
    const around = view.slice(Math.max(0, index - OBJECT_REACH), index + OBJECT_REACH);
    return indices?.[1] && KEY_OBJECT.test(around) && !isStandIn(value) ? [indices[1]] : [];
  });
}

/** As in a Kubernetes secret, or a key that is kept on one line without its armour. */
function encoded(view: string): Span[][] {
  return [...view.matchAll(ENCODED)].flatMap(({ index, 0: base64 }) => {
    const bytes = decoded(base64);
    const text = bytes.toString('latin1').replaceAll('\\n', '\n').replaceAll('"', '\n');
    if (!isBinaryKey(bytes) && !armoured(text).length && !members(text).length) return [];
    const lines = [...base64.matchAll(/\S+/g)];
    return [lines.map(({ index: at, 0: line }): Span => [index + at, index + at + line.length])];
  });
}

/** Joins a key's parts, but never across the end of a string: redacted JSON must stay valid. */
function joined(parts: Span[], text: string): Span[] {
  const spans: Span[] = [];
  for (const [start, end] of parts) {
    const last = spans.at(-1);
    if (last && !text.slice(last[1], end).includes('"')) last[1] = end;
    else if (!text.slice(start, end).includes('"')) spans.push([start, end]);
  }
  return spans.filter(([start, end]) => end > start);
}

/** `view` is the plain view of `text`. */
export function privateKeysIn(view: string, text: string): Secret[] {
  const whole = armoured(view);
  const isApart = ([[start] = [0, 0]]: Span[]): boolean =>
    !whole.some((parts) => start >= (parts[0]?.[0] ?? 0) && start < (parts.at(-1)?.[1] ?? 0));
  const keys = [...whole, ...encoded(view).filter(isApart)].flatMap((it) => joined(it, text));
  return [...keys, ...members(view)].map(([start, end]) => ({ kind: PRIVATE_KEY, start, end }));
}
