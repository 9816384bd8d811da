import { readdirSync, readFileSync } from 'node:fs';
import { parsers } from 'prettier/plugins/markdown';
import { packagePath } from '#dist/adapters/system/places.js';

const below = (node) => [node, ...(node.children ?? []).flatMap(below)];

/** The anchors that GitHub gives to headings. */
function anchorsOf(headings) {
  const names = headings.map((heading) =>
    below(heading)
      .map(({ value = '' }) => value)
      .join('')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return names.map((name, at) => {
    const earlier = names.slice(0, at).filter((other) => other === name).length;
    return earlier ? `${name}-${earlier}` : name;
  });
}

/** Each part has `at`, its place as `path:line`. */
export async function parsePage(path, text) {
  const nodes = below(await parsers.markdown.parse(text, {}));
  const ofType = (...types) =>
    nodes
      .filter(({ type }) => types.includes(type))
      .map((node) => ({ ...node, path, at: `${path}:${node.position.start.line}` }));
  return {
    blocks: ofType('code'),
    // In a table, a bar is escaped even inside a span.
    spans: ofType('inlineCode').map((span) => ({
      ...span,
      value: span.value.replaceAll('\\|', '|'),
    })),
    links: ofType('link', 'image', 'definition'),
    anchors: anchorsOf(ofType('heading')),
  };
}

const read = new Map();

export function pageAt(path) {
  if (!read.has(path)) read.set(path, parsePage(path, readFileSync(packagePath(path), 'utf8')));
  return read.get(path);
}

const MANUAL = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(packagePath('docs'), { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];

/** The `blocks`, `spans` or `links` of the whole manual. */
export const all = async (part) =>
  (await Promise.all(MANUAL.map(pageAt))).flatMap((page) => page[part]);

export const isShell = ({ lang }) => ['sh', 'bash', 'shell', 'console'].includes(lang);
