import assert from 'node:assert/strict';
import { allows, isPrivate } from '#dist/adapters/sandbox/hosts.js';
import { seatbeltCommand } from '#dist/adapters/sandbox/seatbelt.js';
import { parseConfig } from '#dist/domain/input/config/config.js';

describe("the sandbox's config", () => {
  const read = (text) => {
    const { sandbox, sandboxRules } = parseConfig(`sandbox:\n  ${text}`, 'file');
    return [sandbox, sandboxRules];
  };

  it('takes a mode, a word or hosts for the network, and one or more of what it allows', () => {
    assert.deepEqual(read('{ mode: Off, network: Open }'), ['off', { network: 'open' }]);
    assert.deepEqual(read('network: none'), ['auto', { network: [] }]);
    assert.deepEqual(read('{ network: [A.test, "*.b.test:22"], allow: { paths: ~/x } }'), [
      'auto',
      { network: ['a.test', '*.b.test:22'], allow: { paths: ['~/x'] } },
    ]);
  });

  it('refuses the rest, with its line', () => {
    for (const [text, message] of [
      ['network: [none, a.test]', /file:2: sandbox.network has "none" among its hosts/],
      ['network: "*"', /file:2: .*open, none, or hosts/],
      ['allow:\n    path: [/x]', /file:3: .*Did you mean "paths"/],
      ['allow: { variables: [$A] }', /a variable's name/],
    ]) {
      assert.throws(() => read(text), message);
    }
  });
});

describe('a list of hosts', () => {
  it('allows a name, its subdomains or a port only as it says', () => {
    const hosts = ['a.test', '*.b.test', 'c.test:22', 'localhost:5432'];
    const reached = (address) => {
      const [host, port] = address.split(':');
      return allows(hosts, { host, port: Number(port) });
    };
    const allowed = ['a.test:443', 'a.test:80', 'x.y.b.test:443', 'c.test:22', '127.0.0.1:5432'];
    const refused = ['a.test:22', 'x.a.test:443', 'xb.test:443', 'a.test.x:443', 'c.test:443'];
    assert.deepEqual([...allowed, ...refused, 'localhost:443'].filter(reached), allowed);
  });
});

describe('a private address', () => {
  it('is one of this machine, a local network or a metadata service, however it is written', () => {
    const closed = ['127.8.0.1', '0.0.0.0', '10.1.2.3', '172.31.0.1', '192.168.1.1', '100.64.0.1']
      .concat(['169.254.169.254', '::1', '::', 'fd00:ec2::254', 'fe80::1', '::ffff:10.0.0.1'])
      .concat(['198.51.100.7', '::ffff:198.51.100.7']);
    const open = ['172.32.0.1', '198.51.100.8', '100.128.0.1', '2001:db8::1'];
    assert.deepEqual(
      [...closed, ...open].filter((it) => isPrivate(it, ['198.51.100.7'])),
      closed,
    );
  });
});

describe('the Seatbelt profile', () => {
  it('hides all by default, gives a stand-in for what it hides, and shuts the ports in use', () => {
    const rules = [{ path: '/h', access: 'scratch', kind: 'folder', standIn: '/own/h' }];
    const network = { hosts: [], shutPorts: [5432] };
    const lines = seatbeltCommand('sandbox-exec', { rules, network })[2].split('\n');
    const inOrder = [
      '(deny file-read-data file-write*)',
      '(allow network-outbound (remote ip "localhost:*"))',
      '(deny network-outbound (remote ip "localhost:5432"))',
      '(deny file-read-data file-write* (subpath "/h"))',
      '(allow file-write* (subpath "/own/h"))',
    ];
    assert.deepEqual(
      lines.filter((line) => inOrder.includes(line)),
      inOrder,
    );
  });

  it('puts inner places last, pins the way to them, and keeps a path as text', () => {
    const rules = [
      { path: '/t', access: 'write', kind: 'folder' },
      { path: '/t/a/")(', access: 'read', kind: 'folder' },
    ];
    const [, , profile] = seatbeltCommand('sandbox-exec', { rules });
    assert.deepEqual(profile.match(/.*file-write.*"\/t.*/g), [
      '(allow file-write* (subpath "/t"))',
      '(deny file-write* (subpath "/t/a/\\")("))',
      '(deny file-write-unlink (literal "/t/a"))',
    ]);
  });
});
