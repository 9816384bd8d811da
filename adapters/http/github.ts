import { capture } from '../system/capture.js';
import { neutralEnvironment } from '../system/environment.js';
import { Client, retryTimeOf } from './client.js';
import { credential } from './service-error.js';

export const GITHUB_SECRETS = [
  'GITHUB_TOKEN',
  'GH_TOKEN',
  'GH_ENTERPRISE_TOKEN',
  'GITHUB_ENTERPRISE_TOKEN',
];

async function ghToken(
  host: string,
  { PATH = '', HOME = '' }: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const options = { input: '', timeoutMs: 10_000, env: { ...neutralEnvironment(), PATH, HOME } };
  const result = await capture('gh', ['auth', 'token', '--hostname', host], options).catch(
    () => undefined,
  );
  return result?.exitCode === 0 ? result.stdout : undefined;
}

/** Enterprise Cloud at ghe.com has a host for its API, as github.com has. A company's own server has a path. */
export function apiOf(url: string): string {
  const { host } = new URL(url);
  return host === 'github.com' || host.endsWith('.ghe.com')
    ? `https://api.${host}`
    : `${url}/api/v3`;
}

export async function connectGitHub(
  env: NodeJS.ProcessEnv,
  url = 'https://github.com',
): Promise<{ client: Client; token: string; origin: string }> {
  const { host, origin } = new URL(url);
  const GITHUB_TOKEN = env.GITHUB_TOKEN || env.GH_TOKEN || (await ghToken(host, env));
  const token = credential({ GITHUB_TOKEN }, 'GitHub without a gh login', 'GITHUB_TOKEN');
  const client = new Client({
    name: 'GitHub',
    base: apiOf(url),
    headers: { authorization: `Bearer ${token}`, accept: 'application/vnd.github+json' },
    loginHint:
      'Check GITHUB_TOKEN, or gh auth status. It must read and write issues, pull requests and contents',
    limitedUntil(reply) {
      const { status, headers, body } = reply;
      if (status !== 403 && status !== 429) return undefined;
      if (headers.get('x-ratelimit-remaining') === '0')
        return retryTimeOf(reply, 'x-ratelimit-reset');
      const isLimit = headers.has('retry-after') || /rate limit/i.test(JSON.stringify(body));
      return isLimit ? retryTimeOf(reply) : undefined;
    },
  });
  return { client, token, origin };
}
