import { appendFileSync, rmSync } from 'node:fs';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import { allows, entryFor, isLoopback, networkLine, type Address } from './hosts.js';

// A job whose network is a list of hosts has no network but this proxy, which its runner serves.

export interface GatewaySpec {
  /** Holds the socket. */
  folder: string;
  hosts: string[];
  /** Gets a line for each host that was refused. */
  refusals: string;
}

type Environment = Record<string, string | undefined>;

const MOST_REFUSALS = 50;

function addressOf(url: string): Address | undefined {
  if (!URL.canParse(url)) return undefined;
  const { hostname, port, protocol } = new URL(url);
  return { host: hostname, port: Number(port || (protocol === 'https:' ? 443 : 80)) };
}

/** The user's own proxy, if this host is behind it. */
function proxyFor({ host }: Address, env: Environment): string | undefined {
  const direct = (env.no_proxy ?? env.NO_PROXY ?? '').split(/[\s,]+/).filter(Boolean);
  const isDirect = direct.some(
    (it) => it === '*' || `.${host}`.endsWith(it.replace(/^\*?\.?/, '.')),
  );
  const proxy = env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY;
  if (!proxy || isDirect || isLoopback(host)) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

const dial = ({ host, port }: Address): Duplex =>
  connect({ host: host.replace(/^\[|\]$/g, ''), port, allowHalfOpen: true });

function reach(address: Address, env: Environment): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    const proxy = proxyFor(address, env);
    const via = proxy && addressOf(proxy);
    if (!via) {
      const socket = dial(address);
      return void socket.on('error', reject).on('connect', () => resolve(socket));
    }
    const { username, password, protocol } = new URL(proxy);
    const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
    const path = `${address.host}:${address.port}`;
    request({
      createConnection: () =>
        protocol === 'https:' ? connectTls({ ...via, servername: via.host }) : dial(via),
      method: 'CONNECT',
      path,
      headers: { host: path, ...(username && { 'proxy-authorization': `Basic ${login}` }) },
    })
      .on('connect', ({ statusCode }, socket, head) => {
        socket.on('error', reject).unshift(head);
        if (statusCode === 200) resolve(socket);
        else socket.destroy(new Error(`the proxy answered ${statusCode}`));
      })
      .on('error', reject)
      .end();
  });
}

export function openGateway({ folder, hosts, refusals }: GatewaySpec, env: Environment): void {
  const refused = new Set<string>();
  function refusalOf(address: Address): string | undefined {
    if (allows(hosts, address)) return undefined;
    const entry = entryFor(address);
    if (!refused.has(entry) && refused.add(entry).size <= MOST_REFUSALS) {
      try {
        appendFileSync(refusals, `${entry}\n`);
      } catch {
        // A full disk must not end the runner. The client is told all the same.
      }
    }
    return `Liza's sandbox refused a connection to ${entry}. To allow it: ${networkLine(entry)}\n`;
  }

  const server = createServer({ requestTimeout: 0 }, (asked, answer) => {
    const address = addressOf(asked.url ?? '');
    if (!address) return void answer.writeHead(400).end();
    const refusal = refusalOf(address);
    if (refusal) return void answer.writeHead(403).end(refusal);
    const { pathname, search, host } = new URL(asked.url ?? '');
    const forward = (socket: Duplex): void => {
      const headers = { ...asked.headers, host, connection: 'close' };
      const options = { method: asked.method, path: pathname + search, headers };
      const sent = request({ ...options, createConnection: () => socket }, (reply) => {
        answer.writeHead(reply.statusCode ?? 502, reply.headers);
        reply.on('error', () => answer.destroy()).pipe(answer);
      });
      asked.pipe(sent.on('error', () => answer.destroy()));
      answer.on('close', () => socket.destroy());
    };
    reach(address, env)
      .then(forward)
      .catch(() => answer.writeHead(502).end());
  });

  server.on('connect', ({ url }: IncomingMessage, client: Duplex, head: Buffer) => {
    client.on('error', () => client.destroy());
    const address = addressOf(`http://${url}`);
    if (!address) return void client.end('HTTP/1.1 400 Bad Request\r\n\r\n');
    const refusal = refusalOf(address);
    if (refusal) return void client.end(`HTTP/1.1 403 Forbidden\r\n\r\n${refusal}`);
    reach(address, env).then(
      (socket) => {
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        socket.write(head);
        socket.on('error', () => client.destroy());
        client.on('close', () => socket.destroy());
        client.pipe(socket).pipe(client);
      },
      () => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'),
    );
  });

  // By a relative name, because a socket's path may not be much longer than 100 bytes.
  process.chdir(folder);
  rmSync('gateway', { force: true });
  server.listen('gateway');
  process.chdir('/');
}
