import { Client } from './client.js';
import { addressOf, credential, required } from './service-error.js';

export const GITEA_SECRETS = ['GITEA_TOKEN', 'FORGEJO_TOKEN'];

export function connectGitea(
  env: NodeJS.ProcessEnv,
  written?: string,
): { client: Client; token: string; origin: string } {
  const token = credential(env, 'Gitea', ...GITEA_SECRETS);
  const url = addressOf(required(written ?? env.GITEA_BASE_URL, 'Gitea', 'url, or GITEA_BASE_URL'));
  const client = new Client({
    name: 'Gitea',
    base: `${url}/api/v1`,
    headers: { authorization: `token ${token}` },
    loginHint:
      'Check GITEA_TOKEN. It must read and write issues and the repository, and read its user',
  });
  return { client, token, origin: new URL(url).origin };
}
