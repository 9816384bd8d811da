import { createSocket } from 'node:dgram';
import { closeSync, openSync, writeSync } from 'node:fs';
import { get, request } from 'node:http';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { json } from 'node:stream/consumers';
import dns from 'dns-packet';

// Runs in the sandbox, and joins its loopback to the gateway's socket. It prints the port of the
// proxy, and closes its output once all are open.

const [folder = '', mode, ...loopbackPorts] = process.argv.slice(2);

const NAME_SERVER = '127.0.0.53';
const NO_SUCH_NAME = 3;
const MOST_NAMES = 1000;

function join(client: Socket, gateway: Duplex): void {
  gateway.on('error', () => client.destroy());
  client.on('close', () => gateway.destroy());
  client.pipe(gateway).pipe(client);
}

const dial = (): Socket => connect({ path: 'gateway', allowHalfOpen: true });

const tunnelTo = (path: string) => (client: Socket) =>
  void request({ method: 'CONNECT', path, createConnection: dial })
    .on('connect', ({ statusCode }, gateway, head) => {
      if (statusCode !== 200) return void [client.resetAndDestroy(), gateway.destroy()];
      gateway.unshift(head);
      join(client, gateway);
    })
    .on('error', () => client.destroy())
    .end();

const listen = (host: string, port: number, serve: (client: Socket) => void): Promise<number> =>
  new Promise((resolve) => {
    const server = createServer({ allowHalfOpen: true }, (client) => {
      serve(client.on('error', () => client.destroy()));
    });
    // Where loopback is the system's own, as on macOS, the real server has the port.
    server.on('error', () => resolve(0));
    server.listen(port, host, () => resolve((server.address() as AddressInfo).port));
  });

const portsOf = (name: string): Promise<number[]> =>
  new Promise((resolve, reject) => {
    const options = { path: `/ports/${encodeURIComponent(name)}`, createConnection: dial };
    get(options, (reply) => resolve(json(reply) as Promise<number[]>)).on('error', reject);
  });

const addresses = new Map<string, Promise<string | undefined>>();
let given = 0;

/** Each name that the gateway allows gets a loopback address, on which the relay stands in for it. */
async function standInFor(name: string): Promise<string | undefined> {
  const ports = given < MOST_NAMES ? await portsOf(name).catch(() => []) : [];
  if (!ports.length) return void addresses.delete(name);
  const address = `127.77.${Math.floor(given / 250)}.${(given++ % 250) + 1}`;
  for (const port of ports) await listen(address, port, tunnelTo(`${name}:${port}`));
  return address;
}

async function answerTo(query: Buffer): Promise<Buffer> {
  const { id, questions = [] } = dns.decode(query);
  const { name = '', type } = questions[0] ?? {};
  const known = name.toLowerCase();
  if (!addresses.has(known)) addresses.set(known, standInFor(known));
  const data = await addresses.get(known);
  const flags = dns.RECURSION_DESIRED | dns.RECURSION_AVAILABLE | (data ? 0 : NO_SUCH_NAME);
  const answers = data && type === 'A' ? [{ type, name, ttl: 60, data }] : [];
  return dns.encode({ type: 'response', id, flags, questions, answers });
}

function serveNames(): Promise<void> {
  const server = createSocket('udp4').on('message', (query, { port, address }) => {
    answerTo(query)
      .then((answer) => server.send(answer, port, address))
      .catch(() => undefined);
  });
  return new Promise((resolve) => server.bind(53, NAME_SERVER, resolve));
}

async function serve(): Promise<void> {
  process.chdir(folder);
  for (const port of loopbackPorts)
    for (const host of ['127.0.0.1', '::1'])
      await listen(host, Number(port), tunnelTo(`localhost:${port}`));
  if (mode === 'names') await serveNames();
  writeSync(1, `${await listen('127.0.0.1', 0, (client) => join(client, dial()))}\n`);
  closeSync(1);
  // Node aborts if a socket gets that descriptor.
  openSync('/dev/null', 'w');
}

void serve();
