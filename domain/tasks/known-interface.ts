// Most people write a call or a file's name with no quotes around it.
const CODE =
  /`([^`\n]+)`|"[^"\n]*"|(?<![\w@./:-])([a-z_][\w.:]*\([^()\n]*\)|[\w@./-]+\.(?:[cm]?[jt]sx?|py|go|rs|java)\b)/gi;
const FILE = /^[\w@./-]+\.([cm]?[jt]sx?|py|go|rs|java)$/;
const VALUE = /^(-?[\d.]+|".*"|'.*'|\[.*\]|true|false|null|nil|none|undefined|\w*Error)$/i;
const KEYWORDS = /^((export|async|function|def|func|pub|fn|new) )+/;
const NAME = /^([a-z_]\w*(?:(?:\.|::|#)[a-z_]\w*)*)(?:\((.*)\).*)?$/i;
// A name, and then perhaps its type or default. A value makes it an example of a call.
const PARAMETER = /^(?:[.*&]|mut )*([a-z_]\w*)($|[ :=?])/i;
// A word for "define", with the receiver of a Go method; or the start of a JavaScript method.
const DEFINES =
  '(^|[^A-Za-z0-9_])((function\\*?|def|fn|func( \\([^)]*\\))?|class|type|struct|enum|trait|interface) +|exports\\.|prototype\\.)|^(export )?(const|let|var) +';

/** The code in a task's text, but for plain values. */
export interface Mentions {
  files: string[];
  /** The functions and types that must be there already. */
  names: string[];
  /** The functions whose parameters it spells out. */
  signatures: string[];
}

function parametersIn(list: string): string[] | undefined {
  const parts = list.split(',').map((part) => part.trim());
  const names = parts.flatMap((part) =>
    VALUE.test(part) ? [] : (PARAMETER.exec(part)?.[1] ?? []),
  );
  return !list.trim() || names.length === parts.length ? names : undefined;
}

/** Undefined if it quotes code of any other kind, or no function or type at all. */
export function mentionsIn(text: string): Mentions | undefined {
  const quotes = [...text.matchAll(CODE)].flatMap(
    ([, quoted, bare]) => (quoted ?? bare)?.trim() ?? [],
  );
  const files = quotes.filter((quote) => FILE.test(quote));
  const [names, signatures, parameters]: [string[], string[], string[]] = [[], [], []];
  for (const quote of quotes.filter((it) => !FILE.test(it) && !VALUE.test(it))) {
    const [, path, list] = NAME.exec(quote.replace(KEYWORDS, '')) ?? [];
    if (!path) return undefined;
    const parts = path.split(/\W+/);
    const spelled = list === undefined ? undefined : parametersIn(list);
    if (spelled) signatures.push(...parts.splice(-1));
    parameters.push(...(spelled ?? []));
    names.push(...parts);
  }
  const others = names.filter((name) => !signatures.includes(name) && !parameters.includes(name));
  return others.length || signatures.length ? { files, names: others, signatures } : undefined;
}

/** An extended regular expression for the places that define these. */
export function definitionPattern({ names, signatures }: Mentions): string {
  const name = `(${[...new Set([...names, ...signatures])].join('|')})`;
  return `(${DEFINES})${name}([^A-Za-z0-9_]|$)|^[[:space:]]+(async |static )*${name}\\([^()]*\\)[^(;]*\\{`;
}

/**
 * Whether tests can be written from the text alone. All that it names is in the base, except a new
 * function whose signature and file it gives. `definitions` is what the pattern matches there.
 */
export function isInterfaceKnown(
  { files, names, signatures }: Mentions,
  base: { files: string[]; definitions: string },
): boolean {
  const defined = new Set(base.definitions.split(/\W+/));
  if (!names.every((name) => defined.has(name))) return false;
  if (!signatures.every((name) => defined.has(name))) return new Set(files).size === 1;
  return files.every((file) => base.files.some((path) => `/${path}`.endsWith(`/${file}`)));
}
