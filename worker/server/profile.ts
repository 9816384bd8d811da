import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { messageOf, serverError } from '../../domain/engine/errors.js';

type Table = Record<string, unknown>;

interface Profile {
  /** Each setting, under the name of the variable that overrides it. */
  variables: Record<string, string | undefined>;
  headers: Record<string, string>;
}

const tableOf = (value: unknown): Table =>
  value && typeof value === 'object' ? (value as Table) : {};

const textsOf = (table: unknown): [string, string][] =>
  Object.entries(tableOf(table)).flatMap(([name, value]) =>
    typeof value === 'object' ? [] : [[name, `${value as string}`]],
  );

function defaultFile(): string {
  const folder =
    process.platform === 'darwin'
      ? join(homedir(), 'Library', 'Application Support')
      : process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return join(folder, 'temporalio', 'temporal.toml');
}

function readProfiles(file: string): Table {
  try {
    return tableOf(parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')).profile);
  } catch (error) {
    // The parser's own message quotes the lines around the fault, and they may hold a key.
    const cause = error instanceof TomlError ? `line ${error.line} is not TOML` : messageOf(error);
    const fix = 'Mend it, or set TEMPORAL_CONFIG_FILE to another file.';
    throw serverError(`The profiles in ${file} cannot be read (${cause}). ${fix}`);
  }
}

/**
 * The profile of the temporal CLI that this shell asks for. One that merely exists is not taken:
 * it is there for the user's other work, and would move Liza off its own server.
 */
export function chosenProfile(): Profile {
  const [asked, named] = [
    process.env.TEMPORAL_PROFILE?.trim(),
    process.env.TEMPORAL_CONFIG_FILE?.trim(),
  ];
  if (!asked && !named) return { variables: {}, headers: {} };
  const file = named || defaultFile();
  const profiles = readProfiles(file);
  if (asked && !Object.hasOwn(profiles, asked)) {
    const others = Object.keys(profiles).join(', ') || 'none';
    const fix = `Set TEMPORAL_PROFILE to one that it has (${others}), or unset it.`;
    throw serverError(`${file} has no profile ${JSON.stringify(asked)}. ${fix}`);
  }
  const { tls, grpc_meta: headers, ...plain } = tableOf(profiles[asked || 'default']);
  const under = (prefix: string, table: unknown): [string, string][] =>
    textsOf(table).map(([name, value]) => [prefix + name.toUpperCase(), value]);
  const variables = Object.fromEntries([
    ...under('TEMPORAL_', plain),
    ...under('TEMPORAL_TLS_', tls),
  ]);
  if (tls) variables.TEMPORAL_TLS = String(tableOf(tls).disabled !== true);
  return { variables, headers: Object.fromEntries(textsOf(headers)) };
}
