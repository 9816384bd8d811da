import { isDistinctive, isRandom, isStandIn } from './likeness.js';
import { PRIVATE_KEY } from './private-keys.js';
import type { Secret } from './scan.js';

// What secretlint's rules lack. A shape that they gain can go.

/** Tokens that tell their issuer. The first shape that fits names the kind. */
const SHAPES: [kind: string, shape: RegExp][] = [
  ['an Anthropic key', /sk-ant-[a-z]{3,5}\d\d-[\w-]{40,}/],
  ['an OpenAI key', /sk-(?:proj|svcacct|admin|None)-[\w-]{40,}/],
  ['an OpenAI login', /rt_[\w-]{40,}\.[\w-]{40,}/],
  ['an OpenRouter key', /sk-or-v\d-[\da-zA-Z]{48,}/],
  // DeepSeek, Moonshot, Alibaba and others.
  ["a model vendor's key", /c?sk-(?:[a-z]{2,8}-)?[\da-zA-Z]{32,}/],
  ["a model vendor's key", /(?:xai-|pplx-|r8_|pcsk_\w{4,8}_|tvly-(?:\w{3,4}-)?)[\da-zA-Z]{32,}/],
  ["a model vendor's key", /nvapi-[\w-]{60,}|lsv2_(?:pt|sk)_[\da-f]{32}_[\da-f]{10}/],
  ['a Cursor key', /(?:crsr|key)_[\da-f]{64}/],
  ['an AWS Bedrock key', /ABSK[\da-zA-Z+/]{100,}=*|bedrock-api-key-[\da-zA-Z+/]{100,}=*/],
  ['a Google key', /AIza[\w-]{35}|AQ\.Ab[\w-]{40,}|GOCSPX-[\w-]{28}/],
  ['a Google login', /ya29\.[\w.-]{40,}|1\/\/0[\w-]{40,}/],
  ['an Azure key', /[\w~.-]{3}\dQ~[\w~.-]{31,34}|[\da-zA-Z]{52}JQQJ99[\da-zA-Z]{18,26}/],
  ['a GitLab token', /gl(?:dt|rt|cbt|ptt|oas|ft|imt|agent|soat|ffct|wt)-[\w.-]{20,}/],
  ['an Atlassian token', /AT[AC]TT[\w=-]{60,}|ATBB[\da-zA-Z]{28,}|BBDC-[\w+/]{40,}/],
  ['a Trello token', /ATTA[\da-zA-Z]{60,}/],
  ['a Plane token', /plane_(?:api|wh)_[\da-zA-Z]{32,}/],
  ['a Shortcut token', /sct_r[ow]_[\w-]{30,}/],
  ['a Linear token', /lin_oauth_[\da-zA-Z]{32,}/],
  ['a Gitea token', /gt[ao]_[\da-z]{40,}/],
  ['a Slack token', /xox[cdes][.-][\w.%+/-]{40,}/],
  ['a Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,}/],
  ['a Discord token', /[MNO][\da-zA-Z]{23,25}\.[\w-]{6}\.[\w-]{27,38}/],
  ['a Telegram token', /(?:bot)?\d{8,10}:AA[\w-]{33}/],
  ['a PyPI token', /pypi-Ag[\w-]{50,}/],
  ["a registry's token", /rubygems_[\da-f]{48}|cio[\da-zA-Z]{32}|oy2[\da-z]{43}/],
  ["a registry's token", /AKCp[\da-zA-Z]{69}|cmVmdGtu[\da-zA-Z]{56}|dckr_oat_[\w-]{32}/],
  ['a Stripe key', /whsec_[\da-zA-Z+/]{32,}/],
  ['a Square token', /sq0(?:atp|csp)-[\w-]{22,}/],
  ['a Twilio key', /SK[\da-f]{32}/],
  ["a mail service's key", /key-[\da-f]{32}|[\da-f]{32}-us\d\d?|xkeysib-[\da-f]{64}-\w{16}/],
  ["a mail service's key", /re_[\da-zA-Z]{8}_[\da-zA-Z]{24}/],
  ['a DigitalOcean token', /do[opr]_v1_[\da-f]{64}/],
  ['a Supabase key', /sbp_(?:v0_)?[\da-z]{40}|sb_secret_[\w-]{30,}/],
  ["a host's token", /HRKU-[\w-]{36,}|nf[pcoub]_[\da-zA-Z]{36}|fm[12][ar]?_[\w+/]{100,}=*/],
  ["a host's token", /pscale_(?:tkn|pw|oauth)_[\w.-]{32,}|pul-[\da-f]{40}/],
  ['a Terraform token', /[\da-zA-Z]{14}\.atlasv1\.[\w-]{60,}/],
  ['a Doppler token', /dp\.(?:pt|st|sa|ct)\.(?:[\w-]{2,35}\.)?[\da-zA-Z]{40,}/],
  ['a Sentry token', /sntry[su]_[\w+/=]{60,}/],
  ['a Postman key', /PMAK-[\da-f]{24}-[\da-f]{34}/],
  [PRIVATE_KEY, /AGE-SECRET-KEY-(?:PQ-)?1[\dA-Z]{58,}/],
];
// Looking ahead for the length that all have saves a third of the time.
const SHAPED = new RegExp(
  `(?<![\\da-zA-Z])(?=[\\w.~:/+=%-]{24})(?:${SHAPES.map(([, { source }]) => `(${source})`).join('|')})(?![\\da-zA-Z])`,
  'g',
);

const SERVICES =
  'anthropic|claude|openai|codex|gemini|mistral|cursor|deepseek|dashscope|qwen|kimi|moonshot|' +
  'xiaomi|kilo|opencode|openrouter|devin|cohere|together|azure|cloudflare|datadog|twilio|heroku|' +
  'github|gitlab|gitea|forgejo|bitbucket|jira|atlassian|linear|trello|plane|shortcut';
const NAMES = [
  `(?:${SERVICES})[\\w-]{0,20}(?:key|token|secret|password)`,
  '(?:access|refresh|oauth)_?token',
  // WireGuard and wallets; Azure's connection strings.
  'private_?key|preshared_?key|(?:account|sharedaccess)key',
  'authorization\\s{0,4}[:=]\\s{0,4}(?:bearer|token)',
];
/** Tokens that look like any other random text, and are told by the name before them. */
const NAME_BEFORE = new RegExp(
  `(${NAMES.join('|')})(?:[\\s\\]]{0,4}(?::=|=>|[:=])\\s{0,4}| )$`,
  'i',
);
const LONG_WORD = /(?<![\w+/.~-])[\w+/.~-]{32,}=*/g;

const JWT = /(?<![\w-])eyJ[\w-]{10,}\.(eyJ[\w-]{10,})\.[\w-]{20,}/g;
const REAL_ISSUER = /^https:\/\/(?![^/]*\b(example|test|invalid|localhost)\b)[^/]+\.[a-z]/;

/** Tests are full of tokens that have run out, or that nobody issued. */
function isLive(payload: string): boolean {
  try {
    const claims = JSON.parse(Buffer.from(payload, 'base64url').toString()) as Record<
      string,
      never
    >;
    const isIssued = REAL_ISSUER.test(String(claims.iss)) || claims.role === 'service_role';
    return isIssued && !(Number(claims.exp) * 1000 < Date.now());
  } catch {
    return false;
  }
}

export function tokensIn(view: string): Secret[] {
  const found: Secret[] = [];
  for (const { index: start, 0: token, ...groups } of view.matchAll(SHAPED)) {
    const kind = SHAPES.find((_, at) => groups[at + 1])?.[0];
    if (!kind || !isDistinctive(token) || isStandIn(token)) continue;
    found.push({ kind, start, end: start + token.length });
  }
  for (const { index: start, 0: token, 1: payload = '' } of view.matchAll(JWT)) {
    const isDoubtful = !isLive(payload);
    found.push({ kind: 'a signed login token', start, end: start + token.length, isDoubtful });
  }
  for (const { index: start, 0: value } of view.matchAll(LONG_WORD)) {
    const name = NAME_BEFORE.exec(view.slice(Math.max(0, start - 60), start))?.[1];
    const isHeader = /^authorization/i.test(name ?? '');
    // A signed token in a header is judged by its claims, since manuals are full of them.
    if (!name || !isRandom(value) || (isHeader && value.startsWith('eyJ'))) continue;
    const kind = isHeader ? 'a login in a header' : `a value for ${name}`;
    found.push({ kind, start, end: start + value.length });
  }
  return found;
}
