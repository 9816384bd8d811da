import { createHash } from 'node:crypto';

// Built from pieces at run time, so that no committed file looks as if it held a secret.

/** Letters and digits that look random, the same for the same seed. */
export function noise(length, seed = 'a') {
  const bytes = createHash('shake256', { outputLength: length * 2 + 8 }).update(`${seed}`);
  return `7${bytes.digest('base64').replace(/\W/g, '')}`.slice(0, length);
}

export const githubToken = (seed) => ['ghp', noise(36, seed)].join('_');

export function privateKey(seed) {
  const fence = (word) => `-----${word} RSA ${['PRIVATE', 'KEY'].join(' ')}-----`;
  return [fence('BEGIN'), ...`MII${noise(1597, seed)}`.match(/.{64}/g), fence('END')].join('\n');
}

const url = (scheme) => [`${scheme}://app`, `${noise(20)}@db.acme.io/shop`].join(':');
const onePassword = Buffer.from(JSON.stringify({ key: noise(99) })).toString('base64');

/** Each is a kind, and a text in which the noise is secret. */
export const SAMPLES = [
  ['an AWS access key id', ['AK', 'IA', noise(16).toUpperCase()].join('')],
  ['an AWS secret access key', `AWS_SECRET_ACCESS_KEY="${noise(40)}"`],
  ['a private key', privateKey()],
  ['an npm token', ['npm', noise(36)].join('_')],
  ['an npm token', ['//host/:_authToken', noise(30)].join('=')],
  ['a password in a URL', url('https')],
  ['a password in a URL', `https://${noise(40)}:${'x-oauth-basic'}@github.com/a/b`],
  ['a Slack token', ['xoxb', '1234567890', noise(24)].join('-')],
  ['a Slack webhook', ['https://hooks.slack.com/services', 'T01', 'B01', noise(24)].join('/')],
  ['a SendGrid key', ['SG', noise(22), noise(43)].join('.')],
  ['a Shopify key', ['shpat', noise(32)].join('_')],
  ['a GitHub token', githubToken()],
  ['a GitHub token', ['github', 'pat', noise(82)].join('_')],
  ['an OpenAI key', ['sk-proj-', noise(74), 'T3Blb', 'kFJ', noise(74)].join('')],
  ['an Anthropic key', ['sk', 'ant', 'api03', `${noise(93)}AA`].join('-')],
  ['a Linear token', ['lin', 'api', noise(40)].join('_')],
  ['a 1Password token', ['ops', onePassword].join('_')],
  ['a MongoDB password', url('mongodb')],
  ['a MySQL password', url('mysql')],
  ['a PostgreSQL password', url('postgres')],
];
