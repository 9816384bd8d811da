import { z } from 'zod';
import { headline } from '../../domain/engine/text.js';
import { Client, retryTimeOf } from './client.js';
import { credential, hasStatus, ServiceError } from './service-error.js';

const Answer = z.object({
  data: z.unknown().optional(),
  errors: z
    .object({
      message: z.string(),
      extensions: z.object({ code: z.string().optional() }).optional(),
    })
    .array()
    .optional(),
});

export type Ask = <Data>(
  schema: z.ZodType<Data>,
  query: string,
  variables?: object,
) => Promise<Data>;

const errorsIn = (body: unknown): NonNullable<z.infer<typeof Answer>['errors']> =>
  Answer.safeParse(body).data?.errors ?? [];

/** Linear tells errors in the body, whatever the status. Here one that finds no entity becomes a 404. */
export function connectLinear(
  env: NodeJS.ProcessEnv,
  url = 'https://api.linear.app',
): { client: Client; ask: Ask } {
  const client = new Client({
    name: 'Linear',
    base: url,
    headers: { authorization: credential(env, 'Linear', 'LINEAR_API_KEY') },
    loginHint: 'Check LINEAR_API_KEY',
    limitedUntil(reply) {
      if (!errorsIn(reply.body).some(({ extensions }) => extensions?.code === 'RATELIMITED'))
        return undefined;
      const kind =
        reply.headers.get('x-ratelimit-requests-remaining') === '0' ? 'requests' : 'complexity';
      return Number(reply.headers.get(`x-ratelimit-${kind}-reset`)) || retryTimeOf(reply);
    },
  });
  const ask: Ask = async (schema, query, variables) => {
    const request = { body: { query, variables }, isRead: query.startsWith('query') };
    const { body } = await client.send('POST', '/graphql', request).catch((error: unknown) => {
      if (hasStatus(error, 400) && errorsIn(error.details.body).length) return error.details;
      throw error;
    });
    const [error] = errorsIn(body);
    if (!error) return client.read(schema, { body: client.read(Answer, { body }).data });
    const message = `Linear answered: ${headline(error.message, 300)}`;
    const code = error.extensions?.code ?? '';
    if (/AUTHENTICATION/.test(code))
      throw new ServiceError('login', `${message}\nCheck LINEAR_API_KEY.`, { status: 401 });
    const status = /entity not found/i.test(error.message) ? 404 : 400;
    throw new ServiceError(/INTERNAL/.test(code) ? 'passing' : 'refused', message, { status });
  };
  return { client, ask };
}
