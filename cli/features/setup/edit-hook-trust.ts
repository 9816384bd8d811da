import { parse, TomlError } from 'smol-toml';
import { LeftAlone } from './disk.js';
import { ofKind, type Trace } from './manifest.js';
import { appendParagraph, cutParagraph } from './edit-paragraph.js';

// No comments mark these tables: codex adds its own at the end of the file, inside any such pair.

export interface Trust {
  key: string;
  hash: string;
}

interface CodexConfig {
  hooks?: { state?: Record<string, { trusted_hash?: string } | undefined> };
}

const BY_HAND = "Trust Liza's hooks with /hooks in codex";
const headerOf = (key: string): string => `[hooks.state.${JSON.stringify(key)}]`;

function hashIn(text: string, key: string, fault?: string): string | undefined {
  try {
    return (parse(text, { integersAsBigInt: true }) as CodexConfig).hooks?.state?.[key]
      ?.trusted_hash;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new LeftAlone(fault ?? `line ${error.line} is not valid TOML. Mend it`);
  }
}

function tableIn(text: string, key: string): [number, number] | undefined {
  const from = text.indexOf(headerOf(key));
  if (from < 0) return undefined;
  const after = from + headerOf(key).length;
  const lines = /^.*(\s*\n[ \t]*(trusted_hash|enabled)\b.*)*/.exec(text.slice(after));
  return [from, after + (lines?.[0].length ?? 0)];
}

/** With no hash, the table goes. */
function withHash(text: string, key: string, hash?: string): string {
  const [present, table] = [hashIn(text, key), tableIn(text, key)];
  if (present === hash) return text;
  let edited = text;
  if (table && hash && present) {
    edited = text.slice(0, table[0]) + text.slice(table[0]).replace(present, () => hash);
  } else if (hash) edited = appendParagraph(text, `${headerOf(key)}\ntrusted_hash = "${hash}"`);
  else if (table) edited = cutParagraph(text, ...table);
  const fault = `its hooks are written in a form that Liza cannot edit. ${BY_HAND}`;
  if (hash !== hashIn(edited, key, fault) && hash) throw new LeftAlone(fault);
  return edited;
}

/** Records in codex's config that Liza's hooks are trusted, as its /hooks command would. */
export function editTrust(
  original: string,
  path: string,
  wanted: Trust[],
  known: Trace[],
): { text: string; traces: Trace[] } {
  let text = original;
  const traces: Trace[] = [];
  const given = ofKind(known, 'trust');
  for (const { key, earlier } of given) {
    if (!wanted.some((one) => one.key === key)) text = withHash(text, key, earlier);
  }
  for (const { key, hash } of wanted) {
    const trace = given.find((one) => one.key === key);
    traces.push(trace ?? { kind: 'trust', path, key, earlier: hashIn(text, key) });
    text = withHash(text, key, hash);
  }
  return { text, traces };
}
