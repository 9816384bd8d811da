import { closeSync, openSync, writeSync } from 'node:fs';
import { request } from 'node:http';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

// Runs in the sandbox, and joins its loopback ports to the gateway's socket. It prints the port
// of the proxy, and closes its output once all are open.

const [folder = '', ...loopback] = process.argv.slice(2);

function join(client: Socket, gateway: Duplex): void {
  gateway.on('error', () => client.destroy());
  client.on('close', () => gateway.destroy());
  client.pipe(gateway).pipe(client);
}

const dial = (): Socket => connect({ path: 'gateway', allowHalfOpen: true });

const tunnelTo = (path: string) => (client: Socket) =>
  void request({ method: 'CONNECT', path, createConnection: dial })
    .on('connect', ({ statusCode }, gateway, head) => {
      gateway.unshift(head);
      join(client, gateway);
      if (statusCode !== 200) client.destroy();
    })
    .on('error', () => client.destroy())
    .end();

const listen = (port: number, serve: (client: Socket) => void): Promise<number> =>
  new Promise((resolve) => {
    const server = createServer({ allowHalfOpen: true }, (client) => {
      serve(client.on('error', () => client.destroy()));
    });
    // Where loopback is the system's own, as on macOS, the real server has the port.
    server.on('error', () => resolve(0));
    server.listen(port, '127.0.0.1', () => resolve((server.address() as AddressInfo).port));
  });

async function serve(): Promise<void> {
  process.chdir(folder);
  for (const entry of loopback) await listen(Number(entry.split(':').at(-1)), tunnelTo(entry));
  writeSync(1, `${await listen(0, (client) => join(client, dial()))}\n`);
  closeSync(1);
  // Node aborts if a socket gets that descriptor.
  openSync('/dev/null', 'w');
}

void serve();
