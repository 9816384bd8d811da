import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  Connection,
  type ConnectionLike,
  isGrpcServiceError,
  ServiceError,
} from '@temporalio/client';
import { LizaError, messageOf, serverError } from '../../domain/engine/errors.js';
import { SEARCH_ATTRIBUTES } from '../../domain/engine/search-attributes.js';
import { type Credentials, credentialsFromEnvironment } from './credentials.js';
import type { Endpoint } from './endpoint.js';
import { logPath } from './log.js';

const CONNECT_DEADLINE_MS = 5000;
const REGISTER_DEADLINE_MS = 90_000;
const KEYWORD = 2;
const GRPC = {
  invalidArgument: 3,
  notFound: 5,
  alreadyExists: 6,
  permissionDenied: 7,
  failedPrecondition: 9,
  unimplemented: 12,
  unauthenticated: 16,
};
const REFUSED = [GRPC.permissionDenied, GRPC.unauthenticated];

const hasStatus = (error: unknown, ...codes: number[]): boolean =>
  isGrpcServiceError(error) && codes.includes(error.code);

const detailOf = (error: unknown): string =>
  isGrpcServiceError(error) ? error.details : messageOf(error);

/** The server turns an update away while the workflow's task keeps failing or timing out. */
export const isNotReady = (error: unknown): boolean =>
  error instanceof ServiceError &&
  hasStatus(error.cause, GRPC.failedPrecondition) &&
  /workflow task/i.test(detailOf(error.cause));

/** For a call that the server has answered with a no, which no retry would change. */
export function refusalIn(error: unknown): LizaError | undefined {
  const cause = error instanceof ServiceError ? error.cause : undefined;
  if (!hasStatus(cause, ...REFUSED, GRPC.unimplemented, GRPC.invalidArgument)) return undefined;
  return serverError(
    `The Temporal server refused a call (${detailOf(cause)}). Liza needs a server of 1.28 or ` +
      'later with workflow updates switched on, and a key or certificate that may write.',
    { cause },
  );
}

/** For `Connection.connect` and `NativeConnection.connect`. The embedded server gets no keys. */
export const connectionOptions = (endpoint: Endpoint): Credentials & { address: string } => ({
  address: endpoint.address,
  ...(endpoint.embedded ? { tls: false } : credentialsFromEnvironment()),
});

function connectionFailure({ address, namespace, embedded }: Endpoint, error: unknown): string {
  const server = `The Temporal server at ${address}`;
  if (hasStatus(error, GRPC.notFound)) {
    return (
      `${server} has no namespace "${namespace}". Set TEMPORAL_NAMESPACE to one that it has, or ` +
      `run: temporal operator namespace create --namespace ${namespace} --retention 3650d`
    );
  }
  if (hasStatus(error, ...REFUSED)) {
    return (
      `${server} refused access to the namespace "${namespace}" (${detailOf(error)}). ` +
      'Check TEMPORAL_NAMESPACE, and TEMPORAL_API_KEY or the client certificate.'
    );
  }
  const fix = embedded
    ? `Run \`liza down\`, then try again. Its log is ${logPath()}.`
    : 'Start it, or check TEMPORAL_ADDRESS and the TEMPORAL_TLS settings. ' +
      'With TEMPORAL_ADDRESS unset, Liza runs a server of its own.';
  return `${server} does not answer (${detailOf(error)}). ${fix}`;
}

const ping = (connection: ConnectionLike, { namespace }: Endpoint): Promise<unknown> =>
  connection.withDeadline(Date.now() + CONNECT_DEADLINE_MS, () =>
    connection.workflowService.describeNamespace({ namespace }),
  );

/** Why the server is of no use now, if it is. */
export async function outageOf(client: Client, endpoint: Endpoint): Promise<string | undefined> {
  try {
    await ping(client.connection, endpoint);
    return undefined;
  } catch (error) {
    if (hasStatus(error, GRPC.notFound, ...REFUSED)) return connectionFailure(endpoint, error);
    // With no detail, which differs from call to call, so that it is said once.
    return `The Temporal server at ${endpoint.address} does not answer.`;
  }
}

/** The caller ends it with `client.connection.close()`. */
export async function connectClient(endpoint: Endpoint): Promise<Client> {
  const { namespace } = endpoint;
  const options = connectionOptions(endpoint);
  let connection: Connection | undefined;
  try {
    connection = Connection.lazy({
      ...options,
      connectTimeout: CONNECT_DEADLINE_MS,
      channelArgs: {
        // gRPC would wait ever longer to come back to a server that restarts in a second.
        'grpc.initial_reconnect_backoff_ms': 100,
        'grpc.max_reconnect_backoff_ms': endpoint.embedded ? 250 : 5000,
        // It would also send loopback traffic to the user's http_proxy.
        ...(endpoint.embedded && { 'grpc.enable_http_proxy': 0 }),
      },
    });
    await ping(connection, endpoint);
    return new Client({ connection, namespace });
  } catch (cause) {
    await connection?.close();
    throw serverError(connectionFailure(endpoint, cause), { cause });
  }
}

/** Asks by a query, which needs none of the operator's rights that listing attributes does. */
async function isSearchable(client: Client, name: string): Promise<boolean> {
  try {
    const query = `${name} = "liza"`;
    const { namespace } = client.options;
    await client.workflowService.listWorkflowExecutions({ namespace, query, pageSize: 1 });
    return true;
  } catch (error) {
    if (hasStatus(error, GRPC.invalidArgument, ...REFUSED)) return false;
    throw error;
  }
}

async function register(client: Client, name: string): Promise<boolean> {
  const { operatorService } = client.connection as Connection;
  const { namespace } = client.options;
  try {
    await operatorService.addSearchAttributes({ namespace, searchAttributes: { [name]: KEYWORD } });
  } catch (error) {
    // The namespace can also be out of Keyword slots, which is an invalid argument.
    if (hasStatus(error, ...REFUSED, GRPC.unimplemented, GRPC.invalidArgument)) return false;
    if (!hasStatus(error, GRPC.alreadyExists)) throw error;
  }
  return true;
}

/** False if workflows must do without: one that sets an unknown attribute cannot go on. */
export async function ensureSearchAttributes(client: Client): Promise<boolean> {
  const deadline = Date.now() + REGISTER_DEADLINE_MS;
  const missing = async (): Promise<string[]> => {
    const names = Object.values(SEARCH_ATTRIBUTES);
    const found = await Promise.all(names.map((name) => isSearchable(client, name)));
    return names.filter((_, index) => !found[index]);
  };
  return client.connection.withDeadline(deadline + CONNECT_DEADLINE_MS, async () => {
    // Again and again: a server learns of new attributes only when its caches next refresh, and
    // of two workers that register at once, one can overwrite the other.
    for (let names = await missing(); names.length > 0; names = await missing()) {
      if (Date.now() > deadline) return false;
      for (const name of names) if (!(await register(client, name))) return false;
      await sleep(250);
    }
    return true;
  });
}
