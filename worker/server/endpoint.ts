import { isAlive } from '../../adapters/system/process-identity.js';
import { serverError } from '../../domain/engine/errors.js';
import { LOOPBACK, type Ports } from './ports.js';
import { chosenProfile } from './profile.js';
import { readRecord } from './record.js';

// Reading commands load this module, so it imports no Temporal SDK.

export interface Endpoint {
  address: string;
  namespace: string;
  uiUrl?: string;
  embedded: boolean;
}

export const DEFAULT_NAMESPACE = 'default';

/** An environment variable, where a blank one counts as unset. */
export const setting = (name: string): string | undefined => process.env[name]?.trim() || undefined;

/** A variable of Temporal's, or else what the chosen profile has in its place. */
export const temporalSetting = (name: string): string | undefined =>
  setting(name) ?? (chosenProfile().variables[name] || undefined);

function checkAddress(address: string): void {
  const match = /^(?:[\w.-]+|\[[\da-f:.]+\])(?::(\d+))?$/i.exec(address);
  const port = Number(match?.[1] ?? 7233);
  if (match && port > 0 && port < 65_536) return;
  throw serverError(
    `TEMPORAL_ADDRESS is ${JSON.stringify(address)}, which is not a host and port. Write it ` +
      "like 127.0.0.1:7233, with no http://, or unset it to use Liza's own server.",
  );
}

function checkUiUrl(url: string): void {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return;
  throw serverError(
    `LIZA_TEMPORAL_UI is ${JSON.stringify(url)}, which is not a web address. ` +
      'Write it like http://127.0.0.1:8233, or unset it.',
  );
}

export function externalEndpoint(): Endpoint | undefined {
  const address = temporalSetting('TEMPORAL_ADDRESS');
  if (!address) return undefined;
  checkAddress(address);
  const namespace = temporalSetting('TEMPORAL_NAMESPACE') ?? DEFAULT_NAMESPACE;
  const uiUrl = setting('LIZA_TEMPORAL_UI');
  if (!uiUrl) return { address, namespace, embedded: false };
  checkUiUrl(uiUrl);
  return { address, namespace, uiUrl: uiUrl.replace(/\/+$/, ''), embedded: false };
}

export const embeddedEndpoint = ({ grpc, ui }: Ports): Endpoint => ({
  address: `${LOOPBACK}:${grpc}`,
  namespace: DEFAULT_NAMESPACE,
  uiUrl: `http://${LOOPBACK}:${ui}`,
  embedded: true,
});

/** The server to talk to, if there is one. Starts nothing. */
export async function currentEndpoint(): Promise<Endpoint | undefined> {
  const external = externalEndpoint();
  if (external) return external;
  const record = await readRecord();
  return record?.ready && isAlive(record.process) ? embeddedEndpoint(record.ports) : undefined;
}
