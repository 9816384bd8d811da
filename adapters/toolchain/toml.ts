import { parse, stringify } from 'smol-toml';

// Detection needs only a few names from a TOML file, and leaves judging it to the package's tool.

const HEADER = /^[ \t]*\[\[?[ \t]*([A-Za-z_][\w."'-]*)[ \t]*\]\]?[ \t]*(?:#.*)?$/m;

/** TOML with each dotted key and inline table under a header of its own. An INI file stays as it is. */
function withHeaders(text: string): string {
  try {
    return stringify(parse(text));
  } catch {
    return text;
  }
}

/** The text under each `[header]`. */
export function tablesOf(text: string): Map<string, string> {
  const [, ...parts] = withHeaders(text)
    .replace(/^[ \t]*#.*$/gm, '')
    .split(HEADER);
  const tables = new Map<string, string>();
  for (let index = 0; index < parts.length; index += 2) {
    tables.set(parts[index] ?? '', parts[index + 1] ?? '');
  }
  return tables;
}

/** The text of each key's value in one table. */
export function entriesOf(table = ''): Map<string, string> {
  const [, ...parts] = table.split(/^[ \t]*["']?([\w-]+)["']?[ \t]*=(?!=)/m);
  const entries = new Map<string, string>();
  for (let index = 0; index < parts.length; index += 2) {
    entries.set(parts[index] ?? '', parts[index + 1] ?? '');
  }
  return entries;
}

export const stringsOf = (value = ''): string[] =>
  [...value.matchAll(/#.*|"([^"\n]*)"|'([^'\n]*)'/g)].flatMap(
    ([, double, single]) => double ?? single ?? [],
  );
