import { z } from 'zod';
import { Client } from './client.js';
import { lookUp } from './look-up.js';
import { addressOf, credential, required } from './service-error.js';

// A token with scopes works only through this, and not at the site's own address.
const GATEWAY = /\/ex\/jira\/[^/]+$/;

/** `site` answers the address that people open. */
export function connectJira(
  env: NodeJS.ProcessEnv,
  written?: string,
): { client: Client; site: () => Promise<string> } {
  const login = `${credential(env, 'Jira', 'JIRA_EMAIL')}:${credential(env, 'Jira', 'JIRA_API_TOKEN')}`;
  const url = addressOf(
    required(written ?? env.JIRA_BASE_URL, 'Jira', 'tracker.url, or JIRA_BASE_URL'),
  );
  const client = new Client({
    name: 'Jira',
    base: `${url}/rest/api/3`,
    headers: { authorization: `Basic ${Buffer.from(login).toString('base64')}` },
    loginHint:
      'Check JIRA_EMAIL and JIRA_API_TOKEN, which may have expired. For a token with scopes, set tracker.url to https://api.atlassian.com/ex/jira/CLOUD_ID',
    isLoggedOut: ({ headers }) => /FAILED|DENIED/.test(headers.get('x-seraph-loginreason') ?? ''),
  });
  const site = lookUp(async () =>
    GATEWAY.test(url)
      ? (await client.get(z.object({ baseUrl: z.string() }), '/serverInfo')).baseUrl
      : url,
  );
  return { client, site };
}
