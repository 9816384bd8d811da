import picomatch from 'picomatch';

const GLOB = /[*?{]/;

/** The paths that a task's scope lists. Undefined if it is prose, which only a reviewer can judge. */
export function scopePaths(
  scope: string,
  exists: (name: string) => boolean = (name) => !/\s/.test(name),
): string[] | undefined {
  const entries = scope
    .split(/[;\n]|,(?![^{]{0,500}})/)
    .map((entry) =>
      entry
        .trim()
        .replace(/^[-*] +/, '')
        .replaceAll('`', ''),
    )
    .flatMap((entry) => (exists(entry) ? entry : splitIfPaths(entry)))
    .filter(Boolean);
  const isPath = (entry: string): boolean =>
    exists(entry) || (/[/.*]/.test(entry) && !/\s/.test(entry));
  if (!entries.length || !entries.every(isPath)) return undefined;
  return entries.map((entry) => entry.replace(/^\.?\/+|\/+$/g, '') || '.');
}

function splitIfPaths(entry: string): string[] {
  const words = entry.split(/\s+/);
  return words.every((word) => /[/*]|\.\w/.test(word)) ? words : [entry];
}

/** Whether `path` is the file, is in the folder, or matches the glob that `pattern` is. */
export const covers = (pattern: string, path: string): boolean => matcherOf(pattern)(path);

/** `covers` for many paths. */
export function matcherOf(pattern: string): (path: string) => boolean {
  const folder = `${pattern.replace(/^\.\/|\/+$/g, '')}/`;
  let glob: picomatch.Matcher | undefined;
  const matches = (path: string): boolean =>
    (glob ??= picomatch(pattern, { dot: true, basename: !pattern.includes('/') }))(path);
  const isGlob = GLOB.test(pattern);
  return (path) => pattern === '.' || `${path}/`.startsWith(folder) || (isGlob && matches(path));
}

/** Whether two scopes could name the same file. */
export function overlaps(ours: string[], theirs: string[]): boolean {
  const stem = (pattern: string): string =>
    GLOB.test(pattern)
      ? pattern.slice(0, pattern.search(GLOB)).replace(/\/?[^/]*$/, '') || '.'
      : pattern;
  return ours.some((a) => theirs.some((b) => covers(stem(a), stem(b)) || covers(stem(b), stem(a))));
}
