import { isDistinctive, isStandIn } from './likeness.js';
import { plainView } from './plain-view.js';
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

// One honours comments that an agent could write. The other reads the disk, and the private key
// rule finds its JSON keys too.
const LEFT_OUT = /-(filter-comments|gcp)$/;

const KINDS: Record<string, string> = {
  AWSAccessKeyID: 'an AWS access key id',
  AWSSecretAccessKey: 'an AWS secret access key',
  PrivateKey: 'a private key',
  Npmrc_authToken: 'an npm token',
  NPM_ACCESS_TOKEN: 'an npm token',
  BasicAuth: 'a password in a URL',
  SLACK_TOKEN: 'a Slack token',
  IncomingWebhook: 'a Slack webhook',
  SENDGRID_KEY: 'a SendGrid key',
  SHOPIFY_KEY: 'a Shopify key',
  GITHUB_TOKEN: 'a GitHub token',
  OPENAI_TOKEN: 'an OpenAI key',
  ANTHROPIC_API_KEY: 'an Anthropic key',
  LINEAR_API_TOKEN: 'a Linear token',
  OPS_TOKEN: 'a 1Password token',
  MongoDBConnection: 'a MongoDB password',
  MySQLConnection: 'a MySQL password',
  PostgreSQLConnection: 'a PostgreSQL password',
};

const LOGIN = /:\/\/(([^:]+):([^@]+))@([\w.-]*)/;
const NO_REAL_HOST = /^([\w-]*|127\.0\.0\.1|(.*\.)?(example(\.\w+)?|test|invalid|localhost))$/;

function loginIn(url: string): string | undefined {
  const [, login, user = '', password = '', host = ''] = LOGIN.exec(url) ?? [];
  if (isDistinctive(user) || isDistinctive(password)) return login;
  return isStandIn(password) || NO_REAL_HOST.test(host) ? undefined : login;
}

/** The part of a rule's match that is secret, if any is. */
function secretPart(id: string, match: string): string | undefined {
  if (id === 'PrivateKey') return match;
  if (id === 'AWSAccountID') return undefined;
  if (id === 'BasicAuth' || id.endsWith('Connection')) return loginIn(match);
  // The other prefixes name users, roles and policies.
  if (id === 'AWSAccessKeyID' && !/^A[KS]IA/.test(match)) return undefined;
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
  return [{ kind: KINDS[id] ?? `a secret (${id})`, start, end: start + part.length }];
}

/** Drives the rules without secretlint's core, which is asynchronous and keeps every timing. */
export async function loadScanner(): Promise<Scanner> {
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
      return reports
        .splice(0)
        .flatMap((report) => secretOf(report, view))
        .filter((secret) => isWithin(window, secret))
        .map(({ kind, start, end }) => ({
          kind,
          start: start + window.offset,
          end: end + window.offset,
        }));
    });
}
