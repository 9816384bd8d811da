import { once } from 'node:events';
import { connect, createSecureServer, createServer } from 'node:http2';

/**
 * Stands before a real Temporal server, as a hosted one's front door does. `refuse` sees each
 * call's headers, and may answer a gRPC status code to turn it away.
 */
export async function startGateway(upstreamAddress, { tls, refuse = () => undefined } = {}) {
  const upstream = connect(`http://${upstreamAddress}`);
  const server = tls ? createSecureServer(tls) : createServer();
  const sessions = [upstream];
  server.on('session', (session) => sessions.push(session));

  server.on('stream', (call, headers) => {
    call.on('error', () => call.destroy());
    const status = refuse(headers);
    if (status) {
      const refusal = { 'content-type': 'application/grpc', 'grpc-message': 'Refused' };
      call.resume().respond({ ...refusal, 'grpc-status': status }, { endStream: true });
      return;
    }
    const forwarded = call.pipe(upstream.request({ ...headers, ':scheme': 'http' }));
    forwarded.on('error', () => call.destroy());
    forwarded.on('trailers', (trailers) =>
      call.on('wantTrailers', () => call.sendTrailers(trailers)),
    );
    forwarded.on('response', (answer) => {
      if ('grpc-status' in answer) return call.respond(answer, { endStream: true });
      call.respond(answer, { waitForTrailers: true });
      forwarded.pipe(call);
    });
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `127.0.0.1:${server.address().port}`,
    close() {
      for (const session of sessions) session.destroy();
      server.close();
    },
  };
}
