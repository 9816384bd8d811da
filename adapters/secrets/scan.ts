import { isDistinctive, isRandom, isStandIn } from './likeness.js';
import { plainView } from './plain-view.js';
import { privateKeysIn } from './private-keys.js';
import { tokensIn } from './tokens.js';
import { isWithin, windowsOf } from './windows.js';

export interface Secret {
  /** In words, such as `a GitHub token`. */
  kind: string;
  start: number;
  end: number;
  /** Worth hiding, but honest work could hold it by chance. */
  isDoubtful?: boolean;
}

export type Scanner = (text: string) => Secret[];

interface Report {
  message: { id: string; data: Record<string, string> };
  range: [number, number];
}

/** As much of secretlint's rule interface as the preset's text rules use. */
interface Rule {
  meta: { id: string };
  create(
    context: {
      createTranslator(): (id: string, data: Record<string, string>) => Report['message'];
      report(report: Report): void;
    },
    options: { enableIDScanRule: boolean },
  ): { file(source: { content: string; filePath: string }): void };
}

// The first honours comments that an agent could write. `privateKeysIn` finds all that the others do.
const LEFT_OUT = /-(filter-comments|gcp|privatekey)$/;

const IN_URL = 'a password in a URL';

/** By a message's id, or by its first word. */
const KINDS: Record<string, string> = {
  AWSAccessKeyID: 'an AWS access key id',
  AWSSecretAccessKey: 'an AWS secret access key',
  Npmrc_authToken: 'an npm token',
  NPM_ACCESS_TOKEN: 'an npm token',
  BasicAuth: IN_URL,
  SLACK_TOKEN: 'a Slack token',
  IncomingWebhook: 'a Slack webhook',
  SENDGRID_KEY: 'a SendGrid key',
  SHOPIFY_KEY: 'a Shopify key',
  GITHUB_TOKEN: 'a GitHub token',
  OPENAI_TOKEN: 'an OpenAI key',
  ANTHROPIC_API_KEY: 'an Anthropic key',
  LINEAR_API_TOKEN: 'a Linear token',
  OPS_TOKEN: 'a 1Password token',
  GITLAB: 'a GitLab token',
  STRIPE: 'a Stripe key',
  HUGGINGFACE: 'a Hugging Face token',
  GROQ: 'a Groq key',
  NOTION: 'a Notion token',
  GRAFANA: 'a Grafana token',
  HASHICORP: 'a Vault token',
  VERCEL: 'a Vercel token',
  DATABRICKS: 'a Databricks token',
  DOCKER: 'a Docker token',
  FIGMA: 'a Figma token',
  CLOUDFLARE: 'a Cloudflare token',
  TAILSCALE: 'a Tailscale key',
  MongoDBConnection: 'a MongoDB password',
  MySQLConnection: 'a MySQL password',
  PostgreSQLConnection: 'a PostgreSQL password',
};

const LOGIN = /:\/\/(([^:]+):([^@]+))@([\w.-]*)/;
const NO_REAL_HOST = /^([\w-]*|127\.0\.0\.1|(.*\.)?(example(\.\w+)?|test|invalid|localhost))$/;

// A long name in code can start as a token does, but a token is not made of short words.
const SNAKE_CASE = /^[a-z]+(_[a-z\d]{0,16}){4,}$/;

function loginIn(url: string): string | undefined {
  const [, login, user = '', password = '', host = ''] = LOGIN.exec(url) ?? [];
  if (isDistinctive(user) || isDistinctive(password)) return login;
  return isStandIn(password) || NO_REAL_HOST.test(host) ? undefined : login;
}

/** The part of a rule's match that is secret, if any is. */
function secretPart(id: string, match: string): string | undefined {
  if (id === 'AWSAccountID') return undefined;
  if (id === 'BasicAuth' || id.endsWith('Connection')) return loginIn(match);
  // The other prefixes name users, roles and policies.
  if (id === 'AWSAccessKeyID' && !/^A[KS]IA/.test(match)) return undefined;
  if (/^(NPM_ACCESS|GITHUB)_TOKEN$/.test(id) && SNAKE_CASE.test(match)) return undefined;
  if (id === 'SLACK_TOKEN' && !isDistinctive(match)) return undefined;
  const part = id === 'Npmrc_authToken' ? /^\s?([\w.+/=-]{16,})/.exec(match)?.[1] : match;
  return part && !isStandIn(part) ? part : undefined;
}

function secretOf({ message: { id, data }, range }: Report, view: string): Secret[] {
  // Some rules' ranges start at the name before the value, so the value itself is looked for.
  const match = Object.entries(data).find(([name]) => name === name.toUpperCase())?.[1];
  const part = secretPart(id, match ?? view.slice(...range));
  if (!part) return [];
  const start = view.indexOf(part, range[0]);
  const kind = KINDS[id] ?? KINDS[id.split('_')[0] ?? ''] ?? `a secret (${id})`;
  return [{ kind, start, end: start + part.length }];
}

/** The rules know few schemes, and no password with a sign in it. */
const passwordsIn = (view: string): Secret[] =>
  [...view.matchAll(/(:\/\/[^\s:/@]{0,100}:)([\w%+=.~!*-]{16,200})@\w/g)].flatMap(
    ({ index, 1: user = '', 2: password = '' }) => {
      const start = index + user.length;
      return isRandom(password) ? [{ kind: IN_URL, start, end: start + password.length }] : [];
    },
  );

/** Leaves out each that lies within another. Of two at one place, the first stays. */
function outermost(secrets: Secret[]): Secret[] {
  let covered = 0;
  return secrets
    .sort((one, other) => one.start - other.start || other.end - one.end)
    .filter(({ end, isDoubtful }) => {
      if (end <= covered) return false;
      if (!isDoubtful) covered = end;
      return true;
    });
}

/** Drives the rules without secretlint's core, which is asynchronous and keeps every timing. */
export async function loadScanner(): Promise<Scanner> {
  // It asks for Node 22, and uses nothing that 20 lacks. Being bundled, it is no user's dependency.
  const preset = await import('@secretlint/secretlint-rule-preset-recommend');
  const reports: Report[] = [];
  const rules = (preset.rules as Rule[])
    .filter(({ meta }) => !LEFT_OUT.test(meta.id))
    .map((rule) =>
      rule.create(
        {
          createTranslator: () => (id, data) => ({ id, data }),
          report: (report) => void reports.push(report),
        },
        { enableIDScanRule: true },
      ),
    );
  return (text) =>
    [...windowsOf(text)].flatMap((window) => {
      const view = plainView(window.text);
      // Under this name the npm rule looks for `_authToken`, wherever the text came from.
      for (const rule of rules) rule.file({ content: view, filePath: '.npmrc' });
      const byRules = reports.splice(0).flatMap((report) => secretOf(report, view));
      const own = [privateKeysIn(view, window.text), tokensIn(view), passwordsIn(view)].flat();
      return outermost([...byRules, ...own])
        .filter((secret) => isWithin(window, secret))
        .map((secret) => ({
          ...secret,
          start: secret.start + window.offset,
          end: secret.end + window.offset,
        }));
    });
}
