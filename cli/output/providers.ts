import { billingOf } from '../../adapters/providers/billing.js';
import { programOf, recognizedProgram, versionOf } from '../../adapters/providers/installed.js';
import type { Payer } from '../../adapters/providers/accounts.js';
import type { Provider } from '../../adapters/providers/provider.js';
import { table } from './terminal.js';

interface Row {
  name: string;
  vendor: string;
  executable: string;
  installed: boolean;
  path: string | null;
  /** A program of its name that shows no sign of being it. */
  doubtful_path: string | null;
  version: string | null;
  adapter: 'real' | 'docs' | 'custom';
  tested_version: string | null;
  resumes: boolean;
  shows_tools: boolean;
  reports_usage: Provider['reportsUsage'];
  efforts: string[];
  options: Record<string, string>;
  billing: Payer | null;
  install: string;
}

export async function providerRow(provider: Provider, root?: string): Promise<Row> {
  const path = await recognizedProgram(provider, root ?? '.');
  const options = Object.entries(provider.options ?? {});
  return {
    name: provider.name,
    vendor: provider.vendor,
    executable: provider.executable,
    installed: path !== undefined,
    path: path ?? null,
    doubtful_path: (!path && (await programOf(provider, root ?? '.'))) || null,
    // Given any argument, a person's own program might start a paid run.
    version: (path && !provider.isCustom && (await versionOf(path))) || null,
    adapter: provider.isCustom ? 'custom' : provider.provenWith ? 'real' : 'docs',
    tested_version: provider.provenWith ?? null,
    resumes: provider.resumes,
    shows_tools: provider.showsTools,
    reports_usage: provider.reportsUsage,
    efforts: provider.efforts ?? [],
    options: Object.fromEntries(options.map(([name, { about }]) => [name, about])),
    billing: path ? await billingOf(provider, root) : null,
    install: provider.installHint,
  };
}

const USAGE = { 'as-it-goes': 'live usage', 'at-the-end': 'usage', never: false };
const PAYERS = { 'api-key': 'API key', subscription: 'subscription', unknown: 'unknown' };

const abilitiesOf = (row: Row): string =>
  [
    row.resumes && 'resume',
    row.shows_tools && 'tools',
    USAGE[row.reports_usage],
    row.efforts.length && 'effort',
    ...Object.keys(row.options),
  ]
    .filter(Boolean)
    .join(', ') || 'text only';

function presenceOf({ installed, version, doubtful_path }: Row): string {
  if (installed) return version ?? 'yes';
  return doubtful_path ? 'not set up' : 'no';
}

const adapterOf = ({ adapter, tested_version }: Row): string =>
  tested_version ? `run on ${tested_version}` : adapter === 'docs' ? 'from docs' : 'yours';

export const providerTable = (rows: Row[]): string =>
  table([
    ['PROVIDER', 'INSTALLED', 'ADAPTER', 'BILLING', 'ABILITIES'],
    ...rows.map((row) => [
      row.name,
      presenceOf(row),
      adapterOf(row),
      row.billing ? PAYERS[row.billing.kind] : '',
      abilitiesOf(row),
    ]),
  ]);

export const providerDetails = (row: Row): string =>
  table(
    [
      ['provider', row.name],
      ['program', row.path ?? `${row.executable} is not installed or not set up. ${row.install}`],
      ['version', row.version ?? ''],
      ['adapter', adapterOf(row)],
      ['billing', row.billing ? `${PAYERS[row.billing.kind]}: ${row.billing.detail}` : ''],
      ['abilities', abilitiesOf(row)],
      ['efforts', row.efforts.join(', ')],
      ...Object.entries(row.options).map(([name, about]) => ['option', `${name}: ${about}`]),
    ].filter(([, value]) => value),
  );
