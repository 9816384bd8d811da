import { existsSync } from 'node:fs';
import { isDistinctive, isStandIn } from './likeness.js';
import type { Scanner, Secret } from './scan.js';

export type Variable = [name: string, value: string];

const SHORTEST = 8;
const SECRET_NAME =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?(_|\d|$)|(^|_)(PASS|AUTH|AUTHORIZATION|PAT)(_|$)|_PWD$/i;
const NAME_OF_NO_SECRET =
  /_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|DOMAIN|HOST|REGION|MODEL|TYPE)$|(^|_)(PUBLIC|PUBLISHABLE)_|^GIT_CONFIG_KEY_/i;
const URL_PASSWORD = /^[\w+]+:\/\/[^:/@\s]*:([^@/\s]+)@/;
// Hiding a number would break the JSON that holds it.
const NUMBER = /^[-+\d.e]+$/i;
const BARE_URL = /^\w+:\/\/[^?@]*$/;

const isPath = (value: string): boolean =>
  /^(~|\.\.?)\//.test(value) ||
  // One base64 key in 64 starts with a slash.
  (value.startsWith('/') && (!/^[A-Za-z\d+/=]{32,}$/.test(value) || existsSync(value)));

const couldBeSecret = (value: string): boolean =>
  value.length >= SHORTEST &&
  !NUMBER.test(value) &&
  !BARE_URL.test(value) &&
  !isStandIn(value) &&
  !isPath(value);

const isSecretName = (name: string): boolean =>
  SECRET_NAME.test(name) && !NAME_OF_NO_SECRET.test(name);

/** Of credentials kept as JSON, the secret fields. Undefined for any other value. */
function secretFields(value: string): string[] | undefined {
  if (!/^[{[]/.test(value)) return undefined;
  const fields: string[] = [];
  try {
    JSON.parse(value, (name, field: unknown) => {
      if (typeof field === 'string' && (isSecretName(name) || isDistinctive(field))) {
        fields.push(field.trim());
      }
      return field;
    });
    return fields;
  } catch {
    return undefined;
  }
}

export const secretsAmong = (variables: Variable[]): Variable[] =>
  variables.flatMap(([name, untrimmed]) => {
    const value = untrimmed.trim();
    const password = URL_PASSWORD.exec(value)?.[1];
    const named = isSecretName(name) ? (secretFields(value) ?? [value]) : [];
    return (password ? [password] : named)
      .filter(couldBeSecret)
      .map((one): Variable => [name, one]);
  });

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const escaping = (text: string, characters: RegExp): string =>
  text.replace(characters, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** As it is; as JavaScript, Python, Go and PHP put it in JSON; and each of those in JSON again. */
function spellingsOf(value: string): Set<string> {
  const json = inJson(value);
  const once = [
    json,
    escaping(json, /[\u0080-\uffff]/g),
    escaping(json, /[<>&]/g),
    json.replaceAll('/', '\\/'),
  ];
  const spellings = [value, ...once, ...once.map(inJson)];
  // Log files are read a byte to a character.
  return new Set([...spellings, ...spellings.map((one) => Buffer.from(one).toString('latin1'))]);
}

export function scannerOfValues(secrets: Variable[]): Scanner {
  const sought = secrets.flatMap(([name, value]) => {
    const about = { kind: `the value of ${name}`, isDoubtful: !isDistinctive(value) };
    return [...spellingsOf(value)].map((spelling) => ({ spelling, about }));
  });
  return (text) => {
    const found: Secret[] = [];
    for (const { spelling, about } of sought) {
      for (let start = text.indexOf(spelling); start >= 0;) {
        const end = start + spelling.length;
        found.push({ ...about, start, end });
        start = text.indexOf(spelling, end);
      }
    }
    return found;
  };
}
