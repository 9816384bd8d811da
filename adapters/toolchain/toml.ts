// Detection needs only a few names from a TOML file, and leaves judging it to the package's tool.

const HEADER = /^[ \t]*\[\[?[ \t]*([A-Za-z_][\w."'-]*)[ \t]*\]\]?[ \t]*(?:#.*)?$/m;

/** The text under each `[header]`. */
export function tablesOf(toml: string): Map<string, string> {
  const [, ...parts] = toml.replace(/^[ \t]*#.*$/gm, '').split(HEADER);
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
