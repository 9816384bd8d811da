export interface Address {
  host: string;
  port: number;
}

const WEB_PORTS = [80, 443];

export const isLoopback = (host: string): boolean =>
  /^(localhost|127\.0\.0\.1|\[::1\])$/.test(host);

function partsOf(entry: string): { name: string; port?: number } {
  const [, name = '', port] = /^(.*?)(?::(\d+))?$/s.exec(entry.toLowerCase()) ?? [];
  return { name, port: port ? Number(port) : undefined };
}

/** An entry is a name or `*.name`, with a port or else the web's two. */
export function allows(entries: string[], { host, port }: Address): boolean {
  return entries.map(partsOf).some((entry) => {
    const isNamed = entry.name.startsWith('*.')
      ? host.endsWith(entry.name.slice(1))
      : host === entry.name || (isLoopback(host) && isLoopback(entry.name));
    return isNamed && (entry.port ? entry.port === port : WEB_PORTS.includes(port));
  });
}

export const entryFor = ({ host, port }: Address): string =>
  WEB_PORTS.includes(port) ? host : `${host}:${port}`;

/** Programs pass a proxy by for these, so each needs a listener of its own in the sandbox. */
export const loopbackEntries = (entries: string[]): string[] =>
  entries.filter((entry) => isLoopback(partsOf(entry).name) && partsOf(entry).port);

export const networkLine = (entry: string): string =>
  `sandbox: { network: [${JSON.stringify(entry)}] }`;
