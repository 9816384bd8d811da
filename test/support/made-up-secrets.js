import { createHash } from 'node:crypto';

// Built from pieces at run time, so that no committed file looks as if it held a secret.

/** Letters and digits that look random, the same for the same seed. */
export function noise(length, seed = 'a') {
  const bytes = createHash('shake256', { outputLength: length * 2 + 8 }).update(`${seed}`);
  return `7${bytes.digest('base64').replace(/\W/g, '')}`.slice(0, length);
}

export const hexNoise = (length) =>
  createHash('shake256', { outputLength: length / 2 }).digest('hex');

export const jwt = (claims) =>
  [{ alg: 'RS256' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .concat(noise(86))
    .join('.');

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
  ['a password in a URL', url('rediss')],
  ['a Stripe key', ['sk', 'live', noise(99)].join('_')],
  ['a Hugging Face token', ['hf', noise(80).replace(/\d/g, '').slice(0, 34)].join('_')],
  ['a GitHub token', ['ghs', '12345', jwt({ iss: 'app' })].join('_')],
  ['a GitLab token', ['glpat', noise(20)].join('-')],
  ['a GitLab token', ['gldt', noise(20)].join('-')],
  ['a Google key', ['AI', 'za', noise(35)].join('')],
  ['a Google login', ['ya29', noise(150)].join('.')],
  ['a Google login', ['1/', `0${noise(100)}`].join('/')],
  ['an Anthropic key', ['sk', 'ant', 'oat01', noise(95)].join('-')],
  ['an Anthropic key', ['sk', 'ant', 'ort01', noise(95)].join('-')],
  ['a signed login token', jwt({ iss: 'https://auth.openai.com', exp: 4e9 })],
  ['an OpenRouter key', ['sk', 'or', 'v1', hexNoise(64)].join('-')],
  ["a model vendor's key", ['sk', hexNoise(32)].join('-')],
  ["a model vendor's key", ['xai', noise(80)].join('-')],
  ['an Atlassian token', ['ATA', 'TT3', noise(180), '=A1B2C3D4'].join('')],
  ['a Trello token', ['AT', 'TA', hexNoise(72)].join('')],
  ['a Plane token', ['plane', 'api', hexNoise(32)].join('_')],
  ['a PyPI token', ['pypi', `AgEIcHlwaS5vcmc${noise(90)}`].join('-')],
  ['a private key', ['AGE', 'SECRET', 'KEY', `1${noise(58).toUpperCase()}`].join('-')],
  ['a value for GITEA_TOKEN', `GITEA_TOKEN=${hexNoise(40)}`],
  ['a value for MISTRAL_API_KEY', `MISTRAL_API_KEY: '${noise(32)}'`],
  ['a value for refresh_token', JSON.stringify({ refresh_token: noise(86) })],
  ['a login in a header', `curl -H "Authorization: token ${hexNoise(40)}"`],
];
