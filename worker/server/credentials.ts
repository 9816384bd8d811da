import { readFileSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import { messageOf, serverError } from '../../domain/engine/errors.js';
import { setting, temporalSetting } from './endpoint.js';
import { chosenProfile } from './profile.js';

export interface Credentials {
  tls: TLSConfig | false;
  apiKey?: string;
  metadata?: Record<string, string>;
}

const HEADER_PREFIX = 'TEMPORAL_GRPC_META_';

function switchNamed(name: string): boolean | undefined {
  const value = temporalSetting(name);
  if (value === undefined) return undefined;
  if (/^(true|1)$/i.test(value)) return true;
  if (/^(false|0)$/i.test(value)) return false;
  throw serverError(`${name} is ${JSON.stringify(value)}. Set it to true or false.`);
}

/** The temporal CLI takes each as a file or as text, under a current name and an older one. */
function readPem(current: string, older: string): Buffer | undefined {
  const names = [`${current}_PATH`, `${current}_DATA`, older, `${older}_DATA`];
  const given = names.filter(names.some(setting) ? setting : temporalSetting);
  if (given.length > 1) {
    throw serverError(`${given.join(' and ')} are set together. Keep one of them.`);
  }
  const [name] = given;
  const value = name && temporalSetting(name);
  if (!name || !value) return undefined;
  let pem: Buffer;
  try {
    pem = name.endsWith('_DATA') ? Buffer.from(value) : readFileSync(value);
  } catch (cause) {
    const message = `${name} cannot be read (${messageOf(cause)}). Set it to a PEM file's path.`;
    throw serverError(message, { cause });
  }
  const start = pem.indexOf('-----BEGIN ');
  if (start >= 0) return pem.subarray(start);
  throw serverError(`${name} holds no -----BEGIN line. Give it in PEM format.`);
}

function tlsSettings(): TLSConfig {
  if (switchNamed('TEMPORAL_TLS_DISABLE_HOST_VERIFICATION')) {
    throw serverError(
      "Temporal's TypeScript SDK cannot honour TEMPORAL_TLS_DISABLE_HOST_VERIFICATION. Unset it, " +
        "and set TEMPORAL_TLS_SERVER_NAME to the name in the server's certificate.",
    );
  }
  const crt = readPem('TEMPORAL_TLS_CLIENT_CERT', 'TEMPORAL_TLS_CERT');
  const key = readPem('TEMPORAL_TLS_CLIENT_KEY', 'TEMPORAL_TLS_KEY');
  if (!crt !== !key) {
    throw serverError(
      'A client certificate and its key go together, and only one is set. ' +
        'Set both TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH.',
    );
  }
  return {
    clientCertPair: crt && key && { crt, key },
    serverRootCACertificate: readPem('TEMPORAL_TLS_SERVER_CA_CERT', 'TEMPORAL_TLS_CA'),
    serverNameOverride: temporalSetting('TEMPORAL_TLS_SERVER_NAME'),
  };
}

/** A variable that is empty takes away the profile's header of that name. */
function headers(): Record<string, string> {
  const variables = Object.keys(process.env)
    .filter((name) => name.startsWith(HEADER_PREFIX))
    .map((name) => [name.slice(HEADER_PREFIX.length), setting(name) ?? ''] as const);
  const all = [...Object.entries(chosenProfile().headers), ...variables].map(
    ([name, value]) => [name.toLowerCase().replaceAll('_', '-'), value] as const,
  );
  return Object.fromEntries([...new Map(all)].filter(([, value]) => value));
}

/** As in the temporal CLI, a key or any TLS setting turns TLS on, unless TEMPORAL_TLS is false. */
export function credentialsFromEnvironment(): Credentials {
  const [apiKey, metadata] = [temporalSetting('TEMPORAL_API_KEY'), headers()];
  const wanted = switchNamed('TEMPORAL_TLS');
  if (wanted === false) return { tls: false, apiKey, metadata };
  const tls = tlsSettings();
  return {
    tls: wanted || apiKey || Object.values(tls).some(Boolean) ? tls : false,
    apiKey,
    metadata,
  };
}
