import { Client, retryTimeOf } from './client.js';
import { addressOf, credential } from './service-error.js';

export const GITLAB_SECRETS = ['GITLAB_TOKEN'];

export function connectGitLab(
  env: NodeJS.ProcessEnv,
  written?: string,
): { client: Client; token: string; origin: string } {
  const token = credential(env, 'GitLab', ...GITLAB_SECRETS);
  const url = addressOf(written ?? (env.GITLAB_BASE_URL || 'https://gitlab.com'));
  const client = new Client({
    name: 'GitLab',
    base: `${url}/api/v4`,
    headers: { 'private-token': token },
    loginHint: 'Check GITLAB_TOKEN. It needs the api scope, and the Developer role',
    limitedUntil: (reply) =>
      reply.status === 429 ? retryTimeOf(reply, 'ratelimit-reset') : undefined,
  });
  return { client, token, origin: new URL(url).origin };
}
