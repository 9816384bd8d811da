import { isIP } from 'node:net';
import { Runtime, type RuntimeOptions } from '@temporalio/worker';
import type { Project } from '../adapters/project/project.js';
import { Ledger } from '../adapters/store/ledger.js';
import { GAUGES, type Reading, readingsOf } from '../adapters/store/readings.js';
import { configError, messageOf } from '../domain/engine/errors.js';
import type { Say } from './server/binary.js';
import { setting } from './server/endpoint.js';

const READ_EVERY_MS = 2000;

/** Where to serve metrics, if anywhere. A bare port is on loopback. */
export function metricsAddress(): string | undefined {
  const written = setting('LIZA_METRICS');
  if (!written) return undefined;
  const [, name = '', port = '0'] = /^(?:(.*):)?(\d+)$/.exec(written) ?? [];
  const host = /^(localhost)?$/i.test(name) ? '127.0.0.1' : name;
  const isAddress = isIP(host) === 4 || isIP(/^\[(.*)\]$/.exec(host)?.[1] ?? '') === 6;
  if (isAddress && Number(port) >= 1 && Number(port) <= 65_535) return `${host}:${Number(port)}`;
  throw configError(
    `LIZA_METRICS is ${JSON.stringify(written)}. Set it to a port, such as 9464, ` +
      'or to an IP address and a port, such as 0.0.0.0:9464.',
  );
}

function keepGauges(project: Project): void {
  const ledger = new Ledger(project);
  const meter = Runtime.instance().metricMeter;
  const gauges = new Map(
    Object.entries(GAUGES).map(([name, meaning]) => [
      name,
      meter.createGauge(`liza_${name}`, 'float', undefined, meaning),
    ]),
  );
  const series = new Map<string, Reading>();
  const read = (): void => {
    try {
      const readings = readingsOf(ledger);
      // A gauge keeps its last value, so a series that has emptied must be told so.
      for (const reading of series.values()) reading.value = 0;
      for (const one of readings) series.set(JSON.stringify([one.name, one.labels]), one);
      for (const { name, value, labels } of series.values()) gauges.get(name)?.set(value, labels);
    } catch {
      // The ledger is damaged, and the worker's upkeep tells of that.
    }
  };
  read();
  setInterval(read, READ_EVERY_MS).unref();
}

/** Starts the SDK's runtime, with metrics if they are wanted. A port that is taken stops no work. */
export function installRuntime(project: Project, say: Say, options: RuntimeOptions): void {
  const bindAddress = metricsAddress();
  if (!bindAddress) return void Runtime.install(options);
  const metrics = { prometheus: { bindAddress }, globalTags: { project: project.id } };
  try {
    Runtime.install({ ...options, telemetryOptions: { ...options.telemetryOptions, metrics } });
  } catch (error) {
    say(
      `Metrics cannot be served on ${bindAddress} (${messageOf(error)}), so the worker goes on ` +
        'without them. Set LIZA_METRICS to a free port, then run liza down.',
    );
    return void Runtime.install(options);
  }
  keepGauges(project);
  say(`Metrics are at http://${bindAddress}/metrics.`);
}
