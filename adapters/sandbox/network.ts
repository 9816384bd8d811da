import { isIP } from 'node:net';
import { execa } from 'execa';
import type { SandboxRules } from '../../domain/settings.js';
import { readText } from '../system/files.js';
import type { Reach } from '../../programs/network/gateway.js';
import { isLoopback } from '../system/proxy.js';
import { partsOf, portsFor } from './hosts.js';
import type { ProviderNeeds } from '../../activities/jobs/provider-needs.js';
import { ownRegistries } from './tool-settings.js';
import { hasMounts, type Environment } from './user-places.js';

/** What a job with a network of its own can reach, all of it through the gateway. */
export interface Network extends Reach {
  /** The relay answers for the names that are allowed, so a program needs to know of no proxy. */
  resolvesNames?: boolean;
  /** The proxy's variables are set. */
  namesProxy?: boolean;
  /** Some host may be out of reach without the proxy. */
  needsProxy?: boolean;
  /** Where loopback is the machine's own: the ports that others hold. */
  shutPorts?: number[];
}

const REGISTRIES = [
  'registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com jsr.io npm.jsr.io nodejs.org',
  'pypi.org files.pythonhosted.org conda.anaconda.org repo.anaconda.com',
  'proxy.golang.org sum.golang.org',
  'crates.io index.crates.io static.crates.io static.rust-lang.org',
  'repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org',
  'services.gradle.org rubygems.org index.rubygems.org api.nuget.org',
  'repo.packagist.org packagist.org repo.hex.pm builds.hex.pm pub.dev',
  // Where packages keep their prebuilt programs. None of these takes an upload.
  'codeload.github.com objects.githubusercontent.com release-assets.githubusercontent.com',
].flatMap((names) => names.split(' '));

/** A job that drives containers has their ports on the machine, and can reach all else anyway. */
const CONTAINER_SOCKET = /docker|podman|colima|orbstack/i;

/** The TCP ports on which programs of this machine listen. */
export async function listeningPorts(): Promise<number[]> {
  const tables = hasMounts
    ? await Promise.all(['tcp', 'tcp6'].map((name) => readText(`/proc/net/${name}`)))
    : [(await execa('/usr/sbin/netstat', ['-an', '-p', 'tcp'], { reject: false })).stdout];
  const row = hasMounts ? /^\s*\d+: \w+:(\w+) \w+:0000 0A /gm : /\.(\d+)\s+\*\.\*\s+LISTEN/g;
  const found = [...tables.join('\n').matchAll(row)];
  return [...new Set(found.map(([, port = '']) => parseInt(port, hasMounts ? 16 : 10)))];
}

export interface NetworkRequest {
  written?: SandboxRules;
  env: Environment;
  provider?: ProviderNeeds;
  /** What the base has needed. */
  learned: string[];
  /** The job runs the user's own commit. With `ports`, it may try those of the machine too. */
  base?: { ports?: number[] };
  hasLowPorts: boolean;
}

function reachOf({
  written = {},
  env,
  provider,
  learned,
  base,
}: NetworkRequest): Reach | undefined {
  const { network, allow } = written;
  const named = [...(allow?.hosts ?? []), ...(provider?.hosts ?? [])];
  if (Array.isArray(network)) return { hosts: [...network, ...named] };
  const drivesContainers = allow?.sockets?.some((path) => CONTAINER_SOCKET.test(path));
  if (network === 'open' || provider?.command || drivesContainers) return undefined;
  const offered = base?.ports?.map((port) => `localhost:${port}`);
  return {
    hosts: [...named, ...REGISTRIES, ...ownRegistries(env), ...learned],
    others: base ? 'all' : provider ? 'public' : undefined,
    offered,
  };
}

/** Undefined if the job has the machine's network. */
export async function networkFor(request: NetworkRequest): Promise<Network | undefined> {
  const reach = reachOf(request);
  if (!reach) return undefined;
  const { env, written, hasLowPorts, base } = request;
  const hosts = [...new Set(reach.hosts)];
  if (!hasMounts) {
    const open = portsFor([...hosts, ...(reach.offered ?? [])], 'localhost');
    const shutPorts = (await listeningPorts()).filter((port) => !open.includes(port));
    return { ...reach, hosts, namesProxy: true, needsProxy: true, shutPorts };
  }
  // Tests of HTTP clients behave otherwise under a proxy, so one is named only where it is needed.
  const hasAddress = hosts
    .map((entry) => partsOf(entry).name)
    .some((name) => !isLoopback(name) && (isIP(name) || name.startsWith('[')));
  const hasProxy = Object.keys(env).some((name) => /^https?_proxy$/i.test(name) && env[name]);
  const resolvesNames = hasLowPorts && hosts.length > 0;
  const needsProxy = !resolvesNames || hasAddress || base?.ports !== undefined;
  const namesProxy = needsProxy || hasProxy || Array.isArray(written?.network);
  return { ...reach, hosts, resolvesNames, namesProxy, needsProxy };
}
