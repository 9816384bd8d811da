import { join } from 'node:path';
import { z } from 'zod';
import { readText } from '../../../adapters/system/files.js';
import { stateError } from '../../../domain/engine/errors.js';
import { decodeJson } from '../../../domain/json.js';
import { resolved } from './disk.js';
import { type Activation, CLI_NAMES } from './targets.js';

const FORMAT = 1;

const trace = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), path: z.string(), ...shape });

// No trace holds a copy of a person's settings, since those may hold keys.
const Trace = z.discriminatedUnion('kind', [
  trace('folder', {}),
  trace('file', { hash: z.string() }),
  trace('link', { target: z.string() }),
  // A shared file that was missing (null), or held only white space.
  trace('blank', { text: z.string().nullable() }),
  trace('block', {}),
  trace('container', { at: z.array(z.string()) }),
  trace('item', { at: z.array(z.string()), value: z.unknown() }),
  trace('trust', { key: z.string(), earlier: z.string().optional() }),
  trace('moved', { to: z.string() }),
  trace('unlinked', { target: z.string() }),
]);

/** One thing that set-up did, or was about to do when it was cut off. */
export type Trace = z.infer<typeof Trace>;
type TraceOf<Kind extends Trace['kind']> = Extract<Trace, { kind: Kind }>;

export const ofKind = <Kind extends Trace['kind']>(traces: Trace[], kind: Kind): TraceOf<Kind>[] =>
  traces.filter((one): one is TraceOf<Kind> => one.kind === kind);

export interface Choices {
  activations: Activation[];
  /** The person's own tools file, as it was when they named it. */
  agentTools?: { source: string; text: string };
}

const InstallManifest = z.object({
  home: z.string(),
  activations: z.array(
    z.object({
      cli: z.enum(CLI_NAMES),
      folder: z.string(),
      root: z.string().optional(),
      existing: z.enum(['merge', 'leave']).optional(),
    }),
  ),
  agentTools: z.object({ source: z.string(), text: z.string() }).optional(),
  traces: z.array(Trace),
});

export interface InstallManifest extends Choices {
  traces: Trace[];
  /** As it is on the disk, if it is. */
  text?: string;
}

export const manifestFile = (home: string): string => join(home, 'setup.json');
export const lockFolder = (home: string): string => join(home, 'setup.lock');

export async function readManifest(home: string): Promise<InstallManifest> {
  const file = manifestFile(home);
  const text = await readText(file);
  if (text === undefined) return { activations: [], traces: [] };
  const json = decodeJson<{ format?: number }>(text.trim());
  if ((json?.format ?? 0) > FORMAT) {
    throw stateError(`A newer Liza wrote ${file}. Upgrade Liza.`);
  }
  const { data } = InstallManifest.safeParse(json);
  const fix = 'delete that file and run liza setup with your CLIs again.';
  if (!data) throw stateError(`${file} is damaged. Restore it, or ${fix}`);
  // Acting on a copied manifest would change the files of the original.
  if (resolved(data.home) !== home) {
    const cause = `${file} was written for ${data.home}.`;
    throw stateError(`${cause} Move the folder back, or ${fix}`);
  }
  return { ...data, text };
}

const inOrder = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** The same facts give the same text, so that a second run need not write it. */
export function manifestText(home: string, choices: Choices, traces: Trace[]): string {
  const lines = [...new Set(traces.map((one) => JSON.stringify(one, inOrder)))].sort();
  const { activations, agentTools } = choices;
  const all = lines.map((line): unknown => JSON.parse(line));
  const whole = { format: FORMAT, home, activations, agentTools, traces: all };
  return `${JSON.stringify(whole, inOrder, 1)}\n`;
}
